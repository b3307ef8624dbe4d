"""Whether a model, some data, a loss and a metric make sense together."""

from ..data import Split, require_split
from ..losses import Softmax, misclassification
from ..networks import Autoencoder
from ..protocols import FixedUnits, Loss, Metric, Model, PlacedUnits, TunedUnits
from . import checks


def check_pairing(model: Model, data: Split, loss: Loss, metric: Metric | None) -> None:
    checks.instance("model", model, "rc.Polynomial(10)", FixedUnits, PlacedUnits, TunedUnits)
    require_split(data)
    checks.instance("loss", loss, "rc.LeastSquares()", Loss)
    if metric is not None:
        checks.function("metric", metric, "rc.misclassification")
    classifies = isinstance(loss, Softmax)
    if classifies and (data.y.ndim > 1 or isinstance(model, Autoencoder)):
        raise ValueError("loss=Softmax() needs one label per point, and a model that predicts it.")
    if not classifies and metric is misclassification:
        raise ValueError("metric=misclassification needs labels: add loss=rc.Softmax().")
    if not classifies and data.y.dtype == object:
        try:
            checks.numbers_in("y", data.y)
        except ValueError as error:
            raise ValueError(f"{error} For labels, use loss=rc.Softmax().") from None
    if isinstance(model, Autoencoder) and data.y.size != data.x.size:
        raise ValueError("An Autoencoder's targets are its inputs: make data with rc.split(x).")
