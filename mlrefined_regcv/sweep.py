"""The result of both methods: a sequence of models, from simple to complex."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .data import Split
from .engine import checks, stored
from .engine.fitted import Fitted, lowest
from .protocols import Array, Regularizer
from .trained import Trained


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
        fitted: Fitted,
        settings: Array,
        train_error: Array,
        validation_error: Array,
        converged: Array | None,
        doubts: Sequence[str],
    ) -> None:
        self.fitted = fitted  # the inside, which is for the package's own use
        self.settings, self.setting_name = settings, fitted.method.setting_name
        self.train_error, self.validation_error = train_error, validation_error
        self.best_index = lowest(validation_error)
        self.kept = np.array(sorted(fitted.thetas))
        self.converged, self.doubts = converged, tuple(doubts)

    @property
    def method(self) -> str:
        """Either "early stopping" or "regularization path"."""
        return self.fitted.method.name

    @property
    def regularizer(self) -> Regularizer | None:
        """The regularizer that it was made with, if any."""
        penalty = self.fitted.method.penalty
        return None if penalty is None else penalty.regularizer

    @property
    def data(self) -> Split:
        """The split that the models were fitted to."""
        return self.fitted.problem.data

    @property
    def classes(self) -> Array | None:
        """A classifier's labels, sorted. None for a regression."""
        return self.fitted.problem.predictor.outputs.classes

    @property
    def best_setting(self) -> float:
        """The λ or the step with the lowest validation error."""
        return self.settings[self.best_index].item()

    def best(self) -> Trained:
        """The best model alone. It predicts and pickles, and holds no row of data."""
        return self._model(None)

    def predict(self, x: Any, index: int | None = None) -> Array:
        """Predictions for raw inputs: numbers, or labels as they were given."""
        return self._model(index).predict(x)

    def probabilities(self, x: Any, index: int | None = None) -> Array:
        """A classifier's probabilities: one row per point, one column for each of `classes`."""
        return self._model(index).probabilities(x)

    def coefficients(self, index: int | None = None) -> dict[str, Any]:
        """A linear model's slopes by name, in the data's own units. See `Trained.coefficients`."""
        return self._model(index).coefficients()

    def intercept(self, index: int | None = None) -> float | Array:
        """With `coefficients`, this makes a linear model's prediction."""
        return self._model(index).intercept()

    def weights(self, index: int | None = None) -> Array:
        """The non-bias weights: a vector, or (units, outputs) for fixed units with several."""
        return self.fitted.problem.form.unpack(self._theta(index))[0].copy()

    def bias(self, index: int | None = None) -> float | Array:
        """The bias: a number if the model has only one, and otherwise an array of them."""
        bias = self.fitted.problem.form.unpack(self._theta(index))[1]
        return bias.item() if bias.size == 1 else bias.copy()

    def test_error(self, index: int | None = None) -> float:
        """The error on the test rows, which are not touched until this is called."""
        if len(self.data.test_rows) == 0:
            raise ValueError("The data has no test rows. Make some: rc.split(x, y, test=0.2).")
        problem = self.fitted.problem
        return problem.error(self._theta(index), problem.part(self.data.test_rows))

    def _model(self, index: int | None) -> Trained:
        label = self.fitted.method.label(self.settings[position(self, index)])
        return Trained(self.fitted.problem.predictor, self._theta(index), label)

    def _theta(self, index: int | None) -> Array:
        return self.fitted.theta(position(self, index))

    def __len__(self) -> int:
        return len(self.settings)

    def __repr__(self) -> str:
        model = self.fitted.problem.predictor.model
        lines = [
            f"{self.fitted.method.title}: {len(self)} models of {model!r}",
            f"  first: {describe(self, 0)}",
            f"  best:  {describe(self, self.best_index)}",
            f"  last:  {describe(self, -1)}",
        ]
        return "\n".join(lines + [f"  doubt: {doubt}" for doubt in self.doubts])

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(stored.upgraded(state))


def position(sweep: Sweep, index: int | None) -> int:
    """`index` checked, with None as the best and negative values counted from the end."""
    if index is None:
        return sweep.best_index
    count = len(sweep)
    if checks.whole_number("index", index, least=-count) >= count:
        raise ValueError(f"index is {index}, but this sweep's run from 0 to {count - 1}.")
    return int(index) % count


def describe(sweep: Sweep, index: int) -> str:
    """One model's setting and errors, as figures and summaries print them."""
    return (
        f"{sweep.fitted.method.label(sweep.settings[index])}"
        f" · training error {sweep.train_error[index]:.4g}"
        f" · validation error {sweep.validation_error[index]:.4g}"
    )


def require_sweep(sweep: object) -> None:
    if not isinstance(sweep, Sweep):
        raise TypeError(
            "sweep must come from rc.regularization_path or rc.early_stopping, "
            f"but is a {type(sweep).__name__}."
        )
