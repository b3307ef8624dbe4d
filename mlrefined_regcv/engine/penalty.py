"""A regularizer, together with the parameters that it is allowed to see."""

import pickle
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..networks import Network
from ..protocols import Array, Regularizer
from ..regularizers import TotalVariation
from . import checks
from .problem import Problem


@dataclass(frozen=True)
class Penalty:
    regularizer: Regularizer
    includes_bias: bool

    @property
    def name(self) -> str:
        return getattr(self.regularizer, "__name__", repr(self.regularizer))

    def value(self, problem: Problem, theta: Array) -> float:
        return self.regularizer(theta if self.includes_bias else problem.form.unpack(theta)[0])

    def check(self, problem: Problem) -> None:
        """Refuse a pairing that means nothing."""
        checks.instance("regularizer", self.regularizer, "rc.L2() or a function", Regularizer)
        if isinstance(self.regularizer, TotalVariation):
            if isinstance(problem.predictor.model, Network):
                raise ValueError(
                    "regularizer=TotalVariation() compares neighbouring weights, and a network's "
                    "units have no order. Use L2() or L1(), or a model such as Bumps."
                )
            if self.includes_bias:
                raise ValueError(
                    "penalize_bias=True means nothing with TotalVariation(): "
                    "the bias is no weight's neighbour. Leave it False."
                )
        checks.one_number("regularizer", self.value, problem, np.ones(problem.form.size))

    def __reduce__(self) -> tuple[Any, ...]:
        """A sweep predicts without its regularizer, so one that cannot travel stays behind."""
        packed = b""
        with suppress(Exception):  # a lambda, say; pickle has no one error for these
            packed = pickle.dumps(self.regularizer)
        return _unpacked, (packed, self.includes_bias)


def _unpacked(packed: bytes, includes_bias: bool) -> Penalty | None:
    with suppress(Exception):  # it was left behind, or is not defined in this program
        return Penalty(pickle.loads(packed), includes_bias)
    return None
