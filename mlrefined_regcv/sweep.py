"""The result of both methods: a sequence of models, from simple to complex."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .checks import Array
from .data import Split
from .fast.losses import probabilities
from .problem import Problem


def lowest(errors: Array) -> int:
    """The first index of the lowest finite error, so that a tie goes to the simpler model."""
    return int(np.where(np.isfinite(errors), errors, np.inf).argmin())


def per_class(scores: Array) -> Array:
    """One score for each class. Two classes share one, which is the second's lead over zero."""
    return np.hstack([0 * scores, scores]) if scores.shape[1] == 1 else scores


class Sweep:
    """Models from simple to complex, each with a training and a validation error.

    Made by `early_stopping` and `regularization_path`. Wherever a method takes `index`, it counts
    along `settings`, and defaults to the best model.

    Attributes:
        settings: λ, largest first; or step numbers, from 0.
        setting_name: "λ" or "step".
        train_error: One value per setting: the mean loss with no penalty, or the metric.
        validation_error: The same, on the validation rows.
        best_index: Where the validation error is lowest. A tie goes to the simpler model.
        converged: For a path, whether each minimization met its tolerance. None for a run.
        kept: The indices whose weights were stored: all, unless a run passed its memory budget.
        doubts: The text of every warning that was given about this sweep.

    >>> data = rc.split(*rc.noisy_sinusoid())
    >>> path = rc.regularization_path(rc.Polynomial(10), data, np.geomspace(1e-6, 100, 9))
    >>> path.settings[:3]
    array([100.,  10.,   1.])
    >>> error = np.mean((path.predict(data.x_validation) - data.y_validation) ** 2)
    >>> bool(error == path.validation_error.min())
    True
    """

    def __init__(
        self,
        problem: Problem,
        method: str,
        setting_name: str,
        settings: Array,
        errors: tuple[Array, Array],
        thetas: Mapping[int, Array],
        converged: Array | None = None,
    ) -> None:
        self._problem, self._method, self._thetas = problem, method, dict(thetas)
        self.setting_name, self.settings, self.converged = setting_name, settings, converged
        self.train_error, self.validation_error = errors
        self.best_index = lowest(self.validation_error)
        self.kept = np.array(sorted(thetas))
        self.doubts: tuple[str, ...] = ()
        self._step_size = 1.0  # a run's steplength, by which dials line different runs up

    @property
    def data(self) -> Split:
        """The split that the models were fitted to."""
        return self._problem.data

    @property
    def classes(self) -> Array | None:
        """A classifier's labels, sorted. None for a regression."""
        return self._problem.classes

    @property
    def best_setting(self) -> float:
        """The λ or the step with the lowest validation error."""
        return self.settings[self.best_index].item()

    def predict(self, x: ArrayLike, index: int | None = None) -> Array:
        """Predictions for raw inputs: numbers, or labels as they were given."""
        return self._problem.predictions(self._scores(x, index))

    def probabilities(self, x: ArrayLike, index: int | None = None) -> Array:
        """A classifier's probabilities: one row per point, one column for each of `classes`."""
        if self.classes is None:
            raise ValueError("Only a classifier has probabilities. Fit with loss=rc.Softmax().")
        return probabilities(per_class(self._scores(x, index)))

    def weights(self, index: int | None = None) -> Array:
        """The non-bias weights: a vector, or (units, outputs) for fixed units with several."""
        return self._problem.form.unpack(self._theta(index))[0].copy()

    def bias(self, index: int | None = None) -> float | Array:
        """The bias: a number if the model has only one, and otherwise an array of them."""
        bias = self._problem.form.unpack(self._theta(index))[1]
        return bias.item() if bias.size == 1 else bias.copy()

    def test_error(self, index: int | None = None) -> float:
        """The error on the test rows, which are not touched until this is called."""
        if len(self.data.test_rows) == 0:
            raise ValueError("The data has no test rows. Make some: rc.split(x, y, test=0.2).")
        return self._problem.error(self._theta(index), self._problem.part(self.data.test_rows))

    def _scores(self, x: ArrayLike, index: int | None) -> Array:
        return self._problem.form.scores(self._theta(index), self._problem.features(x))

    def _index(self, index: int | None) -> int:
        """`index` checked, with None as the best and negative values counted from the end."""
        if index is None:
            return self.best_index
        count = len(self)
        if checks.whole_number("index", index, least=-count) >= count:
            raise ValueError(f"index is {index}, but this sweep's run from 0 to {count - 1}.")
        return int(index) % count

    def _theta(self, index: int | None) -> Array:
        index = self._index(index)
        if index not in self._thetas:
            nearest = self._nearest_kept(index)
            raise ValueError(
                f"The weights at index {index} were not kept; the nearest that were are at "
                f"{nearest}. Choose from .kept, or run again with a larger snapshot_megabytes."
            )
        return self._thetas[index]

    def _nearest_kept(self, index: int) -> int:
        return int(self.kept[np.abs(self.kept - index).argmin()])

    def _describe(self, index: int) -> str:
        """One model's setting and errors, as figures and summaries print them."""
        return (
            f"{self._name(index)} · training error {self.train_error[index]:.4g}"
            f" · validation error {self.validation_error[index]:.4g}"
        )

    def _name(self, index: int) -> str:
        setting = self.settings[index]
        return f"step {setting}" if self.setting_name == "step" else f"λ = {setting:.4g}"

    def _doubt(self, message: str) -> None:
        self.doubts += (message,)
        checks.warn(message)

    def __len__(self) -> int:
        return len(self.settings)

    def __repr__(self) -> str:
        lines = [
            f"{self._method}: {len(self)} models of {self._problem.model!r}",
            f"  first: {self._describe(0)}",
            f"  best:  {self._describe(self.best_index)}",
            f"  last:  {self._describe(len(self) - 1)}",
        ]
        return "\n".join(lines + [f"  doubt: {doubt}" for doubt in self.doubts])
