"""A regularizer, together with the parameters that it is allowed to see."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from .. import checks
from ..checks import Array
from ..networks import Network
from ..problem import Problem
from ..regularizers import L1, L2, TotalVariation

Regularizer: TypeAlias = Callable[[Array], float]

BUILT_IN = (L2, L1, TotalVariation)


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
        checks.instance("regularizer", self.regularizer, "rc.L2() or a function", "__call__")
        if isinstance(self.regularizer, TotalVariation):
            if isinstance(problem.model, Network):
                raise ValueError(
                    "regularizer=TotalVariation() compares neighbouring weights, and a network's "
                    "units have no order. Use L2() or L1(), or a model such as Bumps."
                )
            if self.includes_bias:
                raise ValueError(
                    "penalize_bias=True means nothing with TotalVariation(): "
                    "the bias is no weight's neighbour. Leave it False."
                )
        if type(self.regularizer) not in BUILT_IN:
            checks.one_number("regularizer", self.value, problem, problem.start(0))
