"""Opening the pickles of earlier releases. Each step upgrades a state by one version.

Versions 1 and 2 held the package's own objects. Those whose classes are gone come back as an
`OldObject`.
"""

import pickle
import sys
from functools import partial
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any, TypeAlias, cast

import numpy as np

from ..engine.arrays import lowest
from ..one_standard_error import one_standard_error
from ..regularizers import L1, L2, TotalVariation
from ..tables.coding import learn_coding
from ..tables.table import Table
from ..units import bells

State: TypeAlias = dict[str, Any]

GONE_MODULES = [
    "mlrefined_regcv.own_model",
    "mlrefined_regcv.problem",
    "mlrefined_regcv.engine.fitted",
    "mlrefined_regcv.engine.forms",
    "mlrefined_regcv.engine.method",
    "mlrefined_regcv.engine.outputs",
    "mlrefined_regcv.engine.penalty",
    "mlrefined_regcv.engine.problem",
    "mlrefined_regcv.engine.yardstick",
]
GONE_CLASSES = ["Fitted", "Outputs", "OwnModel", "Penalizing", "Problem", "Stopping", "Yardstick"]


class OldObject(SimpleNamespace):
    """The attributes of an object whose class is gone."""


def upgraded_model(state: State) -> State:
    """Return the state of a `Trained` model in the form that `state.py` reads."""
    if "_predictor" not in state:
        return state
    return {
        "version": 3,
        "predictor": _predictor_from_version_2(state["_predictor"]),
        "theta": state["_theta"],
        "label": state["_label"],
    }


def upgraded_sweep(state: State) -> State:
    """Return the state of a `Sweep` in the form that `state.py` reads."""
    if "_problem" in state:
        state = _from_version_1(state)
    if "fitted" in state:
        state = _from_version_2(state)
    if state["version"] == 3:
        state = _from_version_3(state)
    return state


def _from_version_1(state: State) -> State:
    """Return version 2. In version 1, one object held both the problem and the predictor."""
    problem = state.pop("_problem")
    data = problem.data
    coding = None
    if data.input_names:
        table = Table(data.input_names, data.x.reshape(len(data.x), -1), {})
        coding = learn_coding(table, data.train_rows, refuses_gaps=False)
    problem.predictor = OldObject(
        **vars(problem),
        n_inputs=data.n_inputs,
        input_names=data.input_names,
        coding=coding,
        outputs=OldObject(count=problem.n_outputs, classes=problem.classes),
    )
    problem.yardstick = None

    # The regularizer was stored only as a name in the title, and penalize_bias not at all.
    title = state.pop("_method")
    penalty = None
    for regularizer in L2(), L1(), TotalVariation():
        if title.endswith(f" {regularizer}"):
            penalty = (pickle.dumps(regularizer), False)
    method = OldObject(title=title, pace=state.pop("_step_size"), penalty=penalty)
    state["fitted"] = OldObject(problem=problem, method=method, thetas=state.pop("_thetas"))
    return state


def _from_version_2(state: State) -> State:
    """Return version 3, which holds dictionaries in place of the package's objects."""
    fitted = state.pop("fitted")
    problem = fitted.problem
    method = fitted.method
    is_run = state["setting_name"] == "step"
    regularizer, penalize_bias = method.penalty or (b"", False)
    was_scaled = problem.yardstick and (is_run or problem.predictor.units is None)
    info = {
        "method": "early stopping" if is_run else "regularization path",
        "title": method.title,
        "data": problem.data,
        "loss": problem.loss,
        "metric": problem.metric,
        "regularizer": regularizer,
        "penalize_bias": penalize_bias,
        "step_size": method.pace if is_run else 1.0,
        "target_scale": (float(problem.yardstick.stretch[-1]) if was_scaled else 1.0,),
    }
    label = "step {}" if is_run else "λ = {:.4g}"
    models = {}
    for index, theta in fitted.thetas.items():
        models[index] = (0, theta, label.format(state["settings"][index]))
    predictors = [_predictor_from_version_2(problem.predictor)]
    return state | {"version": 3, "origin": info, "predictors": predictors, "models": models}


def _predictor_from_version_2(predictor: Any) -> State:
    units = predictor.units
    if isinstance(units, partial) and units.func is bells:
        units = partial(bells, units.args[0][:2], *units.args[1:])
    form = predictor.form
    n_features = form.n_inputs if isinstance(form, OldObject) else form.shapes[0][0]
    return {
        "model": predictor.model,
        "n_inputs": predictor.n_inputs,
        "input_names": predictor.input_names,
        "coding": predictor.coding and vars(predictor.coding),
        "scaling": predictor.scaling and tuple(predictor.scaling),
        "units": units,
        "architecture": (n_features, predictor.outputs.count),
        "classes": predictor.outputs.classes,
    }


def _from_version_3(state: State) -> State:
    """Return version 4.

    In version 3 each fold counted the same in the errors, and only a target that was very large
    or very small was scaled. It also held the learning rate apart, which a run's title states.
    """
    info = state["origin"]
    del info["step_size"]
    info["standardized_penalty"] = set(info.pop("target_scale")) != {1}
    if "fold_errors" in state:
        error = state["validation_error"]
        n_folds = len(state["fold_errors"])
        with np.errstate(all="ignore"):
            squares = ((state["fold_errors"] - error) ** 2).sum(axis=0)
            standard_error = np.sqrt(squares / (n_folds - 1) / n_folds)
        best = lowest(error)
        state.setdefault("rule", "min")
        state["spread"] = standard_error
        state["choices"] = {"min": best, "1se": one_standard_error(error, standard_error, best)}
    return state | {"version": 4}


class GoneModules:
    """pickle finds a class by importing its module. This makes one that is gone, when asked to."""

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        return ModuleSpec(name, cast(Any, self)) if name in GONE_MODULES else None

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave that to Python."""

    def exec_module(self, module: ModuleType) -> None:
        for name in GONE_CLASSES:
            vars(module)[name] = OldObject
        vars(module)["_unpacked"] = lambda *penalty: penalty  # version 2 rebuilt a penalty by this


sys.meta_path.append(GoneModules())
