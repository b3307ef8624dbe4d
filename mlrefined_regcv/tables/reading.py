"""From a file to named columns, with the standard library and numpy alone."""

import re
from collections.abc import Iterable
from typing import NoReturn, TypeAlias

import numpy as np

from ..engine import checks
from ..protocols import Array
from . import numerals, spelling, text
from .cells import Source, read_cells
from .header import split_header
from .summaries import without_summaries
from .table import Column

Columns: TypeAlias = Iterable[str | int] | str | int | None
# In cells that each follow a space: a character that no plain number has, or a code such as 007.
NOT_PLAIN = re.compile(r"[^-+0-9.eE ]| 0[0-9]{2}")


class File:
    """A file's names, and the cells below them with one row per point. See `load_csv`."""

    def __init__(
        self, path: Source, target: str | int, header: bool | None, transpose: bool, encoding: str
    ) -> None:
        checks.flags(header=header, transpose=transpose)
        cells, self.separator = read_cells(path, encoding)
        names, self.body = split_header(cells, header, target, transpose)
        self.transposed = transpose
        self.usual_mark = "," if self.separator == ";" else "."
        self.unnamed = {at for at, name in enumerate(names) if not name}
        variable = "row" if transpose else "column"
        self.names = [name or f"{variable} {at + 1}" for at, name in enumerate(names)]

    def read(
        self,
        target: str | int,
        drop: Columns = None,
        words: Columns = None,
        gaps: Iterable[str | float] | None = None,
        decimal: str | None = None,
    ) -> tuple[dict[str, Column], Column]:
        """Return the inputs by name, and the target. A gap among words is None."""
        target_column = _position("target", target, self.names)
        dropped = self._positions("drop", drop)
        inputs = [at for at in range(len(self.names)) if at != target_column and at not in dropped]
        if target_column in dropped or not inputs:
            raise ValueError("drop must leave the target, and at least one input.")
        if decimal not in (None, ".", ","):
            raise ValueError(f'decimal must be "." or ",", but is {decimal!r}.')
        if isinstance(gaps, str | float | int):
            gaps = [gaps]
        self.gaps: set[str] | None = None
        if gaps is not None:
            self.gaps = {""} | {str(gap).strip() for gap in gaps}
        self.word_columns = self._positions("words", words)
        self.decimal = decimal
        self.respelt: dict[str, dict[str, str]] = {}

        point = "column" if self.transposed else "row"
        self.body = without_summaries(
            self.body, self.word_columns, decimal or self.usual_mark, point
        )
        used = sorted({*inputs, target_column} - self.word_columns)
        self._check_layout(used)
        self.shown_marks = self._shown_marks(used)
        x = {self.names[at]: self._input(at) for at in inputs}
        y = self._target(target_column)
        checks.warn(*spelling.about_respellings(self.respelt))
        return x, y

    def _positions(self, argument: str, columns: Columns) -> set[int]:
        """Return the positions of the columns that were given as this argument of `load_csv`."""
        if columns is None:
            return set()
        if isinstance(columns, str | int):
            columns = [columns]
        return {_position(argument, column, self.names) for column in columns}

    def _check_layout(self, columns: list[int]) -> None:
        """Refuse cells that may be in the wrong column."""
        if self.separator == " " and (self.body.text == "").any():
            row, column = np.argwhere(self.body.text == "")[0]
            why = "and among spaces there is no telling which value is missing. Write NA for it."
            self._refuse(row, column, why)
        for column in sorted(self.unnamed.intersection(columns)):
            if column > 0 or text.kind_of(self._cells(column)) == "numbers":
                row = int((self.body.text[:, column] != "").argmax())
                why = f"but the header has no name for it. Add one, or pass drop=[{column}]."
                self._refuse(row, column, why)

    def _shown_marks(self, columns: list[int]) -> set[str]:
        """Return the decimal marks of those columns that can be read with only one."""
        joined = " ".join(self.body.text[:, columns].flat)
        if self.usual_mark == "." and not re.search(r",\d", joined) and "€" not in joined:
            return set()  # no cell can be in doubt
        shown = set()
        for column in columns:
            marks = numerals.decimal_marks(set(self._cells(column)) - {""})
            if len(marks) == 1:
                shown.add(marks[0])
        return shown

    def _cells(self, column: int) -> list[str]:
        """Return a column's cells, with every gap made empty."""
        cells = self.body.text[:, column].tolist()
        gaps = text.gaps_in(set(cells)) if self.gaps is None else self.gaps
        if not gaps:
            return cells
        return ["" if cell in gaps else cell for cell in cells]

    def _input(self, column: int) -> Column:
        """Return an input's column, as numbers, booleans or words."""
        if (plain := self._plain_numbers(column)) is not None:
            return Column(self.names[column], plain)
        cells = self._cells(column)
        kind = "words" if column in self.word_columns else text.kind_of(cells)
        if kind in ("words", "dates"):
            return self._words(cells, column)
        values = self._numbers(cells, column)
        is_boolean = kind == "booleans" and np.isfinite(values).all()
        return Column(self.names[column], values.astype(bool) if is_boolean else values)

    def _plain_numbers(self, column: int) -> Array | None:
        """Return the numbers of a column that `float` reads rightly, or else None.

        Most columns are of this kind, and `float` is many times quicker than `numerals.values`.
        """
        if column in self.word_columns or self.gaps:
            return None
        cells = self.body.text[:, column].tolist()
        joined = " ".join(["", *cells])
        has_decimal_commas = "," in (self.decimal, self.usual_mark, *self.shown_marks)
        if ("." in joined and has_decimal_commas) or NOT_PLAIN.search(joined):
            return None
        try:
            values = np.array(list(map(float, cells)))
        except ValueError:
            return None
        return values if np.isfinite(values).all() else None

    def _target(self, column: int) -> Column:
        """Return the target as whole numbers, other numbers, or labels. 007 is a label."""
        cells = self._cells(column)
        if column in self.word_columns or text.kind_of(cells) != "numbers":
            self._check_labels(cells, column)
            return self._words(cells, column)
        is_whole = all(re.fullmatch(r"[-+]?[0-9]{1,18}", cell) for cell in set(cells) if cell)
        if is_whole and any(re.match(r"0[0-9]", cell) for cell in cells):
            return self._words(cells, column)
        values = self._numbers(cells, column)
        if is_whole and np.isfinite(values).all():
            values = np.array(list(map(int, cells)), dtype=np.int64)
        return Column(self.names[column], values)

    def _check_labels(self, cells: list[str], column: int) -> None:
        """Refuse a stray number, and a mark that could be a class as well as a gap."""
        labels = set(cells) - {""}
        numeric = list(map(numerals.is_number, cells))
        is_mixed = sum(numeric) in (1, 2) and not all(map(numerals.is_number, labels))
        if is_mixed and column not in self.word_columns:
            why = f"a number among word labels. Use one kind or the other. {self._advice(column)}"
            self._refuse(numeric.index(True), column, why)
        if self.gaps is not None:
            return
        marks = set(self.body.text[:, column]) - {""}
        for mark in sorted(filter(text.is_missing, marks)):
            could_be_word = mark.casefold() in ("na", "null", "-")
            is_in_other_columns = (np.delete(self.body.text, column, axis=1) == mark).any()
            if mark in labels or len(labels) < 2 or (could_be_word and not is_in_other_columns):
                raise ValueError(
                    f"{mark!r} in {self.names[column]!r} could be a class or a gap. For a class, "
                    f'pass gaps=[""]. For a gap, pass gaps=["", "{mark}"].'
                )

    def _words(self, cells: list[str], column: int) -> Column:
        """Return a column of words, in one spelling each.

        It is marked as a category wherever `split` would otherwise read it in another way.
        """
        name = self.names[column]
        changes = {} if column in self.word_columns else spelling.respellings(filter(None, cells))
        self.respelt[name] = changes
        words = np.array([changes.get(cell, cell) or None for cell in cells], dtype=object)
        is_category = column in self.word_columns or text.gaps_in(set(cells)) - {""}
        return Column(name, words, "category" if is_category else None)

    def _numbers(self, cells: list[str], column: int) -> Array:
        """Return a column's numbers, with NaN for a gap."""
        try:
            digits = text.as_digits(cells)
            values = numerals.values(digits, self.decimal, self.usual_mark, self.shown_marks)
        except numerals.BadCell as bad:
            row = cells.index(bad.cell)
            why = bad.why
            if text.is_missing(bad.cell):
                why = "which is neither a number nor in gaps=."
            elif row == 0 and not any(map(numerals.is_number, self.body.text[0])):
                why += " The header must be one row, with any title set apart by an empty row."
            self._refuse(row, column, f"{why} {self._advice(column)}")
        for gap in filter(numerals.is_number, self.gaps or ()):  # −200 is −200.0 too
            mark = numerals.decimal_marks([gap])[0]
            values[values == numerals.value(gap, mark)] = np.nan
        return values

    def _advice(self, column: int) -> str:
        return f"If the column holds categories, pass words=[{self.names[column]!r}]."

    def _refuse(self, row: int, column: int, why: str) -> NoReturn:
        """Raise a ValueError that names the cell, by its place in the file."""
        if self.transposed:
            place = f"row {self.body.columns[column]}, column {self.body.rows[row]}"
        else:
            place = f"row {self.body.rows[row]}, column {self.body.columns[column]}"
        if self.names[column] not in place:
            place += f" ({self.names[column]!r})"
        cell = self.body.text[row, column]
        content = checks.quoted(cell) if cell else "empty"
        raise ValueError(f"The cell in {place} is {content}, {why}") from None


def _position(argument: str, column: str | int, names: list[str]) -> int:
    """Return the position from 0 of a column that is given by its name or its position."""
    listed = text.listed(map(repr, names), most=50)
    if not isinstance(column, str):
        position = checks.whole_number(argument, column, least=-(10**9))
        if not -len(names) <= position < len(names):
            raise ValueError(
                f"{argument} is {column}, but there are {len(names)} columns: {listed}."
            )
        return position % len(names)
    wanted = column.strip()
    if wanted in names:
        return names.index(wanted)
    matches = [at for at, name in enumerate(names) if name.casefold() == wanted.casefold()]
    if len(matches) != 1:
        fault = "matches several columns" if matches else "is not a column"
        raise ValueError(f"{argument} {column!r} {fault}. The columns are {listed}.")
    return matches[0]
