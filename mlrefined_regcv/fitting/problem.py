"""A model, a loss and the data, as the plain arrays on which weights are tuned."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .. import losses
from ..data import Split
from ..engine.arrays import condensed, one_hot
from ..engine.predictor import Predictor
from ..losses import LeastSquares
from ..networks import Autoencoder, Layers
from ..protocols import Array, Loss, Metric
from ..tables.coding import Coding
from .baseline import Baseline, learn_baseline
from .targets import LossInTargetUnits, TargetScaling, learn_target_scaling


class Rows(NamedTuple):
    """Some rows of the data, ready for arithmetic.

    Attributes:
        x: The features, or a network's inputs, of shape (rows, features).
        targets: What the loss takes, of shape (rows, outputs). Labels are columns of 0 and 1.
        y: The targets as they were given, which is what a metric takes.
    """

    x: Array
    targets: Array
    y: Array


@dataclass(eq=False)
class Problem:
    """What is to be fitted. `prepare` makes one, and `measuring.py` finds the errors on it.

    Attributes:
        predictor: The way from raw inputs to predictions, with everything but the weights.
        is_penalized: Whether a run will add a penalty to the loss.
        is_standardized: Whether the inputs are scaled. A default optimizer depends on it.
        architecture: The model as a function of one flat vector θ of weights and biases.
        has_fixed_features: True if the model is linear in θ, and False for a network.
        is_built_in: Whether the model and the loss are the package's own, unedited. Only those
            have exact solvers, and gradients that are written by hand.
    """

    predictor: Predictor
    data: Split
    loss: Loss
    metric: Metric | None
    is_penalized: bool = False
    is_standardized: bool = False

    def __post_init__(self) -> None:
        self.model = self.predictor.model
        self.architecture = self.predictor.architecture
        self.has_fixed_features = self.predictor.units is not None
        self.is_built_in = (
            isinstance(self.architecture, Layers)
            and self.architecture.knows_its_derivatives()
            and losses.is_standard(self.loss)
        )
        self.is_least_squares = self.is_built_in and isinstance(self.loss, LeastSquares)

    def rows(self, row_numbers: Array) -> Rows:
        """Return these rows of the data, coded and scaled as the training rows were."""
        inputs = coded_inputs(self.data, self.predictor.coding, row_numbers)
        features = self.predictor.features(inputs)
        y = self.data.y[row_numbers]
        return Rows(features, target_columns(self.data, y, self.predictor.classes), y)

    @cached_property
    def train(self) -> Rows:
        return self.rows(self.data.train_rows)

    @cached_property
    def validation(self) -> Rows:
        return self.rows(self.data.validation_rows)

    @cached_property
    def condensed_train(self) -> Rows:
        """The training rows, or for speed, fewer rows that give every model the same mean loss."""
        if not (self.has_fixed_features and self.is_least_squares):
            return self.train
        coding = self.predictor.coding
        if coding and coding.longest_word.stop:  # its levels sum to 1, so condensing would fail
            return self.train
        x, targets = condensed(self.train.x, self.train.targets)
        return Rows(x, targets, targets)

    @cached_property
    def baseline(self) -> Baseline:
        """The best constant model."""
        return learn_baseline(self.train.targets, self.loss)

    @cached_property
    def target_scaling(self) -> TargetScaling | None:
        """How the target is standardized for an optimizer, or None if it is not."""
        # Several outputs share one scale if they are parts of one point, or if a given λ must
        # weigh them against each other as it does on a path.
        shares_a_lambda = self.has_fixed_features and self.is_penalized
        jointly = isinstance(self.model, Autoencoder) or shares_a_lambda
        return learn_target_scaling(self.architecture, self.loss, self.baseline, jointly)

    @cached_property
    def standardized(self) -> "Problem":
        """The problem that an optimizer is given, in which the target has mean 0 and variance 1."""
        scaling = self.target_scaling
        if scaling is None:
            return self
        if losses.is_standard(self.loss):
            problem = replace(self)
            problem.train = _with_scaled_targets(self.train, scaling)
            problem.condensed_train = _with_scaled_targets(self.condensed_train, scaling)
        else:
            problem = replace(self, loss=LossInTargetUnits(self.loss, scaling))
            problem.train = self.train
        problem.baseline = Baseline(
            level=np.zeros(len(scaling.level)),
            deviation=self.baseline.deviation / scaling.deviation,
            loss=self.baseline.loss / scaling.loss_scale,
            has_link=self.baseline.has_link,
        )
        return problem

    def in_target_units(self, w: Array) -> Array:
        """Return the model's own parameters θ, from those of the `standardized` problem."""
        if self.target_scaling is None:
            return w.copy()
        return self.target_scaling.in_target_units(w)


def _with_scaled_targets(rows: Rows, scaling: TargetScaling) -> Rows:
    return Rows(rows.x, scaling.apply(rows.targets), rows.y)


def coded_inputs(data: Split, coding: Coding | None, row_numbers: Array) -> Array:
    """Return the inputs of these rows as numbers, of shape (rows, coded inputs)."""
    if coding is None or data.table is None:
        return data.x[row_numbers].reshape(-1, data.n_inputs)
    return coding.apply(data.table, row_numbers)


def target_columns(data: Split, y: Array, classes: Array | None) -> Array:
    """Return `y` as numbers, of shape (rows, outputs). Every label must be among `classes`."""
    if classes is None:
        return y.astype(float).reshape(len(y), np.size(data.y[0]))
    known = set(classes.tolist())
    unknown = [label for label in y.tolist() if label not in known]
    if unknown:
        raise ValueError(
            f"y has the label {unknown[0]!r}, which no training row has. "
            f"{advice_on_a_missing_class(data)}"
        )
    return one_hot(y, classes)


def advice_on_a_missing_class(data: Split) -> str:
    """Return what to do about a class that the training rows lack."""
    if data.groups is None and not data.ordered:
        return "Try split(..., stratify=True), or use LeastSquares if y is a quantity."
    where = "in the earliest rows" if data.ordered else "in several groups"
    return f"A class can be learnt only if it is {where}. Merge it with another, or leave it out."
