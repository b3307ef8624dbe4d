"""Dividing points into training, validation and test rows."""

import numbers
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .engine import checks
from .protocols import Array

Share: TypeAlias = float | Sequence[int] | Array


@dataclass(frozen=True, eq=False, repr=False)
class Split:
    """Points, and the part that each row belongs to. Made by `split`.

    `x` and `y` hold all the points, and `train_rows`, `validation_rows` and `test_rows` are row
    numbers into them. `x_train`, `y_train`, `x_validation`, `y_validation`, `x_test` and `y_test`
    are the parts themselves. `input_names` and `target_name` come from pandas, if it gave any.
    """

    x: Array
    y: Array
    train_rows: Array
    validation_rows: Array
    test_rows: Array
    input_names: tuple[str, ...] | None = None
    target_name: str | None = None

    x_train = property(lambda self: self.x[self.train_rows])
    y_train = property(lambda self: self.y[self.train_rows])
    x_validation = property(lambda self: self.x[self.validation_rows])
    y_validation = property(lambda self: self.y[self.validation_rows])
    x_test = property(lambda self: self.x[self.test_rows])
    y_test = property(lambda self: self.y[self.test_rows])

    @property
    def n_inputs(self) -> int:
        """How many inputs each point has."""
        return self.x[0].size

    def __repr__(self) -> str:
        return (
            f"Split({len(self.train_rows)} training, {len(self.validation_rows)} validation "
            f"and {len(self.test_rows)} test points; inputs: {self.n_inputs})"
        )


def split(
    x: ArrayLike,
    y: ArrayLike | None = None,
    *,
    validation: Share = 1 / 3,
    test: Share = 0,
    stratify: bool = False,
    seed: int = 0,
) -> Split:
    """Set some rows aside for validation, and some for a final test. The rest are for training.

    Args:
        x: One row per point. A flat list is one input.
        y: A number, a row of numbers or a label per point. Without it the targets are the
            inputs, as an autoencoder needs.
        validation: A fraction of all the rows, drawn at random, or a list of row numbers from 0.
        test: The same, for rows that neither fitting nor selection will see.
        stratify: Give each label its fair share of every part that is drawn at random.
        seed: Fixes the draw.

    >>> rc.split(*rc.noisy_sinusoid(), validation=[2, 5, 7], test=1 / 7)
    Split(15 training, 3 validation and 3 test points; inputs: 1)
    """
    inputs = checks.numbers_in("x", x).copy()
    if inputs.ndim > 2 or inputs.size == 0:
        raise ValueError(f"x must have one row per point, but has shape {inputs.shape}.")
    targets = _targets(inputs if y is None else y)
    if len(inputs) != len(targets):
        advice = "Give one target per row."
        if len(targets) in inputs.shape[1:] or len(inputs) in targets.shape[1:]:
            advice = "Rows are points: try transposing (x.T or y.T)."
        raise ValueError(f"x has shape {inputs.shape} but y has shape {targets.shape}. {advice}")
    if stratify and targets.ndim > 1:
        raise ValueError(f"stratify needs one label per row, but y has shape {targets.shape}.")

    shares = {"test": test, "validation": validation}
    drawn = {name: share for name, share in shares.items() if isinstance(share, numbers.Real)}
    order = np.arange(len(inputs))
    if any(drawn.values()):
        order = checks.random_state(seed).permutation(len(inputs))
    parts = {name: _rows(name, shares[name], len(inputs)) for name in shares if name not in drawn}
    if len(parts) == 2 and (both := np.intersect1d(parts["test"], parts["validation"])).size:
        raise ValueError(f"Row {both[0]} is in both validation and test. Keep it in one.")
    for rows in parts.values():
        order = order[~np.isin(order, rows)]
    if stratify:
        order = order[_interleaved(targets[order])]
    for name, fraction in drawn.items():
        count = _count(name, fraction, len(inputs))
        parts[name], order = np.sort(order[:count]), order[count:]

    if len(order) == 0:
        raise ValueError("validation and test leave no rows for training. Make them smaller.")
    if len(parts["validation"]) == 0:
        raise ValueError(f"validation={validation!r} selects no rows. At least one is needed.")
    inputs.flags.writeable = targets.flags.writeable = False
    name_of_y = getattr(y, "name", None)
    return Split(
        inputs,
        targets,
        np.sort(order),
        parts["validation"],
        parts["test"],
        column_names(x),
        None if name_of_y is None else str(name_of_y),
    )


def require_split(data: object) -> None:
    if not isinstance(data, Split):
        raise TypeError(f"data must come from rc.split(x, y), but is a {type(data).__name__}.")


def column_names(table: Any) -> tuple[str, ...] | None:
    """The names of a pandas table's columns, or of a lone column."""
    if hasattr(table, "columns"):
        return tuple(str(name) for name in table.columns)
    name = getattr(table, "name", None)
    return (name,) if isinstance(name, str) else None


def distinct(labels: Array) -> Array:
    """The different labels, sorted. Labels of mixed types are sorted type by type."""
    if labels.dtype != object:
        return np.unique(labels)
    ordered = sorted(set(labels), key=lambda label: (type(label).__name__, label))
    return np.array(ordered, dtype=object)


def _targets(y: ArrayLike) -> Array:
    try:
        targets = np.array(y, ndmin=1)
    except ValueError:
        raise ValueError("y has rows of different lengths. Make them equal.") from None
    if targets.ndim > 2 or targets.size == 0:
        raise ValueError(f"y must have one row per point, but has shape {targets.shape}.")
    if targets.dtype.kind in "biuf":
        checks.numbers_in("y", y)
    else:
        targets = np.array(y, dtype=object, ndmin=1)  # or numpy would turn the label 1 into "1"
        if (missing := np.argwhere(np.vectorize(_is_missing)(targets))).size:
            raise ValueError(f"y is missing at row {missing[0, 0]}. Remove it or fill it in.")
    return targets[:, 0] if targets.shape[1:] == (1,) else targets


def _is_missing(value: object) -> bool:
    """None, or whatever does not plainly equal itself: NaN, NaT and pandas' NA."""
    same = value == value
    return value is None or not (isinstance(same, bool | np.bool_) and same)


def _count(name: str, fraction: Any, total: int) -> int:
    if not 0 <= fraction < 1:
        raise ValueError(
            f"{name} must be a fraction between 0 and 1 or a list of rows, but is {fraction}."
        )
    count = round(fraction * total)
    if fraction > 0 and count == 0:
        raise ValueError(f"{name}={fraction:g} of {total} rows is no rows. Make it larger.")
    return count


def _rows(name: str, share: Share, total: int) -> Array:
    rows = np.array(share)
    if rows.ndim != 1 or (rows.size and rows.dtype.kind not in "iu"):
        raise TypeError(f"{name} must be a fraction or a list of row numbers, but is {share!r}.")
    if (outside := rows[(rows < 0) | (rows >= total)]).size:
        raise ValueError(f"{name} names row {outside[0]}, but rows run from 0 to {total - 1}.")
    values, counts = np.unique(rows, return_counts=True)
    if (repeated := values[counts > 1]).size:
        raise ValueError(f"{name} names row {repeated[0]} more than once. Name each row once.")
    return rows.astype(int)


def _interleaved(labels: Array) -> Array:
    """An order in which every stretch of rows holds each label in proportion."""
    position = np.empty(len(labels))
    for label in distinct(labels):
        rows = np.flatnonzero(labels == label)
        position[rows] = (np.arange(len(rows)) + 0.5) / len(rows)
    return np.argsort(position, kind="stable")
