"""What the Newton-like solvers share: the softmax Hessian, a safe factorization, a line search."""

from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from .. import checks
from ..blocks import row_blocks
from ..checks import Array

TOLERANCE = 1e-9  # stop when the next step promises less than this share of the cost


def softmax_hessian(x: Array, chances: Array, entries: Array) -> Array:
    """The mean loss's Hessian for some entries of the flattened (columns, outputs) matrix."""
    checks.fits_in_memory(f"The Hessian of {len(entries):,} weights", len(entries) ** 2)
    first, *others = row_blocks(len(x), len(entries))
    hessian = _summed_hessian(x[first], chances[first], entries)
    for rows in others:
        hessian += _summed_hessian(x[rows], chances[rows], entries)
    return hessian / len(x)


def _summed_hessian(x: Array, chances: Array, entries: Array) -> Array:
    if chances.shape[1] == 1:
        root = x[:, entries] * np.sqrt(chances * (1 - chances))
        return root.T @ root
    columns, outputs = np.divmod(entries, chances.shape[1])
    weighted = x[:, columns] * chances[:, outputs]
    hessian = -(weighted.T @ weighted)
    for output, chance in enumerate(chances.T):
        own = np.flatnonzero(outputs == output)
        root = x[:, columns[own]] * np.sqrt(chance * (1 - chance))[:, None]
        hessian[np.ix_(own, own)] = root.T @ root
    return hessian


def inverse_of(hessian: Array) -> Callable[[Array], Array]:
    """A function that solves with the Hessian, its diagonal raised just enough to factorize."""
    diagonal = hessian.diagonal() + 1e-300
    for jitter in (1e-13, 1e-10, 1e-7, 1e-4, 1.0):
        raised = hessian.copy()
        raised.flat[:: len(raised) + 1] = diagonal * (1 + jitter)
        factor, failed = dpotrf(raised.T, overwrite_a=True, clean=False)
        if not failed:
            break
    return lambda vector: dpotrs(factor, vector)[0]


def backtrack(
    cost: Callable[[Array], float], w: Array, value: float, step: Array, promise: float
) -> tuple[Array, float] | None:
    """Halve the step until the cost falls by a fair part of what was promised."""
    length = 1.0
    while length > 1e-18:
        trial = w + length * step
        if (lower := cost(trial)) < value - 1e-4 * length * promise:
            return trial, lower
        length /= 2
    return None
