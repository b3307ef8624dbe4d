"""Small made-up data sets, where the truth behind the noise is known."""

import numpy as np

from .engine import checks
from .protocols import Array


def noisy_sinusoid(points: int = 21, *, noise: float = 0.2, seed: int = 0) -> tuple[Array, Array]:
    """Points of y = sin(2πx), with x uniform on [0, 1] and normal noise added to y.

    `noise` is the noise's standard deviation.

    >>> x, y = rc.noisy_sinusoid(noise=0)
    >>> np.allclose(y, np.sin(2 * np.pi * x))
    True
    """
    rng = checks.random_state(seed)
    x = rng.uniform(size=checks.whole_number("points", points))
    return x, np.sin(2 * np.pi * x) + checks.real_number("noise", noise) * rng.normal(size=points)


def noisy_rings(
    points: int = 150, *, classes: int = 2, noise: float = 0.3, seed: int = 0
) -> tuple[Array, Array]:
    """Points in the plane, labelled 0, 1, … by the ring around the origin that they came from.

    Ring c has radius c + ½. Normal noise on both inputs makes neighbouring rings overlap.

    >>> x, y = rc.noisy_rings(6, classes=3, noise=0)
    >>> np.allclose(np.hypot(*x.T), y + 0.5)
    True
    """
    rng = checks.random_state(seed)
    classes = checks.whole_number("classes", classes, least=2)
    y = np.arange(checks.whole_number("points", points)) % classes
    angle = rng.uniform(0, 2 * np.pi, size=points)
    x = (y + 0.5)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return x + checks.real_number("noise", noise) * rng.normal(size=x.shape), y
