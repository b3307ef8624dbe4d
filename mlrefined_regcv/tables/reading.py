"""From a file to named columns, with the standard library and numpy alone."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NoReturn

import numpy as np

from ..engine import checks
from ..protocols import Array
from . import text
from .cells import Source, read_cells
from .header import split_header
from .table import Column

THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2},[0-9]{3}")
PLAIN = re.compile(r"[-+0-9.eE]*")


class File:
    """The cells below the header, one row per point."""

    def __init__(
        self, path: Source, target: str | int, header: bool | None, transpose: bool, encoding: str
    ) -> None:
        cells, self.separator = read_cells(path, encoding)
        self.names, self.body = split_header(cells, header, target, transpose)
        self.transposed = transpose

    def read(self, target: str | int, drop: Iterable[str | int]) -> tuple[dict[str, Array], Column]:
        """The inputs by name, and the target."""
        chosen = _position("target", target, self.names)
        drop = [drop] if isinstance(drop, str | int) else drop
        dropped = {_position("drop", each, self.names) for each in drop}
        inputs = [k for k in range(len(self.names)) if k != chosen and k not in dropped]
        if chosen in dropped or not inputs:
            raise ValueError("drop must leave the target, and at least one input.")
        self._check_rows_and_marks(sorted([*inputs, chosen]))
        x = {self.names[k]: self._input(k) for k in inputs}
        return x, Column(self.names[chosen], self._target(chosen))

    def _input(self, column: int) -> Array:
        cells = self.body.text[:, column].tolist()
        if PLAIN.fullmatch("".join(cells)):  # most columns, and many times quicker this way
            with suppress(ValueError):
                if np.isfinite(values := np.array(list(map(float, cells)))).all():
                    return values
        kind = text.kind_of(cells)
        if kind in ("words", "dates"):
            return text.words(cells)
        values = self._numbers(column)
        return values.astype(bool) if kind == "booleans" and np.isfinite(values).all() else values

    def _target(self, column: int) -> Array:
        """Whole numbers, other numbers, or labels. Codes such as 007 are labels."""
        cells = self.body.text[:, column].tolist()
        filled = [cell for cell in cells if not text.is_missing(cell)]
        if text.kind_of(cells) != "numbers":
            if sum(numeric := list(map(text.is_number, cells))) in (1, 2):
                why = "a number among word labels. Use one kind or the other."
                self._refuse(numeric.index(True), column, why)
            if twins := text.near_twins(list(dict.fromkeys(filled))):
                checks.warn(
                    "The labels {!r} and {!r} differ only in letter case or punctuation. They are "
                    "kept as two classes. If they are one, correct the file.".format(*twins)
                )
            return text.words(cells)
        if all(re.fullmatch(r"[-+]?[0-9]{1,18}", cell) for cell in filled):
            if any(re.match(r"0[0-9]", cell) for cell in filled):
                return text.words(cells)
            if len(filled) == len(cells):
                return np.array(list(map(int, cells)), dtype=np.int64)
        return self._numbers(column)

    def _numbers(self, column: int) -> Array:
        try:
            return text.numbers(self.body.text[:, column].tolist())
        except text.BadCell as bad:
            if bad.row == 0 and not any(map(text.is_number, self.body.text[0])):
                advice = "The header must be one row, with any title set apart by an empty row."
                bad.why = f"which is not a number. {advice}"
            self._refuse(bad.row, column, bad.why)

    def _check_rows_and_marks(self, columns: Sequence[int]) -> None:
        if self.separator == " " and (short := np.argwhere(self.body.text == "")).size:
            why = "and among spaces there is no telling which value is missing. Write NA for it."
            self._refuse(short[0, 0], short[0, 1], why)
        cells = self.body.text[:, columns]
        if "," not in "".join(cells.flat):
            return
        numbers = [cell for cell in dict.fromkeys(cells.flat) if text.is_number(cell)]
        commas, points = ([cell for cell in numbers if mark in cell] for mark in ",.")
        if commas and points:
            why = f"but {points[0]!r} has a point. Use one decimal mark throughout."
        elif commas and self.separator != ";" and all(map(THOUSANDS.fullmatch, commas)):
            why = "whose comma could mark decimals or thousands. "
            why += "Remove thousands marks, and write decimals with a point."
        else:
            return
        row, at = np.argwhere(cells == commas[0])[0]
        self._refuse(row, columns[at], why)

    def _refuse(self, row: int, column: int, why: str) -> NoReturn:
        body = self.body
        numbers = body.rows[row], body.columns[column]
        place = "row {}, column {}".format(*(numbers[::-1] if self.transposed else numbers))
        name, cell = self.names[column], body.text[row, column]
        named = "" if name in place else f" ({name!r})"
        found = repr(cell) if cell else "empty"
        raise ValueError(f"The cell in {place}{named} is {found}, {why}") from None


def _position(role: str, wanted: str | int, names: list[str]) -> int:
    listed = ", ".join(map(repr, names[:50])) + ", …" * (len(names) > 50)
    if not isinstance(wanted, str):
        if not -len(names) <= checks.whole_number(role, wanted, least=-(10**9)) < len(names):
            raise ValueError(f"{role} is {wanted}, but there are {len(names)} columns: {listed}.")
        return int(wanted) % len(names)
    if wanted.strip() in names:
        return names.index(wanted.strip())
    matches = [k for k, name in enumerate(names) if name.casefold() == wanted.strip().casefold()]
    if len(matches) != 1:
        fault = "matches several columns" if matches else "is not a column"
        raise ValueError(f"{role} {wanted!r} {fault}. The columns are {listed}.")
    return matches[0]
