"""The result of both methods: a sequence of models, from simple to complex."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from .data import Split
from .engine import checks
from .fitting.measuring import error
from .fitting.problem import Problem
from .pickles.state import pack_sweep, unpack_sweep
from .protocols import Array, Loss, Metric, Regularizer
from .trained import Trained, parameters

STOPPING = "early stopping"
PATH = "regularization path"
COMPARISON = "comparison"
SETTING_NAMES = {STOPPING: "step", PATH: "λ", COMPARISON: "model"}


@dataclass(frozen=True, eq=False)
class SweepInfo:
    """How a sweep was made, for its summary, its test error and its figures.

    Attributes:
        regularizer: None if there was none, or if a pickle could not carry it.
        standardized_penalty: Whether the penalty was on the weights for the standardized target.
        tables: Each compared model's own data, if their columns differ.
    """

    method: str
    title: str
    data: Split
    loss: Loss
    metric: Metric | None
    regularizer: Regularizer | None
    penalize_bias: bool = False
    standardized_penalty: bool = False
    interrupted: bool = False
    tables: tuple[Split, ...] = ()


class Sweep:
    """Models from simple to complex, each with a training and a validation error.

    Made by `early_stopping` and `regularization_path`. Wherever a method takes `index`, it counts
    along `settings`, and defaults to the best model.

    Attributes:
        settings: λ, largest first; step numbers, from 0; or the keys given to `compare`.
        setting_name: "λ", "step" or "model".
        train_error: One value per setting: the mean loss with no penalty, or the metric.
        validation_error: The same, on the validation rows.
        best_index: Where the validation error is lowest. A metric's tie goes to the lower loss, and
            any other to the simpler model.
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
        info: SweepInfo,
        settings: Array,
        train_error: Array,
        validation_error: Array,
        best_index: int,
        models: dict[int, Trained],
        converged: Array | None,
        doubts: Sequence[str],
    ) -> None:
        self.settings = settings
        self.setting_name = SETTING_NAMES[info.method]
        self.train_error = train_error
        self.validation_error = validation_error
        self.best_index = best_index
        self.converged = converged
        self.kept = np.array(sorted(models))
        self.doubts = tuple(doubts)
        # These two are for the package's own use.
        self.info = info
        self.models = models

    @property
    def method(self) -> str:
        """One of "early stopping", "regularization path" or "comparison"."""
        return self.info.method

    @property
    def regularizer(self) -> Regularizer | None:
        """The regularizer that it was made with, if any."""
        return self.info.regularizer

    @property
    def data(self) -> Split:
        """The split that the models were fitted to."""
        return self.info.data

    @property
    def classes(self) -> Array | None:
        """A classifier's labels, sorted. None for a regression."""
        return self.best().classes

    @property
    def best_setting(self) -> Any:
        """The λ, the step or the key at `best_index`."""
        return self.settings.item(self.best_index)

    def best(self) -> Trained:
        """Return the best model alone. It predicts and pickles, and holds no row of data."""
        return self.models[self.best_index]

    def predict(self, x: Any, index: int | None = None) -> Array:
        """Return predictions for raw inputs: numbers, or labels as they were given."""
        return model_at(self, index).predict(x)

    def probabilities(self, x: Any, index: int | None = None) -> Array:
        """Return a classifier's probabilities: a row per point, a column for each of `classes`."""
        return model_at(self, index).probabilities(x)

    def coefficients(self, index: int | None = None) -> dict[str, Any]:
        """Return a linear or polynomial model's coefficients by name, as `Trained` does."""
        return model_at(self, index).coefficients()

    def intercept(self, index: int | None = None) -> float | Array:
        """Return what a linear or polynomial model predicts where every input is zero."""
        return model_at(self, index).intercept()

    def weights(self, index: int | None = None) -> Array:
        """Return the weights that are not biases.

        They are a vector, or of shape (features, outputs) for fixed features with several outputs.
        """
        weights, _ = parameters(model_at(self, index))
        return weights.copy()

    def bias(self, index: int | None = None) -> float | Array:
        """Return the bias: a number if the model has only one, and otherwise an array of them."""
        _, bias = parameters(model_at(self, index))
        return bias.item() if bias.size == 1 else bias.copy()

    def test_error(self, index: int | None = None) -> float:
        """Return the error on the test rows, which are not touched until this is called."""
        if len(self.data.test_rows) == 0:
            raise ValueError("The data has no test rows. Make some: rc.split(x, y, test=0.2).")
        problem = problem_of(self, index)
        coding = problem.predictor.coding
        if coding and problem.data.table:
            checks.warn(*coding.about_new_levels(problem.data.table, self.data.test_rows))
        return error(problem, model_at(self, index).theta, problem.rows(self.data.test_rows))

    def __len__(self) -> int:
        return len(self.settings)

    def __repr__(self) -> str:
        model = self.best().predictor.model
        of = ", the best a" if self.method == COMPARISON else " of"
        lines = [
            f"{self.info.title}: {len(self)} models{of} {model!r}",
            f"  first: {describe(self, 0)}",
            f"  best:  {describe(self, self.best_index)}",
            f"  last:  {describe(self, -1)}",
        ]
        return "\n".join(lines + [f"  doubt: {doubt}" for doubt in self.doubts])

    def __copy__(self) -> Self:
        """Return a copy that has every attribute, even one that a pickle cannot carry."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self))
        return copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        copy = object.__new__(type(self))
        vars(copy).update(deepcopy(vars(self), memo))
        return copy

    def __getstate__(self) -> dict[str, Any]:
        return pack_sweep(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        parts = unpack_sweep(state)
        vars(self).update(parts.attributes)
        self.info = SweepInfo(**parts.info)
        self.models = {index: Trained(*model) for index, model in parts.models.items()}


def model_at(sweep: Sweep, index: int | None) -> Trained:
    """Return the model at `index`, or the best one for None."""
    index = position(sweep, index)
    if index not in sweep.models:
        raise ValueError(
            f"The weights at index {index} were not kept; the nearest that were are at "
            f"{nearest_kept(sweep, index)}. Choose from .kept, or run again with a larger "
            "snapshot_megabytes."
        )
    return sweep.models[index]


def nearest_kept(sweep: Sweep, index: int) -> int:
    """Return the index nearest to `index` whose weights were stored."""
    return int(sweep.kept[abs(sweep.kept - index).argmin()])


def problem_of(sweep: Sweep, index: int | None = None) -> Problem:
    """Return the problem that one model was fitted to. It is too large for a sweep to keep."""
    info = sweep.info
    data = info.tables[position(sweep, index)] if info.tables else info.data
    return Problem(model_at(sweep, index).predictor, data, info.loss, info.metric)


def label(method: str, setting: Any) -> str:
    """Return a setting in words, such as "λ = 0.1" or "step 40"."""
    if method == PATH:
        return f"λ = {setting:.4g}"
    return f"{SETTING_NAMES[method]} {setting}"


def position(sweep: Sweep, index: int | None) -> int:
    """Return `index` checked, with None as the best and negative values counted from the end."""
    if index is None:
        return sweep.best_index
    count = len(sweep)
    if checks.whole_number("index", index, least=-count) >= count:
        raise ValueError(f"index is {index}, but this sweep's run from 0 to {count - 1}.")
    return int(index) % count


def describe(sweep: Sweep, index: int) -> str:
    """Return one model's setting and errors, as figures and summaries print them."""
    setting = label(sweep.method, sweep.settings[index])
    text = f"{setting} · training error {sweep.train_error[index]:.4g}"
    if np.isnan(sweep.validation_error).all():  # one λ, fitted to every row
        return text
    return f"{text} · validation error {sweep.validation_error[index]:.4g}"


def require_sweep(sweep: object) -> None:
    if not isinstance(sweep, Sweep):
        raise TypeError(
            "sweep must come from rc.regularization_path or rc.early_stopping, "
            f"but is a {type(sweep).__name__}."
        )
