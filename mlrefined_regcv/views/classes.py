"""A classifier's regions in the plane, and its confusion matrix."""

import numpy as np

from ..engine.outputs import per_class
from ..protocols import Array
from ..sweep import Sweep, position
from .fits import Limits
from .scales import padded


def plane_limits(points: Array) -> Limits:
    return padded(points[:, 0], 0.05, 0.05), padded(points[:, 1], 0.05, 0.18)


class Regions:
    """A grid over the plane, a little wider than `limits`, with lines at `xs` and `ys`."""

    def __init__(self, sweep: Sweep, limits: Limits, size: int = 70) -> None:
        self.sweep = sweep
        self.xs, self.ys = (np.linspace(*padded(ends, 0.02, 0.02), size) for ends in limits)
        grid = np.stack(np.meshgrid(self.xs, self.ys), axis=-1).reshape(-1, 2)
        self.features = sweep.fitted.problem.predictor.features(grid)

    def leads(self, index: int) -> Array:
        """Each class's lead over its best rival, by (class, y, x). It wins where that is > 0."""
        fitted = self.sweep.fitted
        theta = fitted.theta(position(self.sweep, index))
        scores = per_class(fitted.problem.form.scores(theta, self.features))
        classes = np.arange(scores.shape[1])
        scores = scores - 1e-12 * classes  # a tie goes to the first class
        leads = [scores[:, own] - np.delete(scores, own, axis=1).max(axis=1) for own in classes]
        return np.reshape(leads, (-1, len(self.ys), len(self.xs)))


def judged_part(sweep: Sweep) -> str:
    """The validation rows; or, as folds leave none, the training rows."""
    return "Validation" if len(sweep.data.validation_rows) else "Training"


def confusion(sweep: Sweep, index: int) -> Array:
    """Counts of the judged rows, with a row for each actual label and a column for each guess."""
    problem = sweep.fitted.problem
    part = problem.validation if len(sweep.data.validation_rows) else problem.train
    scores = per_class(problem.scores(sweep.fitted.theta(position(sweep, index)), part))
    actual = (part.y[:, None] == sweep.classes).astype(int)
    return actual.T @ (scores.argmax(axis=1)[:, None] == np.arange(scores.shape[1]))
