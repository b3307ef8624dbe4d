"""Optimizers. Each is a generator: given a cost and a start, it yields step after step.

To add one, copy `GradientDescent`, and change its settings and its `iterate`. Import it in
`__init__.py`, and list it in `__all__` there and in book/reference/api.md. Pass it as
`optimizer=` to `early_stopping` or `k_fold_stopping`. A path takes none, since it has solvers.
`descend`, in stopping.py, asks `iterate` for one step at a time, and decides when to stop.
"""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import count, islice

import numpy as np
from autograd import grad, hessian
from numpy.typing import ArrayLike

from .boosting import boost
from .engine import checks
from .protocols import Array, CostFunction

TINY = 1e-8  # keeps a division by the gradient's size finite


def gradient_of(cost: CostFunction) -> Callable[[Array], Array]:
    """Return the gradient function: the cost's own if it has one, and otherwise autograd's."""
    return getattr(cost, "gradient", None) or grad(cost)


def is_weight(cost: CostFunction) -> Array | float:
    """Return 1 for each weight and 0 for each bias. A plain function has no biases."""
    return getattr(cost, "is_weight", 1.0)


@dataclass(frozen=True)
class GradientMethod:
    """A base that checks the learning rate `step_size`, and gives `run` for plain functions.

    An optimizer of your own may do without it, and needs only `iterate`.
    """

    step_size: float

    def __post_init__(self) -> None:
        checks.real_number("step_size", self.step_size, positive=True)
        for name in ("momentum", "decay"):  # in the optimizers that have them
            checks.real_number(name, getattr(self, name, 0), below=1)

    def iterate(self, cost: CostFunction, w: Array) -> Iterator[Array]:
        """Yield the weights after each step, without end."""
        raise NotImplementedError

    def run(self, cost: CostFunction, w: ArrayLike, steps: int) -> Array:
        """Return the start `w` and the weights after each of `steps` steps, one row each."""
        start = checks.numbers_in("w", w).reshape(np.shape(w))
        steps = checks.whole_number("steps", steps, least=0)
        checks.fits_in_memory(f"The weights of {steps:,} steps", steps * start.size)
        return np.array([start, *islice(self.iterate(cost, start), steps)])


@dataclass(frozen=True)
class GradientDescent(GradientMethod):
    """Step against the gradient, plus `momentum` times the previous direction.

    >>> rc.GradientDescent(0.25).run(lambda w: w**2, 8.0, steps=3)
    array([8., 4., 2., 1.])
    """

    step_size: float = 0.01
    _: KW_ONLY
    momentum: float = 0.0

    def iterate(self, cost: CostFunction, w: Array) -> Iterator[Array]:
        gradient = gradient_of(cost)
        direction = np.zeros_like(w)
        while True:
            direction = self.momentum * direction + gradient(w)
            w = w - self.step_size * direction
            yield w


@dataclass(frozen=True)
class RMSprop(GradientMethod):
    """Divide each weight's gradient by its recent root mean square, which fades by `decay`.

    >>> rc.RMSprop(0.5, decay=0).run(lambda w: w**2, 8.0, steps=2).round(6)
    array([8. , 7.5, 7. ])
    """

    step_size: float = 0.01
    _: KW_ONLY
    decay: float = 0.9

    def iterate(self, cost: CostFunction, w: Array) -> Iterator[Array]:
        gradient = gradient_of(cost)
        square = np.zeros_like(w)
        while True:
            g = gradient(w)
            square = self.decay * square + (1 - self.decay) * g**2
            w = w - self.step_size * g / (np.sqrt(square) + TINY)
            yield w


@dataclass(frozen=True)
class Adam(GradientMethod):
    """RMSprop with momentum, both averages corrected for having started at zero.

    `weight_decay` is decoupled, as in AdamW: apart from the gradient, each step shrinks every
    weight by step_size · weight_decay of itself. Biases are left alone.

    `damping` is added to the divisor, and shrinks by 1% at each step. While it is larger than the
    gradients this is gradient descent with momentum, which learns the strongest effects first.

    With `shared_divisor`, every weight is divided by the recent length of the whole gradient. Adam
    then sets only the length of a step, and its direction is that of gradient descent.

    >>> rc.Adam(0.5).run(lambda w: w**2, 8.0, steps=1).round(6)
    array([8. , 7.5])
    """

    step_size: float = 0.01
    _: KW_ONLY
    momentum: float = 0.9
    decay: float = 0.999
    weight_decay: float = 0.0
    damping: float = 0.0
    shared_divisor: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.real_number("damping", self.damping)
        if checks.real_number("weight_decay", self.weight_decay) * self.step_size >= 1:
            raise ValueError(
                f"weight_decay × step_size is {self.weight_decay * self.step_size:g}, so each step "
                "would wipe the weights out. Keep it well below 1."
            )

    def __repr__(self) -> str:
        shown = []
        for name, value in vars(self).items():
            if value or name not in ("weight_decay", "damping", "shared_divisor"):
                shown.append(f"{name}={value!r}")
        return f"{type(self).__name__}({', '.join(shown)})"

    def iterate(self, cost: CostFunction, w: Array) -> Iterator[Array]:
        gradient = gradient_of(cost)
        mean = np.zeros_like(w)
        square = np.zeros_like(w)
        for step in count(1):
            g = gradient(w)
            mean = self.momentum * mean + (1 - self.momentum) * g
            g_squared = np.sum(g**2, axis=-1, keepdims=True) if self.shared_divisor else g**2
            square = self.decay * square + (1 - self.decay) * g_squared
            divisor = np.sqrt(square / (1 - self.decay**step)) + TINY
            if self.damping:
                divisor += self.damping * 0.99**step
            if self.weight_decay:
                w = w * (1 - self.step_size * self.weight_decay * is_weight(cost))
            w = w - self.step_size / (1 - self.momentum**step) * mean / divisor
            yield w


@dataclass(frozen=True)
class Newton(GradientMethod):
    """Jump to the bottom of the quadratic that matches the cost's gradient and curvature.

    Negative curvature is taken as positive, so that the jump points downhill, and directions
    with no curvature are left alone. On least squares with fixed features, one step is the minimum.

    >>> rc.Newton().run(lambda w: (w - 3) ** 2, 8.0, steps=1)
    array([8., 3.])
    """

    step_size: float = 1.0

    def iterate(self, cost: CostFunction, w: Array) -> Iterator[Array]:
        checks.fits_in_memory(f"Newton's Hessian for {w.size:,} weights", w.size**2)
        gradient = gradient_of(cost)
        second_derivatives = hessian(cost)
        while True:
            # Along each eigenvector of the Hessian, the curvature is the eigenvalue.
            matrix = np.nan_to_num(second_derivatives(w)).reshape(w.size, w.size)
            eigenvalues, axes = np.linalg.eigh(matrix)
            curvatures = abs(eigenvalues)
            g = np.ravel(gradient(w))

            # A curvature that would send the jump absurdly far is rounding on a flat direction.
            too_flat = 1e-12 * np.abs(axes.T @ g) / (1 + np.abs(w).max())
            is_curved = curvatures > np.maximum(1e-15 * curvatures.max(), too_flat)
            axes = axes[:, is_curved]

            jump = axes @ (axes.T @ g / curvatures[is_curved])
            w = w - self.step_size * jump.reshape(np.shape(w))
            yield w


@dataclass(frozen=True)
class Boosting:
    """Move one feature's weights at each step, and the intercept. `boost` takes the steps.

    It is for fixed features, with no penalty. Each feature alone is fitted to the residuals, and
    `step_size` of the best fit joins the model. For a loss other than least squares, that fit is
    one step of Newton's method. A feature's mean and scale make no difference, and a tie goes to
    the first.

    >>> data = rc.split(*rc.noisy_sinusoid(60))
    >>> run = rc.early_stopping(rc.Stumps(20), data, optimizer=rc.Boosting(1), steps=50)
    >>> [int(np.count_nonzero(run.weights(step))) for step in range(4)]
    [0, 1, 2, 3]
    """

    step_size: float = 0.1

    def __post_init__(self) -> None:
        checks.real_number("step_size", self.step_size, positive=True)

    def iterate(self, cost: CostFunction, w: Array) -> Iterator[Array]:
        return boost(cost, w, self.step_size)
