"""Telling a title from the header, and the header from the data."""

from collections import Counter

import numpy as np
import pandas as pd

from .cells import MISSING, is_number


def split_header(
    cells: pd.DataFrame, header: bool | None, target: str | int, transpose: bool
) -> tuple[list[str], pd.DataFrame]:
    """The variables' names, and their cells with one row per point."""
    table = _without_title(_without_blanks(cells), target, transpose)
    table = _without_blanks(table.T if transpose else table)
    variable, point = ("row", "column") if transpose else ("column", "row")
    if table.shape[1] < 2:
        raise ValueError(f"The file has only one {variable}. It needs inputs and a target.")
    if header is None:
        header = _starts_with_names(table, target, point)
        if not header and not transpose and len(table) <= 3 and table.shape[1] > 10:
            raise ValueError(
                f"The file has {len(table)} rows of {table.shape[1]} cells. If each row is a "
                "variable, pass transpose=True. If each is a point, pass header=False."
            )
    if not header:
        return [f"{variable} {number}" for number in range(1, table.shape[1] + 1)], table

    names, body = table.iloc[0].tolist(), table.iloc[1:]
    if body.empty:
        raise ValueError("The file has names, but is empty below them.")
    for number, name in zip(table.columns, names, strict=True):
        if not name or name.startswith("Unnamed: "):
            first = body.index[(body[number] != "").argmax()]
            raise ValueError(
                f"The header has no name for {variable} {number}, which has a value in {point} "
                f"{first}. If the table has an unnamed index column, save it without (index=False "
                "in pandas). Otherwise add the name, or remove the extra cell."
            )
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"More than one {variable} is named {repeated[0]!r}. Rename one.")
    return names, body


def _without_blanks(table: pd.DataFrame) -> pd.DataFrame:
    filled = table.to_numpy() != ""
    return table.loc[filled.any(axis=1), filled.any(axis=0)]


def _without_title(table: pd.DataFrame, target: str | int, transpose: bool) -> pd.DataFrame:
    """Drop the rows above the header; or, with no header, lone words above the numbers."""
    width = np.median((table.to_numpy()[-50:] != "").sum(axis=1))
    rows = [[cell for cell in row if cell] for row in table.to_numpy()[:50]]
    after_gap = set(np.flatnonzero(np.diff(table.index) > 1) + 1)
    headers: list[int] = []
    for at, row in enumerate(rows):
        numbers = sum(map(is_number, row))
        is_title = not is_number(row[0]) and at + 1 in after_gap and 2 * numbers <= len(row)
        if numbers and (len(row) >= width or numbers == len(row)) and (headers or not is_title):
            break  # this could be data, and data is never dropped
        # A point has at most one word, its label, so a row with more is not data.
        if not numbers and len(row) >= width - 1 and sum(map(_is_word, row)) > 1:
            headers.append(at)
    # Of several rows of words, the header names the target, or is full and stands with the data.
    named = [at for at in headers if _names_target(rows[at], target)]
    full = [at for at in headers if len(rows[at]) >= width]
    apart = [at for at in full if at in after_gap]
    if headers and not transpose:
        return table.iloc[(named or apart or full or headers[-1:])[0] :]
    start = 0
    while start < len(rows) - 1 and len(rows[start]) == 1 < width:
        if not _is_word(rows[start][0]):
            break
        start += 1
    return table.iloc[start:]


def _is_word(cell: str) -> bool:
    return cell.casefold() not in MISSING and not is_number(cell)


def _names_target(row: list[str], target: str | int) -> bool:
    return isinstance(target, str) and target.strip().casefold() in map(str.casefold, row)


def _starts_with_names(table: pd.DataFrame, target: str | int, point: str) -> bool:
    first, below = table.iloc[0].tolist(), table.to_numpy()[1:50]
    words = [_is_word(cell) for cell in first]
    numeric = [2 * sum(map(is_number, column)) > len(column) for column in below.T]
    word_over_numbers = np.logical_and(words, numeric).any()
    is_wordy = sum(words) > 1 or word_over_numbers
    if _names_target(first, target) or is_wordy and not any(map(is_number, first)):
        return True
    numbered = [cell for cell in first if cell] == [str(k) for k in range(sum(map(bool, first)))]
    fractions = len(below) and not any(cell.isdigit() for cell in below[0])
    if word_over_numbers or numbered and (fractions or len(first) > 2):
        raise ValueError(
            f"{point.title()} {table.index[0]} ({', '.join(first[:8])}) could be names or data. "
            "Pass header=True or header=False. If it is a title, remove it."
        )
    return False
