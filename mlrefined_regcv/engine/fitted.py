"""The inside of a sweep: the problem, the method, and the weights of each model."""

from dataclasses import dataclass

import numpy as np

from ..protocols import Array
from .method import Penalizing, Stopping
from .problem import Problem


@dataclass(frozen=True, eq=False)
class Fitted:
    """`thetas` are by index. A long run holds only some."""

    problem: Problem
    method: Stopping | Penalizing
    thetas: dict[int, Array]

    def theta(self, index: int) -> Array:
        if index not in self.thetas:
            raise ValueError(
                f"The weights at index {index} were not kept; the nearest that were are at "
                f"{self.nearest_kept(index)}. Choose from .kept, or run again with a larger "
                "snapshot_megabytes."
            )
        return self.thetas[index]

    def nearest_kept(self, index: int) -> int:
        return min(sorted(self.thetas), key=lambda kept: abs(kept - index))


def lowest(errors: Array) -> int:
    """The first index of the lowest finite error, so that a tie goes to the simpler model."""
    return int(np.where(np.isfinite(errors), errors, np.inf).argmin())


def rescore_winner(problem: Problem, thetas: Array, errors: Array) -> None:
    """Models are scored together for speed. Score the best alone, to match `predict` exactly."""
    rescored = set()
    while problem.metric is None and (best := lowest(errors)) not in rescored:
        errors[best] = problem.error(thetas[best], problem.validation)
        rescored.add(best)
