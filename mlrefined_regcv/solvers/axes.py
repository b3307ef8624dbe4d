"""The singular value decomposition of the units, accurate even where their scales differ."""

import numpy as np

from ..engine.blocks import row_blocks
from ..protocols import Array
from .design import Design

EXACT_UP_TO = 25  # columns. With more, LAPACK takes a quicker way that blurs small singular values


def principal_axes(design: Design) -> tuple[Array, Array, Array]:
    """U, s and V with `design.penalized` = U diag(s) Vᵀ, less the directions that are rounding.

    The rank is judged with all columns at one scale, so a tiny column is not taken for noise.
    """
    sizes = np.where(design.sizes > 0, design.sizes, 1)
    u, s, vt = _svd(design.penalized / sizes)
    rounding = max(1e-14, 4e-16 * np.sqrt(len(u)))  # it gathers as the rows are summed
    real = s > rounding * max(1, s[0])
    if not real.any():
        return u[:, real], s[real], vt[real].T
    # Put the scales back. Taking the largest rows first keeps small singular values exact.
    rows = (s[real, None] * vt[real] * sizes).T
    rows[~design.penalized.any(axis=0)] = 0
    order = np.argsort(-sizes)
    inner, s, outer = np.linalg.svd(rows[order], full_matrices=False)
    if len(s) > EXACT_UP_TO and sizes.max() > 1e8 * sizes.min():
        inner, s, outer = _rotated_apart(rows[order], outer)
    return u[:, real] @ outer.T, s, inner[np.argsort(order)]


def _rotated_apart(x: Array, vt: Array) -> tuple[Array, Array, Array]:
    """Polish an SVD by Jacobi's method: turn pairs of columns of XV until all are orthogonal."""
    both, height, numbers = np.hstack([vt @ x.T, vt]), len(x), np.arange(len(vt))
    for _ in range(50):
        worst = 0.0
        for total in numbers:  # the pairs with one total have no column in common
            partners = (total - numbers) % len(vt)
            i, j = numbers[numbers < partners], partners[numbers < partners]
            a, b = both[i], both[j]
            aa, bb, ab = (
                np.einsum("ij,ij->i", p[:, :height], q[:, :height])[:, None]
                for p, q in ((a, a), (b, b), (a, b))
            )
            worst = max(worst, np.max(np.abs(ab) / np.sqrt(aa) / np.sqrt(bb)))
            angle = np.arctan2(np.where(aa > bb, 2, -2) * ab, np.abs(aa - bb)) / 2
            cos, sin = np.cos(angle), np.sin(angle)
            both[i], both[j] = cos * a + sin * b, cos * b - sin * a
        if worst < 1e-12:
            break
    s = np.linalg.norm(both[:, :height], axis=1)
    return both[:, :height].T / s, s, both[:, height:]


def _svd(x: Array) -> tuple[Array, Array, Array]:
    """The thin SVD. A tall table is first cut down to one small triangle for each block of rows."""
    blocks = row_blocks(*x.shape)
    if len(blocks) == 1 or blocks[0].stop < 4 * x.shape[1]:  # triangles would save too little
        return np.linalg.svd(x, full_matrices=False)
    bases, triangles = zip(*(np.linalg.qr(x[rows]) for rows in blocks), strict=True)
    u, s, vt = np.linalg.svd(np.vstack(triangles), full_matrices=False)
    pieces = np.split(u, np.cumsum([len(triangle) for triangle in triangles[:-1]]))
    return np.vstack([basis @ piece for basis, piece in zip(bases, pieces, strict=True)]), s, vt


class Whitened:
    """The design with orthogonal columns of mean square 1, in which ℓ₂ is Σ stiffness · v².

    Newton steps stay accurate in these coordinates however alike the units are.
    """

    def __init__(self, design: Design) -> None:
        u, s, v = principal_axes(design)
        root, self.n_free = np.sqrt(len(u)), design.free.shape[1]
        self.columns = np.hstack([design.free, u * root])
        self.stiffness = np.concatenate([np.zeros(self.n_free), (root / s) ** 2])
        self.back = v * (root / s)

    def coefficients(self, whitened: Array) -> Array:
        return np.vstack([whitened[: self.n_free], self.back @ whitened[self.n_free :]])
