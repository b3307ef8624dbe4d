"""From a model and a split to plain arrays, once. Both methods start here."""

from collections.abc import Callable
from typing import cast

import numpy as np

from ..data import Split
from ..engine import checks
from ..engine.predictor import (
    Architecture,
    OwnArchitecture,
    Predictor,
    check_size,
    compute_features,
)
from ..engine.scaling import hold_constants, learn_scaling
from ..engine.splitting import distinct, require_labels
from ..losses import Softmax
from ..networks import Layers, Network
from ..protocols import Array, FixedUnits, Loss, Metric, Model, PlacedUnits, Standardize, TunedUnits
from ..tables.coding import learn_coding
from .pairing import check_direction, check_pairing
from .problem import Problem, Rows, advice_on_a_missing_class, coded_inputs, target_columns


def prepare(
    model: Model,
    data: Split,
    loss: Loss,
    metric: Metric | None,
    standardize: Standardize,
    needs_validation: bool = True,
    is_penalized: bool = False,
) -> Problem:
    """Return the problem to be fitted: the data coded, standardized and turned into features.

    Whatever that takes is learnt from the training rows alone.
    """
    check_pairing(model, data, loss, metric, standardize)
    classes = _classes(data) if isinstance(loss, Softmax) else None
    if needs_validation and len(data.validation_rows) == 0:
        raise ValueError(
            "The data has no validation rows to choose by. Use rc.k_fold or rc.k_fold_stopping, "
            "or set some aside: rc.split(x, y, validation=1/3)."
        )
    y = data.y_train
    targets = target_columns(data, y, classes)
    if metric is not None:
        check_direction(metric, y, classes)

    # 1. A table's words and gaps become numbers.
    coding = None
    if data.table is not None:
        coding = learn_coding(data.table, data.train_rows, refuses_gaps=data.missing == "refuse")
    x = coded_inputs(data, coding, data.train_rows)

    # 2. Each input gets mean 0 and standard deviation 1. The column of a word's level is only
    # centred: if a rare level's were scaled up, its weight would hardly be penalized.
    is_level = coding.is_level if coding else None
    scaling = learn_scaling(x, only_centre=is_level) if standardize else hold_constants(x)
    if scaling is not None:
        x = scaling.apply(x)

    # 3. Fixed features are computed now, which leaves a linear model. A network takes x as it is.
    has_fixed_features = not checks.meets(model, TunedUnits)
    n_features = _count_features(model, x) if has_fixed_features else x.shape[1]
    architecture = architecture_of(model, has_fixed_features, n_features, targets.shape[1])
    check_size(model, architecture, len(data.x))
    units = None
    if has_fixed_features:
        units = _feature_function(model, x)
        x = compute_features(model, units, x)

    # 4. The features are standardized too, if that was asked for.
    unit_scaling = None
    if standardize == "units":
        unit_scaling = learn_scaling(x)
        x = unit_scaling.apply(x)

    # The predictor remembers these four steps, to repeat them on any other rows.
    predictor = Predictor(
        model=model,
        n_inputs=data.n_inputs,
        input_names=data.input_names,
        coding=coding,
        scaling=scaling,
        units=units,
        architecture=architecture,
        classes=classes,
        unit_scaling=unit_scaling,
    )
    problem = Problem(predictor, data, loss, metric, is_penalized, bool(standardize))
    problem.train = Rows(x, targets, y)

    if not problem.is_built_in:  # try the loss once, on predictions of the mean
        with np.errstate(all="ignore"):
            checks.one_number("loss", loss(targets, 0 * targets + targets.mean(axis=0)))
    if coding and data.table and needs_validation:
        checks.warn(*coding.about_new_levels(data.table, data.validation_rows))
    return problem


def architecture_of(
    model: Model, has_fixed_features: bool, n_features: int, n_outputs: int
) -> Architecture:
    """Return the model as a function of its parameters.

    Fixed features feed one linear layer. A network is its layers, unless a subclass differs.
    """
    if has_fixed_features:
        return Layers([n_features, n_outputs], ["identity"], spread=0)
    if isinstance(model, Network):
        kind = type(model)
        if kind.initial_weights == Network.initial_weights and kind.predict == Network.predict:
            return model.layers(n_features, n_outputs)
        if model.dropout:
            raise ValueError("dropout cannot reach inside a predict of your own. Leave it at 0.")
    return OwnArchitecture(cast(TunedUnits, model), n_features, n_outputs)


def _count_features(model: Model, x: Array) -> int:
    """Return how many features the model will make of `x`, without making them all."""
    if checks.meets(model, PlacedUnits):
        return cast(PlacedUnits, model).count_units(x.shape[1])
    shape = np.shape(cast(FixedUnits, model).units(x[:2]))
    if len(shape) != 2 or shape[0] != len(x[:2]):
        raise ValueError(
            f"model.units returned shape {shape} for {len(x[:2])} points. "
            "It must have one row per point and one column per feature."
        )
    return shape[1]


def _feature_function(model: Model, x: Array) -> Callable[[Array], Array]:
    """Return the function from inputs to features, which may depend on the training inputs `x`."""
    if checks.meets(model, PlacedUnits):
        return cast(PlacedUnits, model).place_units(x)
    return cast(FixedUnits, model).units


def _classes(data: Split) -> Array:
    """Return the labels of the training rows, sorted. The validation rows may have no other."""
    require_labels(data.y[np.append(data.train_rows, data.validation_rows)])
    classes = distinct(data.y_train)
    what = f"y has {len(classes):,} different labels. A score for each, on {len(data.y):,} rows,"
    checks.fits_in_memory(what, len(classes) * len(data.y))
    if len(classes) < 2:
        raise ValueError(
            f"y has one class, '{classes[0]}', in the training rows. Softmax needs two or more. "
            f"If other rows have more: {advice_on_a_missing_class(data)}"
        )
    target_columns(data, data.y_validation, classes)  # it refuses an unknown label
    return classes
