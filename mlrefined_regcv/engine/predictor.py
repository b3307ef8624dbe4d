"""From raw inputs to scores: all that was learnt from the training rows, and none of the rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..protocols import Array, Model
from ..tables.coding import Coding
from ..tables.table import is_table
from . import checks
from .forms import Form, check_size
from .outputs import Outputs
from .scaling import Scaling


@dataclass(frozen=True, eq=False)
class Predictor:
    """A table is coded. Inputs are then scaled, put through any `units`, and through the `form`."""

    model: Model
    n_inputs: int
    input_names: tuple[str, ...] | None
    scaling: Scaling | None
    units: Callable[[Array], Array] | None
    form: Form
    outputs: Outputs
    coding: Coding | None = None

    @property
    def coded_names(self) -> Sequence[str]:
        """The inputs' names, with one for each level of a word."""
        if self.input_names is None and not (self.coding and self.coding.levels):
            return [f"x{k}" for k in range(self.n_inputs)]
        return self.coding.unit_names if self.coding else self.input_names or ()

    def features(self, x: Any) -> Array:
        """A user's raw inputs, checked, and made into what the form takes."""
        inputs = self._coded(x)
        check_size(self.model, self.form, len(inputs))
        return self.expanded(self.scaled(inputs))

    def _coded(self, x: Any) -> Array:
        coding = self.coding
        if coding and not self.input_names and is_table(x):
            x = np.asarray(x, dtype=object)
        checks.require_dense("x", x)
        # A plain array of numbers is taken as it is, so a NaN in one is refused.
        if coding and (is_table(x) or _holds_objects(x)):
            return coding.new_rows(x)
        inputs = checks.one_row_per_point(checks.numbers_in("x", x), self.n_inputs)
        return coding.new_rows(inputs) if coding and coding.levels else inputs

    def scaled(self, x: Array) -> Array:
        return x if self.scaling is None else self.scaling.apply(x)

    def expanded(self, x: Array) -> Array:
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


def _holds_objects(x: Any) -> bool:
    try:
        return np.asarray(x).dtype.kind in "OU"
    except ValueError:  # rows of different lengths, which the check for numbers will report
        return False
