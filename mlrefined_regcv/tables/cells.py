"""From a file to a grid of text cells."""

import io
import os
import re
from contextlib import nullcontext
from statistics import median
from typing import BinaryIO

import pandas as pd

from ..engine import checks

SIZE_LIMIT = 20_000_000  # bytes
NUMBER = re.compile(r"[-+−]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?", "-"}


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None


def read_cells(path: str | os.PathLike[str] | BinaryIO, encoding: str) -> tuple[pd.DataFrame, str]:
    """The cells without their spaces, indexed by row and column from 1; and the separator."""
    with open(path, "rb") if isinstance(path, str | os.PathLike) else nullcontext(path) as file:
        raw = file.read(SIZE_LIMIT + 1)
    if not isinstance(raw, bytes):
        raise TypeError('path is a file opened as text. Give its name, or open it with "rb".')
    if len(raw) > SIZE_LIMIT:
        raise ValueError(f"The file is over the limit of {SIZE_LIMIT / 1e6:g} MB. Use fewer rows.")
    advice = 'Save it as CSV UTF-8, or name its encoding, such as encoding="cp1252" or "utf-16".'
    try:
        text = raw.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"The file is not {encoding} text ({error}). {advice}") from None
    if "\0" in text:  # pandas would end a cell there
        raise ValueError(f"The file is not {encoding} text: it holds zero bytes. {advice}")

    lines = re.split(r"\r\n?|\n", text)
    filled = [line for line in lines if line.strip(',;|" \t')]
    if not filled:
        raise ValueError("The file is empty.")
    separator = _separator(filled[-50:])
    width = 1 + max(line.count(separator) for line in lines)
    checks.fits_in_memory(f"{len(lines):,} rows of {width:,} cells", 8 * len(lines) * width)
    try:
        cells = pd.read_csv(
            io.StringIO("\n".join(lines)), sep=separator, header=None, names=range(1, width + 1),
            index_col=False, dtype=object, na_filter=False, skip_blank_lines=False,
            skipinitialspace=True,
        )  # fmt: skip
    except pd.errors.ParserError as error:
        raise ValueError(f"The file has a quotation mark out of place ({error}).") from None
    cells.index += 1
    return cells.map(str.strip), separator


def _separator(lines: list[str]) -> str:
    """The one that splits the lines into the largest share of numbers."""
    shares: dict[str, float] = {}
    for separator in "\t;,| ":
        rows = [[cell.strip('" \t') for cell in line.split(separator)] for line in lines]
        if median(map(len, rows)) > 1 and not (separator == " " and shares):
            cells = [cell for row in rows for cell in row if cell]
            shares[separator] = sum(map(is_number, cells)) / len(cells)
    if not shares:
        raise ValueError(
            "The file has only one column. It needs inputs and a target, separated by commas, "
            "semicolons or tabs."
        )
    return max(shares, key=shares.__getitem__)
