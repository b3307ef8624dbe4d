"""From raw inputs to scores: all that was learnt from the training rows, and none of the rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..data import column_names
from ..protocols import Array, Model
from . import checks
from .forms import Form, check_size
from .outputs import Outputs
from .scaling import Scaling


@dataclass(frozen=True, eq=False)
class Predictor:
    """Inputs are scaled, then put through any fixed `units`, and then through the `form`."""

    model: Model
    n_inputs: int
    input_names: tuple[str, ...] | None
    scaling: Scaling | None
    units: Callable[[Array], Array] | None
    form: Form
    outputs: Outputs

    def features(self, x: ArrayLike) -> Array:
        """A user's raw inputs, checked, and made into what the form takes."""
        inputs, wanted = checks.numbers_in("x", x), self.n_inputs
        if inputs.ndim == 1 and wanted == 1:
            inputs = inputs[:, None]
        if inputs.shape[1:] != (wanted,) or len(inputs) == 0:
            raise ValueError(
                f"x has shape {inputs.shape}, but the model needs (points, {wanted}): "
                "one row per point."
            )
        names, known = column_names(x), self.input_names
        if hasattr(x, "columns") and names and known and names != known:
            if sorted(names) != sorted(known):
                raise ValueError(f"x has columns {names}, but the model was fitted to {known}.")
            inputs = inputs[:, [names.index(name) for name in known]]
        check_size(self.model, self.form, len(inputs))
        return self.expanded(self.scaled(inputs))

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
