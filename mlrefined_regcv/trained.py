"""One model out of a sweep, ready to use."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .engine.outputs import per_class
from .engine.predictor import Predictor
from .losses import probabilities
from .protocols import Array
from .units import Linear, Polynomial


@dataclass(frozen=True, eq=False, repr=False)
class Trained:
    """A model that predicts and pickles, and holds no row of data. Made by `Sweep.best`."""

    _predictor: Predictor
    _theta: Array
    _label: str

    @property
    def classes(self) -> Array | None:
        """A classifier's labels, sorted. None for a regression."""
        return self._predictor.outputs.classes

    def predict(self, x: Any) -> Array:
        """Predictions for raw inputs, which may be one row as a dictionary or a Series."""
        return self._predictor.outputs.predictions(self._scores(x))

    def probabilities(self, x: Any) -> Array:
        """A classifier's probabilities, with a row per point and a column for each of `classes`."""
        if self.classes is None:
            raise ValueError("Only a classifier has probabilities. Fit with loss=rc.Softmax().")
        return probabilities(per_class(self._scores(x)))

    def coefficients(self) -> dict[str, Any]:
        """A linear model's slope for each input, by name, in the data's own units.

        A word has one for each level, named "column=level". Inputs without names are "x0", "x1"
        and so on. With two classes they are the log-odds of the second. With more classes, or
        several outputs, each is an array.
        """
        slopes = self._line()[0]
        listed = slopes[:, 0].tolist() if slopes.shape[1] == 1 else list(slopes)
        return dict(zip(self._predictor.coded_names, listed, strict=True))

    def intercept(self) -> float | Array:
        """What a linear model predicts where every input is zero."""
        intercept = self._line()[1]
        return intercept.item() if intercept.size == 1 else intercept

    def _line(self) -> tuple[Array, Array]:
        predictor = self._predictor
        if predictor.model not in (Linear(), Polynomial(1)):
            raise ValueError(
                f"{predictor.model!r} has no one slope for each input. Fit rc.Linear(), "
                "or look at the sweep's weights()."
            )
        weights, bias = predictor.form.unpack(self._theta)
        weights = np.reshape(weights, (-1, len(bias)))
        if predictor.scaling is None:
            return weights.copy(), bias.copy()
        slopes = weights / predictor.scaling.deviation[:, None]
        return slopes, bias - predictor.scaling.mean @ slopes

    def _scores(self, x: Any) -> Array:
        return self._predictor.form.scores(self._theta, self._predictor.features(x))

    def __repr__(self) -> str:
        return f"Trained({self._predictor.model!r}, {self._label})"
