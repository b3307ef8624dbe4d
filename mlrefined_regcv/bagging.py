"""Bagging: one prediction from the best models of several sweeps."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .engine import checks
from .protocols import Array
from .sweep import Sweep


@dataclass(frozen=True, repr=False)
class Bag:
    """The best models of several `sweeps`, whose predictions `combine` merges. Made by `bag`."""

    sweeps: tuple[Sweep, ...]
    combine: Callable[..., Array]

    def predict(self, x: ArrayLike) -> Array:
        """The combined prediction; for classifiers, the label of highest combined probability."""
        classes = self.sweeps[0].classes
        if classes is None:
            return self.combine([sweep.predict(x) for sweep in self.sweeps], axis=0)
        votes = self.combine([sweep.probabilities(x) for sweep in self.sweeps], axis=0)
        return classes[votes.argmax(axis=1)]

    def __repr__(self) -> str:
        name = getattr(self.combine, "__name__", self.combine)
        return f"Bag(the {name} of {len(self.sweeps)} models)"


def bag(sweeps: Iterable[Sweep], *, combine: Callable[..., Array] = np.mean) -> Bag:
    """Merge the best model of each sweep, by `np.mean`, `np.median` or the like.

    >>> runs = rc.restarts(rc.Network((30,)), rc.split(*rc.noisy_sinusoid()), 3, steps=500)
    >>> rc.bag(runs, combine=np.median)
    Bag(the median of 3 models)
    """
    members = tuple(sweeps) if isinstance(sweeps, Iterable) else None
    if members is None or not all(isinstance(member, Sweep) for member in members):
        raise TypeError("sweeps must be a list of Sweeps, such as rc.restarts returns.")
    if not members:
        raise ValueError("sweeps is empty. Give at least one Sweep.")
    checks.function("combine", combine, "np.mean or np.median")
    if len({_kind(member) for member in members}) > 1:
        raise ValueError("sweeps must all have the same inputs, and the same outputs or classes.")
    return Bag(members, combine)


def _kind(sweep: Sweep) -> tuple[object, ...]:
    classes = None if sweep.classes is None else tuple(sweep.classes)
    return sweep.data.n_inputs, sweep.data.y.shape[1:], classes
