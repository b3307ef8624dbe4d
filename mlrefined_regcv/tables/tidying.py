"""What cannot be used of a table, and the one warning that says what was done about it."""

import re

import numpy as np

from ..protocols import Array
from . import text
from .table import Table

INDEX = re.compile(r"(unnamed: \d+|\.\.\.1|row[._ ]?names?|index|level_0|id|#|)", re.IGNORECASE)


def tidied(
    table: Table, rows: Array, training: Array, missing: str
) -> tuple[Table, Array, list[str]]:
    """The columns and the `rows` that can be used, and what there is to say about them."""
    left_out = _unusable_columns(table, training)
    notes = [f"Left out: {listed(left_out)}."] if left_out else []
    table = table.without(left_out)
    if not table.names:
        raise ValueError(f"x has no column that can be used. {notes[0]}")
    if missing == "refuse":
        refuse_gaps(table)
    gaps: Array = np.isnan(table.values[rows])
    if missing == "drop" and gaps.any():
        counts = _gap_counts(table, rows)
        notes.append(f"Left out: {gaps.any(axis=1).sum()} rows with gaps in {listed(counts)}.")
        rows = rows[gaps.sum(axis=1) == 0]
    return table, rows, notes + about_gaps(table, rows) + _about_spelling(table)


def _unusable_columns(table: Table, rows: Array) -> dict[str, str]:
    """Each column that could teach a model nothing about new rows, and why. `rows` decide."""
    found, empty = {}, np.isnan(table.values[rows]).sum(axis=0) == len(rows)
    for at, name in enumerate(table.names):
        if name in table.dates or empty[at]:
            found[name] = "dates" if name in table.dates else "empty"
        elif name in table.words or INDEX.fullmatch(name):
            column = table.values[rows, at]
            filled = column[~np.isnan(column)]
            different = len(np.unique(filled))
            if name not in table.words:
                if different == len(rows) and (filled % 1 == 0).all() and len(table.names) > 1:
                    found[name] = "a saved index"
            elif different > max(20, len(filled) / 2) or different == len(filled) >= 5:
                found[name] = "names"
    return found


def _gap_counts(table: Table, rows: Array | slice) -> dict[str, int]:
    counts = np.isnan(table.values[rows]).sum(axis=0)
    return {table.names[at]: int(counts[at]) for at in np.flatnonzero(counts)}


def about_gaps(table: Table, rows: Array | slice) -> list[str]:
    gaps = _gap_counts(table, rows)
    numeric = {name: count for name, count in gaps.items() if name not in table.words}
    wordy = {name: count for name, count in gaps.items() if name in table.words}
    notes = [
        (numeric, f"Gaps get the training median in {listed(numeric)}."),
        (wordy, f"Gaps count as none of the levels in {listed(wordy)}."),
    ]
    return [note for found, note in notes if found]


def _about_spelling(table: Table) -> list[str]:
    return [
        "In {!r}, {!r} and {!r} differ only in letter case or a stop, and are kept apart.".format(
            name, *twins
        )
        for name, levels in table.words.items()
        if (twins := text.near_twins(levels))
    ]


def refuse_gaps(table: Table) -> None:
    if (gaps := np.argwhere(np.isnan(table.values))).size:
        row, at = gaps[0]
        raise ValueError(
            f'x has a gap at row {row} of {table.names[at]!r}, and missing="refuse". Fill it in.'
        )


def listed(details: dict[str, str] | dict[str, int]) -> str:
    each = [f"{name!r} ({detail})" for name, detail in details.items()]
    return ", ".join(each[:30]) + f" and {len(each) - 30} more" * (len(each) > 30)
