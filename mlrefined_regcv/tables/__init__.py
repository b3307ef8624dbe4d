"""Reading a CSV file as people really save it."""

import os
from typing import BinaryIO

import numpy as np
import pandas as pd

from ..engine import checks
from .cells import read_cells
from .columns import Columns
from .header import split_header


def load_csv(
    path: str | os.PathLike[str] | BinaryIO,
    target: str | int = -1,
    *,
    header: bool | None = None,
    transpose: bool = False,
    encoding: str = "utf-8",
) -> tuple[pd.DataFrame, pd.Series]:
    """The inputs and the target in a CSV file of at most 20 MB, with their names.

    Inputs must be numbers. The target may be numbers or word labels. Anything else is an error
    that names the cell, counting rows and columns from 1 as a spreadsheet does.

    Args:
        path: The file, or an open binary file.
        target: The column to predict: its name in any letter case, or its position from 0.
        header: Whether the table starts with names. By default this is worked out.
        transpose: Read the textbook's layout, with one row per variable.
        encoding: How the file's text is encoded.

    >>> from io import BytesIO
    >>> x, y = rc.load_csv(BytesIO(b"Yield;rain\\n2,5;10\\n3,5;12"), target="yield")
    >>> list(x.columns), y.tolist()
    (['rain'], [2.5, 3.5])
    """
    cells, separator = read_cells(path, encoding)
    names, body = split_header(cells, header, target, transpose)
    chosen = _position(target, names)
    columns = Columns(names, body, separator, transpose)
    inputs = [k for k in range(len(names)) if k != chosen]
    x = pd.DataFrame(np.column_stack([columns.numbers(k) for k in inputs]))
    x.columns = pd.Index([names[k] for k in inputs])
    return x, pd.Series(columns.target(chosen), name=names[chosen])


def _position(target: str | int, names: list[str]) -> int:
    listed = ", ".join(map(repr, names[:50])) + ", …" * (len(names) > 50)
    if not isinstance(target, str):
        if not -len(names) <= checks.whole_number("target", target, least=-(10**9)) < len(names):
            raise ValueError(f"target is {target}, but there are {len(names)} columns: {listed}.")
        return int(target) % len(names)
    wanted = target.strip()
    if wanted in names:
        return names.index(wanted)
    matches = [k for k, name in enumerate(names) if name.casefold() == wanted.casefold()]
    if len(matches) != 1:
        fault = "matches several columns" if matches else "is not a column"
        raise ValueError(f"target {target!r} {fault}. The columns are {listed}.")
    return matches[0]
