"""Between y as the user gave it, and the columns of numbers that a model and a loss work with."""

from dataclasses import dataclass

import numpy as np

from ..data import Split
from ..losses import Softmax
from ..protocols import Array, Loss
from .dealing import distinct


@dataclass(frozen=True, eq=False)
class Outputs:
    """`count` scores for each point. A classifier has `classes`, of which two share one score."""

    count: int
    classes: Array | None

    def targets(self, y: Array) -> Array:
        if self.classes is None:
            return y.astype(float).reshape(len(y), self.count)
        _check_labels(y, self.classes)
        return (y[:, None] == self.classes[-self.count :]).astype(float)

    def predictions(self, scores: Array) -> Array:
        """Scores in the form of y: labels for a classifier, and flat for one output."""
        if self.classes is None:
            return scores[:, 0] if self.count == 1 else scores
        return self.classes[per_class(scores).argmax(axis=1)]


def learn_outputs(data: Split, loss: Loss) -> Outputs:
    if not isinstance(loss, Softmax):
        return Outputs(int(np.size(data.y[0])), None)
    classes = distinct(data.y_train)
    if len(classes) < 2:
        raise ValueError(
            f"y has one class, '{classes[0]}', in the training rows. "
            "Softmax needs two or more. If other rows have more, try split(..., stratify=True)."
        )
    _check_labels(data.y_validation, classes)
    return Outputs(1 if len(classes) == 2 else len(classes), classes)


def per_class(scores: Array) -> Array:
    """One score for each class. Two classes share one, which is the second's lead over zero."""
    return np.hstack([np.zeros_like(scores), scores]) if scores.shape[1] == 1 else scores


def _check_labels(y: Array, classes: Array) -> None:
    known = set(classes.tolist())
    if unknown := [label for label in y.tolist() if label not in known]:
        raise ValueError(
            f"y has the label {unknown[0]!r}, which no training row has. Try split(..., "
            "stratify=True), or use LeastSquares if y is a quantity and not a class."
        )
