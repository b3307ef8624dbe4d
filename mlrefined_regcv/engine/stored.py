"""Opening the pickles of version 1.0, which name `Problem` and `OwnModel` as they were then."""

from types import SimpleNamespace
from typing import Any

from ..regularizers import L1, L2, TotalVariation
from ..tables.coding import learn_coding
from ..tables.table import Table
from . import problem
from .fitted import Fitted
from .forms import OwnModel
from .method import Penalizing, Stopping
from .outputs import Outputs
from .penalty import Penalty
from .predictor import Predictor
from .scaling import Scaling

__all__ = ["OwnModel", "Problem", "upgraded"]


class Problem(SimpleNamespace):
    """Holds an old problem's attributes until its sweep arrives."""


def upgraded(state: dict[str, Any]) -> dict[str, Any]:
    """A pickled sweep's attributes, as today's `Sweep` has them."""
    if "fitted" in state:
        return state
    old, title, pace = state.pop("_problem"), state.pop("_method"), state.pop("_step_size")
    names, coding = old.data.input_names, None
    if names:
        values = old.data.x.reshape(len(old.data.x), -1)
        coding = learn_coding(Table(names, values, {}), old.data.train_rows, refuses_gaps=False)
    predictor = Predictor(
        old.model,
        old.data.n_inputs,
        old.data.input_names,
        old.scaling and Scaling(*old.scaling),
        old.units,
        old.form,
        Outputs(old.n_outputs, old.classes),
        coding,
    )
    # The regularizer was stored only as a name in the title, and penalize_bias not at all.
    named = (Penalty(h, False) for h in (L2(), L1(), TotalVariation()) if title.endswith(f" {h}"))
    is_run = state["setting_name"] == Stopping.setting_name
    method = Stopping(title, pace) if is_run else Penalizing(title, next(named, None))
    posed = problem.Problem(predictor, old.data, old.loss, old.metric)
    state["fitted"] = Fitted(posed, method, state.pop("_thetas"))
    return state
