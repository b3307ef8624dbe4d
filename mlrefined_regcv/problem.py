"""A model, a loss and a split, joined: the one place where raw points become scores and errors."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .checks import Array
from .data import Split, column_names, distinct, require_split
from .fast.layers import mean_losses
from .fast.losses import FORMULAS, Formulas
from .losses import LeastAbsolute, Softmax, misclassification
from .networks import Autoencoder, Layers, Network
from .own_model import OwnModel
from .units import FixedUnits

Loss: TypeAlias = Callable[[Array, Array], float]


class Part(NamedTuple):
    """Some rows of the data: what the model takes, what the loss takes, and y as it was given."""

    features: Array
    targets: Array
    y: Array


class Problem:
    """Everything learnt from the training rows before any weight is tuned."""

    def __init__(
        self, model: Any, data: Split, loss: Loss, metric: Loss | None, standardize: bool
    ) -> None:
        _check_pairing(model, data, loss, metric)
        self.model, self.data, self.loss, self.metric = model, data, loss, metric
        self.classes = distinct(data.y_train) if isinstance(loss, Softmax) else None
        self.n_outputs = self._count_outputs()

        x_train = data.x_train.reshape(-1, data.n_inputs)
        self.scaling = _scaling(x_train) if standardize else None
        x_train = self._scaled(x_train)
        self.units: Callable[[Array], Array] | None = None
        self.form: Layers | OwnModel
        if isinstance(model, Network):
            self.form = model._layers(data.n_inputs, self.n_outputs)
        elif hasattr(model, "initial_weights"):
            self.form = OwnModel(model, data.n_inputs, self.n_outputs)
        else:
            built_in = isinstance(model, FixedUnits)
            width = model.count_units(data.n_inputs) if built_in else _width(model, x_train)
            self.form = Layers([width, self.n_outputs], ["identity"], spread=0)
        self._check_size()
        if self.has_fixed_units:
            self.units = model.place_units(x_train) if built_in else model.units
        self.train = self._part(self._expanded(x_train), data.y_train)
        if not self.has_fixed_units or self.formulas is None:
            targets = self.train.targets
            checks.one_number("loss", loss, targets, self.scores(self.start(0), self.train))

    @property
    def has_fixed_units(self) -> bool:
        return isinstance(self.form, Layers) and len(self.form.shapes) == 1

    @property
    def formulas(self) -> Formulas | None:
        """The fast formulas, if both the model and the loss are ones that they cover."""
        return FORMULAS.get(type(self.loss)) if isinstance(self.form, Layers) else None

    @cached_property
    def validation(self) -> Part:
        return self.part(self.data.validation_rows)

    def part(self, rows: Array) -> Part:
        x = self.data.x[rows].reshape(-1, self.data.n_inputs)
        return self._part(self._expanded(self._scaled(x)), self.data.y[rows])

    def features(self, x: ArrayLike) -> Array:
        """A user's raw inputs, checked, scaled and put through any fixed units."""
        inputs, wanted = checks.numbers_in("x", x), self.data.n_inputs
        if inputs.ndim == 1 and wanted == 1:
            inputs = inputs[:, None]
        if inputs.shape[1:] != (wanted,) or len(inputs) == 0:
            raise ValueError(
                f"x has shape {inputs.shape}, but the model needs (points, {wanted}): "
                "one row per point."
            )
        names, known = column_names(x), self.data.input_names
        if hasattr(x, "columns") and names and known and names != known:
            if sorted(names) != sorted(known):
                raise ValueError(f"x has columns {names}, but the model was fitted to {known}.")
            inputs = inputs[:, [names.index(name) for name in known]]
        self._check_size(len(inputs))
        return self._expanded(self._scaled(inputs))

    def start(self, seed: int) -> Array:
        """Starting parameters. A regression starts at the best constant, whatever y's level."""
        centre = np.median if isinstance(self.loss, LeastAbsolute) else np.mean
        level = centre(self.train.targets, axis=0) * (self.classes is None)
        return self.form.start(checks.random_state(seed), level)

    def scores(self, theta: Array, part: Part) -> Array:
        return self.form.scores(theta, part.features)

    def predictions(self, scores: Array) -> Array:
        """Scores in the form of y: labels for a classifier, and flat for one output."""
        if self.classes is None:
            return scores[:, 0] if self.n_outputs == 1 else scores
        chosen = scores[:, 0] > 0 if self.n_outputs == 1 else scores.argmax(axis=1)
        return self.classes[chosen.astype(int)]

    def error(self, theta: Array, part: Part) -> float:
        """The metric, or else the mean loss. Never a penalty."""
        scores = self.scores(theta, part)
        if self.metric is None:
            return float(self.loss(part.targets, scores))
        if not np.isfinite(scores).all():
            return np.nan
        error = self.metric(part.y, self.predictions(scores))
        checks.one_number("metric", lambda: error)
        return float(error)

    def path_errors(self, thetas: Array, part: Part) -> Array:
        """`error` for each row of `thetas`, up to rounding: all at once where that is possible."""
        if self.metric is None and self.formulas and self.has_fixed_units:
            assert isinstance(self.form, Layers)
            return mean_losses(self.form, self.formulas, thetas, part.features, part.targets)
        return np.array([self.error(theta, part) for theta in thetas])

    def numbers_per_model(self, rows: int) -> int:
        """How many numbers one model's parameters and its forward pass on `rows` points take."""
        if not isinstance(self.form, Layers):
            return self.form.size
        return self.form.size + rows * sum(fan_in for fan_in, _ in self.form.shapes)

    def _check_size(self, rows: int | None = None) -> None:
        rows = rows or len(self.data.x)
        what = f"{self.model!r}, with {self.form.n_weights:,} weights, on {rows:,} rows"
        checks.fits_in_memory(what, self.numbers_per_model(rows))

    def _count_outputs(self) -> int:
        if self.classes is None:
            return int(np.size(self.data.y[0]))
        if len(self.classes) < 2:
            raise ValueError(
                f"y has one class, '{self.classes[0]}', in the training rows. "
                "Softmax needs two or more; try split(..., stratify=True)."
            )
        self._check_labels(self.data.y_validation)
        return 1 if len(self.classes) == 2 else len(self.classes)

    def _check_labels(self, y: Array) -> None:
        assert self.classes is not None
        known = set(self.classes.tolist())
        if unknown := [label for label in y.tolist() if label not in known]:
            raise ValueError(
                f"y has the label {unknown[0]!r}, which no training row has. Try split(..., "
                "stratify=True), or use LeastSquares if y is a quantity and not a class."
            )

    def _scaled(self, x: Array) -> Array:
        return x if self.scaling is None else (x - self.scaling[0]) / self.scaling[1]

    def _expanded(self, x: Array) -> Array:
        if self.units is None:
            return x
        with np.errstate(over="ignore", invalid="ignore"):
            units = np.asarray(self.units(x), dtype=float)
            size = np.linalg.norm(units)  # the solvers need their squares to be finite too
        if not np.isfinite(size):
            raise ValueError(
                f"The units of {self.model!r} overflow or are NaN on these inputs. "
                "Use a smaller model, and check x for outliers."
            )
        return units

    def _part(self, features: Array, y: Array) -> Part:
        if self.classes is None:
            return Part(features, y.astype(float).reshape(len(y), -1), y)
        self._check_labels(y)
        return Part(features, (y[:, None] == self.classes[-self.n_outputs :]).astype(float), y)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the tables of units, which are large and quick to make again."""
        return {key: value for key, value in vars(self).items() if not isinstance(value, Part)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.train = self.part(self.data.train_rows)


def _scaling(x: Array) -> tuple[Array, Array]:
    """Each input's mean and standard deviation. A constant input is only shifted, to zero."""
    low, high = x.min(axis=0), x.max(axis=0)
    power = np.frexp(np.maximum(-low, high))[1]
    near_one = np.ldexp(x, -power)  # exact, and its squares neither overflow nor vanish
    mean, deviation = np.ldexp([near_one.mean(axis=0), near_one.std(axis=0)], power)
    constant = low == high
    return np.where(constant, x[0], mean), np.where(constant, 1.0, deviation)


def _width(model: Any, x: Array) -> int:
    shape = np.shape(model.units(x[:2]))
    if len(shape) != 2 or shape[0] != len(x[:2]):
        raise ValueError(
            f"model.units returned shape {shape} for {len(x[:2])} points. "
            "It must have one row per point and one column per unit."
        )
    return shape[1]


def _check_pairing(model: Any, data: Split, loss: Loss, metric: Loss | None) -> None:
    known = ("place_units", "_layers", "units")
    methods = [name for name in known if hasattr(model, name)] or ["initial_weights", "predict"]
    checks.instance("model", model, "rc.Polynomial(10)", *methods)
    require_split(data)
    checks.instance("loss", loss, "rc.LeastSquares()", "__call__")
    if metric is not None:
        checks.instance("metric", metric, "rc.misclassification", "__call__")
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
