"""One model against the data. Test rows are never shown."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

import numpy as np

from ..data import Split
from ..networks import Autoencoder, Layers
from ..protocols import Array
from ..sweep import Sweep, position
from .scales import padded

Limits: TypeAlias = tuple[tuple[float, float], tuple[float, float]]  # across, and up

MOST_CLASSES = 6  # that colours and shapes can tell apart


def picture(sweep: Sweep) -> Literal["boundary", "confusion", "decoded", "curve", "predictions"]:
    """The kind of picture that suits the data."""
    data, predictor = sweep.data, sweep.fitted.problem.predictor
    inputs = 0 if data.x.dtype == object else data.n_inputs  # words and gaps have no axis
    if sweep.classes is not None:
        flat = inputs == 2 and len(sweep.classes) <= MOST_CLASSES
        return "boundary" if flat else "confusion"
    model, has_layers = predictor.model, isinstance(predictor.form, Layers)
    if isinstance(model, Autoencoder) and has_layers and (data.n_inputs, model.code) == (2, 1):
        return "decoded"
    return "curve" if inputs == 1 and data.y.ndim == 1 else "predictions"


def sample(rows: Array, most: int = 500) -> Array:
    """At most `most` of the rows, evenly spaced. More would only hide each other."""
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)]


def input_names(data: Split) -> tuple[str, ...]:
    return data.input_names or (("x",) if data.n_inputs == 1 else ("x₁", "x₂"))


def shown_rows(data: Split, most: int = 500) -> list[Array]:
    """Some training rows, and then some validation rows if there are any."""
    return [sample(rows, most) for rows in (data.train_rows, data.validation_rows) if len(rows)]


def point_limits(points: Array) -> Limits:
    """Limits for both axes, with room on top for a legend."""
    return padded(points[:, 0], 0.05, 0.05), padded(points[:, 1], 0.18, 0.3)


def curves(sweep: Sweep, indices: Iterable[int], x: Array, limits: tuple[float, float]) -> Array:
    """A row of predictions at `x` for each index, cut off far outside the picture's `limits`."""
    predictor = sweep.fitted.problem.predictor
    thetas = np.array([sweep.fitted.theta(k) for k in indices])
    form, features = predictor.form, predictor.features(x)
    if isinstance(form, Layers) and predictor.units is not None:  # small enough to do all at once
        scores = form.scores(thetas, features)
    else:
        scores = np.array([form.scores(theta, features) for theta in thetas])
    return scores[..., 0].clip(*padded(limits, 50, 50))


def decoded_curve(sweep: Sweep, index: int) -> Array:
    """What an autoencoder makes of the codes of the training points, and of those between."""
    problem, theta = sweep.fitted.problem, sweep.fitted.theta(position(sweep, index))
    layers = problem.form
    assert isinstance(layers, Layers)
    middle = len(layers.shapes) // 2
    codes = layers.scores(theta, problem.train.features, slice(middle))
    between = np.quantile(codes, np.linspace(0, 1, 400))[:, None]
    return layers.scores(theta, between, slice(middle, None))


class Predictions:
    """Predicted against actual values. A prediction beyond the `limits` sits on the edge."""

    def __init__(self, sweep: Sweep) -> None:
        data = sweep.data
        shown = shown_rows(data, max(1, 150 // np.size(data.y[0])))
        self.sweep, self.parts = sweep, [sweep.fitted.problem.part(rows) for rows in shown]
        self.actual = [part.targets.ravel() for part in self.parts]
        self.limits = padded(np.concatenate(self.actual), 0.1, 0.1)

    def predicted(self, index: int) -> list[Array]:
        fitted = self.sweep.fitted
        theta = fitted.theta(position(self.sweep, index))
        return [
            fitted.problem.scores(theta, part).clip(*self.limits).ravel() for part in self.parts
        ]
