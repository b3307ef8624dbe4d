"""A few made-up rows that stand in for a tall table in least squares.

A linear model's mean squared error depends only on the means and covariances of the units and
the targets. So rows with the same means and covariances give every such model the same error.
"""

import numpy as np

from ..protocols import Array
from .blocks import row_blocks


def condensed(units: Array, targets: Array) -> tuple[Array, Array]:
    """The stand-in; or the table itself, if it is short or its covariances would lose digits."""
    rows, width = len(units), units.shape[1] + targets.shape[1]
    if rows < 6 * width:
        return units, targets
    ones = np.ones(rows)
    means = np.append(ones @ units, ones @ targets) / rows
    covariance = np.zeros((width, width))
    for block in row_blocks(rows, width):
        centred = np.hstack([units[block], targets[block]])
        centred -= means
        covariance += centred.T @ centred / rows
    try:
        lower = np.linalg.cholesky(covariance)
    except np.linalg.LinAlgError:
        return units, targets
    # What is left of each column, once the earlier ones and the mean have explained their share.
    if not (lower.diagonal() ** 2 > 1e-3 * covariance.diagonal() + 1e-8 * means**2).all():
        return units, targets
    table = means + np.sqrt(width) * np.vstack([lower.T, -lower.T])
    return table[:, : units.shape[1]], table[:, units.shape[1] :]
