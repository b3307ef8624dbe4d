"""Least squares with ℓ₁, exactly, by following the minimizer as λ falls.

For ½‖y − Xw‖² + μ‖w‖₁, with μ = Pλ/2, the minimizer is a straight line in μ between kinks. At
a kink one weight leaves zero or returns to it. So we hop from kink to kink, and read the
requested λ off the lines between.

In a wide table most columns never come near entering. So we watch only the likeliest for a
stretch of the path, check all the others afterwards, and go back if one should have entered.
"""

import copy
import math
from collections.abc import Iterator

import numpy as np

from ..protocols import Array
from .active_set import PIVOT, ActiveSet
from .design import Design, lengths
from .task import Minima, Task

EPSILON = np.finfo(float).eps
STRETCH = 10  # values of λ
WATCHED = 4  # columns for each point


def solve(task: Task, lambdas: Array) -> Iterator[Minima]:
    design = Design(task)
    free, y = design.remove_free()
    mus = len(y) * lambdas / 2
    x, y, group = _compress(design.penalized, y)
    count = 1 if x.shape[1] <= 250 else -(-len(mus) // STRETCH)  # a small path takes no time
    stretches = np.array_split(mus, count)
    for found in zip(*(follow(x, column, stretches) for column in y.T), strict=True):
        weights = np.stack([weights for weights, _ in found], axis=-1)
        if group is not None:  # equal columns share their weight
            weights = weights[:, group] / np.bincount(group)[group, None]
        frees = np.broadcast_to(free, (len(weights), *free.shape))
        converged = np.logical_and.reduce([met for _, met in found])
        yield design.minima(np.concatenate([frees, weights], axis=1), converged)


def follow(x: Array, y: Array, stretches: list[Array]) -> Iterator[tuple[Array, Array]]:
    """The minimizers for each stretch of μ, and whether each is one."""
    walk, sizes = Walk(y, min(x.shape)), lengths(x)
    scale, pull = np.where(sizes > 0, sizes, np.inf), y @ x
    for mus in stretches:
        # Those that are nearest to entering, by the distance that the residual would have to go.
        room = (min(walk.mu, abs(pull).max(initial=0)) - abs(pull)) / scale
        room[sizes == 0], most = np.inf, max(250, WATCHED * len(y))
        nearest = np.argpartition(room, most)[:most] if most < len(room) else np.arange(len(room))
        watched = np.union1d(nearest, walk.columns[walk.signs != 0])
        while True:
            trial = copy.deepcopy(walk) if len(watched) < len(sizes) else walk
            own = x if len(watched) == len(sizes) else x[:, watched]
            weights = trial.advance(own, sizes[watched], watched, mus)
            pulls = (y - weights @ own.T) @ x
            excess = (abs(pulls) * (1 / mus[:, None])).max(axis=0)
            excess[watched] = 0
            if not (missed := np.count_nonzero(excess > 1)):
                break
            watched = np.union1d(watched, np.argsort(-excess)[: min(4 * missed, len(watched))])
        walk, pull, whole = trial, pulls[-1], np.zeros(pulls.shape)
        whole[:, watched] = weights
        yield whole, is_optimal(sizes[watched], y, mus, weights, pulls[:, watched])


class Walk:
    """How far the path has come: μ, and the active columns and their signs, by slot."""

    def __init__(self, y: Array, slots: int) -> None:
        self.active, self.mu = ActiveSet(y, slots + 1), math.inf
        self.columns, self.signs = np.zeros(slots + 1, dtype=int), np.zeros(slots + 1)

    @np.errstate(divide="ignore", invalid="ignore")  # a column that never enters has no kink
    def advance(self, x: Array, sizes: Array, numbers: Array, mus: Array) -> Array:
        """The weights at each μ, if only these columns may enter. `numbers` name them."""
        active, signs, count = self.active, self.signs, len(numbers)
        places = np.where(signs, np.searchsorted(numbers, self.columns), count)  # by slot
        zero = 8 * EPSILON * np.linalg.norm(active.y)
        noise = np.append(zero * sizes, np.inf)
        floor = noise.copy()  # infinite for columns that cannot enter now
        floor[places] = np.inf
        weights, kinks = np.zeros((len(mus), count + 1)), np.zeros(count + 1)
        mu, waiting, entering, pull_floor = self.mu, mus.tolist(), kinks[:-1], floor[:-1]
        lines: list[tuple[Array, Array, Array]] = []  # the one that each μ lies on
        for _ in range(200 * count + 1000):  # far more kinks than any path has; a guard on cycles
            line, residual = active.lines()
            pull = residual.dot(x)
            u, v, c, d = line[0], line[1], pull[0], pull[1]
            # A zero weight enters where |c + μd| reaches μ. An active one leaves where u − μv is 0.
            np.divide(c, np.sign(c) - d, out=entering)
            entering[abs(c) <= pull_floor] = 0.0
            for slot in (signs * u < 0.0).nonzero()[0].tolist():
                kinks[places.item(slot)] = u[slot] / v[slot]
            column = int(kinks.argmax())
            if (kink := kinks.item(column)) > mu * (1 - 1e-12):  # a tie: the lowest never cycles
                column = int((kinks > mu * (1 - 1e-12)).argmax())
            else:
                mu = kink

            while len(lines) < len(mus) and waiting[len(lines)] >= mu:
                lines.append((u, v, places.copy()))
            if len(lines) == len(mus):
                break
            if floor[column] == np.inf:  # it is active
                slot = int((places == column).argmax())
                active.drop(slot)
                signs[slot], places[slot] = 0, count
                floor[:] = noise
                floor[places] = np.inf
            else:
                slot, sign = int(places.argmax()), math.copysign(1, c[column])
                if active.add(x[:, column], sizes[column], slot, sign):
                    signs[slot], places[slot], self.columns[slot] = sign, column, numbers[column]
                floor[column] = np.inf
        if lines:
            u, v, places = map(np.array, zip(*lines, strict=True))
            np.put_along_axis(weights[: len(u)], places, u - mus[: len(u), None] * v, axis=1)
        self.mu, weights = waiting[-1], weights[:, :-1]
        # A λ that falls on a kink can leave rounding where there should be a zero.
        weights[abs(weights) * sizes < zero] = 0
        return weights


def is_optimal(sizes: Array, y: Array, mus: Array, weights: Array, pulls: Array) -> Array:
    """At a minimum the pull Xᵀ(residual) is μ·sign(w) where w is not zero, and else at most μ."""
    mu = mus[:, None]
    excess = np.where(weights, np.abs(pulls - mu * np.sign(weights)), np.abs(pulls) - mu)
    rounding = PIVOT * np.linalg.norm(y) + 1e3 * EPSILON * (np.abs(weights) @ sizes)
    return (excess <= 1e-7 * mu + rounding[:, None] * sizes).all(axis=1)


def _compress(x: Array, y: Array) -> tuple[Array, Array, Array | None]:
    """The same problem with few rows and no repeated column, and where each column went."""
    rows, count = x.shape
    if rows > count > 0:
        gram = x.T @ x
        try:
            lower = np.linalg.cholesky(gram)
        except np.linalg.LinAlgError:
            pass
        else:
            if (lower.diagonal() ** 2 > 1e-3 * gram.diagonal()).all():  # far from dependent
                return np.ascontiguousarray(lower.T), np.linalg.solve(lower, x.T @ y), None
    # Columns whose bits add up differently are different. Only the others need comparing.
    _, sums, repeats = np.unique(x.view(np.uint64).sum(axis=0), False, True, True)
    first, seen, group = np.arange(count), dict[bytes, int](), None
    for column in np.flatnonzero(repeats[sums] > 1).tolist():
        first[column] = seen.setdefault(x[:, column].tobytes(), column)
    if (first < np.arange(count)).any():
        kept, group = np.unique(first, return_inverse=True)
        x = x[:, kept]
    if rows > x.shape[1] + y.shape[1]:
        x, y = np.hsplit(np.linalg.qr(np.hstack([x, y]), mode="r"), [x.shape[1]])
    return np.ascontiguousarray(x), y, group
