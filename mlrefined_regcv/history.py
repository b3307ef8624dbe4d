"""What a run remembers: every error, the best weights, and other weights within a budget."""

import math

import numpy as np

from .checks import Array


def snapshot_indices(measurements: int, room: int) -> Array | None:
    """Which measurements keep their weights, or None for all of them.

    A fit changes fastest early on, so they are spaced by ratio. Two places are left for the best
    and the last.
    """
    if measurements <= room:
        return None
    return np.unique(np.geomspace(1, measurements, max(room - 2, 1)).astype(int) - 1)


class History:
    """The measurements of one run, and the decision to stop it."""

    def __init__(self, snapshots: Array | None, patience: int | None) -> None:
        self.snapshots, self.patience = snapshots, patience or math.inf
        self.errors: list[tuple[float, float]] = []  # training, validation
        self.thetas: dict[int, Array] = {}
        self.best, self.lowest = 0, math.inf
        self.extras: set[int] = set()  # weights held only for being the best or the last
        self.finished = False

    def record(self, thetas: Array, errors: list[tuple[float, float]]) -> None:
        """Take in the next few measurements, up to the one that ends the run, if one does."""
        first = index = len(self.errors)
        best, lowest, finished = self.best, self.lowest, False
        for index, (train_error, validation_error) in enumerate(errors, start=first):
            if -math.inf < validation_error < lowest:
                best, lowest = index, validation_error
            if not math.isfinite(train_error + validation_error) or index - best >= self.patience:
                finished = True
                break

        # Store, then count, then discard: wherever an interrupt lands, the best weights are held.
        new = np.arange(first, index + 1)
        if self.snapshots is not None:
            new = self.snapshots[slice(*np.searchsorted(self.snapshots, [first, index + 1]))]
        self.thetas.update(zip(new.tolist(), thetas[new - first], strict=True))
        for extra in (best, index):
            if extra not in self.thetas:
                self.thetas[extra] = thetas[extra - first].copy()
                self.extras.add(extra)
        self.errors += errors[: index + 1 - first]
        self.best, self.lowest, self.finished = best, lowest, finished
        for stale in self.extras - {best, index}:
            del self.thetas[stale]
        self.extras &= {best, index}
