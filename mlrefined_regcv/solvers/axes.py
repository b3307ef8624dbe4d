"""The singular value decomposition of the units, accurate even where their scales differ."""

import numpy as np
from scipy import linalg

from ..blocks import row_blocks
from ..checks import Array
from .design import Design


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
    # Put the scales back. Largest rows first, with pivoting, keeps small singular values exact.
    rows = (s[real, None] * vt[real] * sizes).T
    rows[~design.penalized.any(axis=0)] = 0
    order = np.argsort(-sizes)
    q, r, pivots = linalg.qr(rows[order], mode="economic", pivoting=True)
    inner, s, outer = linalg.svd(r, lapack_driver="gesvd")
    return u[:, real][:, pivots] @ outer.T, s, (q @ inner)[np.argsort(order)]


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
