"""What a run remembers: every error, the best weights, and other weights within a budget."""

import math
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ..protocols import Array


def snapshot_indices(measurements: int, room: int, also: int) -> Container[int]:
    """Which measurements keep their weights.

    A fit changes fastest early on, so if there is not room for all they are spaced by ratio. Two
    places are left for the best and the last.
    """
    if measurements <= room:
        return range(measurements)
    return {also, *(np.geomspace(1, measurements, max(room - 2, 1)).astype(int) - 1).tolist()}


Snapshot: TypeAlias = tuple[int, Array]  # a measurement's index, and the weights there


@dataclass(eq=False)
class Run:
    """One row of a stack. `last` is set if it stops before the others."""

    row: int
    best: Snapshot
    lowest: float = math.inf  # validation error
    last: Snapshot | None = None


class History:
    """The measurements of a stack of runs."""

    def __init__(self, snapshots: Container[int]) -> None:
        self.snapshots = snapshots
        self.train: list[list[float]] = []  # errors, by measurement and then by run
        self.validation: list[list[float]] = []
        self.kept: dict[int, Array] = {}
        self.last: Snapshot = -1, np.empty(0)

    def record(self, theta: Array, train: list[float], validation: list[float]) -> Snapshot:
        """Returns the index, and θ with a row per run: a copy, as an optimizer may change θ."""
        index, thetas = len(self.train), np.array(theta, ndmin=2)
        if index == 0 and not np.isfinite([train, validation]).all():
            raise ValueError("The error is not finite before any step. Check loss, metric and y.")
        self.train.append(train)
        self.validation.append(validation)
        self.last = index, thetas  # from here on, an interrupt leaves this measurement counted
        if index in self.snapshots:
            self.kept[index] = thetas
        return self.last

    def by_run(self, runs: list[Run]) -> Iterator[tuple[Array, Array, dict[int, Array]]]:
        """Each run's two errors, and the weights that are held."""
        errors = np.array(self.train), np.array(self.validation)
        for run in runs:
            last = run.last or (self.last[0], self.last[1][run.row])
            held = {at: thetas[run.row] for at, thetas in self.kept.items() if at < last[0]}
            train, validation = (table[: last[0] + 1, run.row].copy() for table in errors)
            yield train, validation, held | dict([run.best, last])
