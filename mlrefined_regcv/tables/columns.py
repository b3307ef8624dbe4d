"""From text cells to numbers and labels, with nothing guessed."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from ..engine.checks import warn
from ..protocols import Array
from .cells import MISSING, is_number

THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2},[0-9]{3}")


class Columns:
    """The cells below the header, one row per point."""

    def __init__(
        self, names: list[str], body: pd.DataFrame, separator: str, transposed: bool
    ) -> None:
        self.names, self.body, self.transposed = names, body, transposed
        self.cells = body.to_numpy()
        self.numeric = _each(is_number, self.cells)
        commas = self.numeric & _each(lambda cell: "," in cell, self.cells)
        if commas.any():
            points = self.numeric & _each(lambda cell: "." in cell, self.cells)
            if points.any():
                other = self.cells[points][0]
                self._refuse(commas, f"but {other!r} has a point. Use one decimal mark throughout.")
            if separator != ";" and all(map(THOUSANDS.fullmatch, self.cells[commas])):
                advice = "Remove thousands marks, and write decimals with a point."
                self._refuse(commas, f"whose comma could mark decimals or thousands. {advice}")

    def numbers(self, column: int) -> Array:
        self._require_filled(column)
        advice = "Write a plain number, with no unit or thousands mark."
        if not self.numeric[:, column].any():
            advice = f"Remove that variable, or predict it with target={self.names[column]!r}."
        elif not self.numeric[0].any():
            advice = "The header must be one row, with any title set apart by an empty row."
        self._refuse(~self.numeric[:, column], f"which is not a number. {advice}", column)
        cells = self.cells[:, column]
        values = np.array([float(cell.replace(",", ".").replace("−", "-")) for cell in cells])
        self._refuse(np.isinf(values), "which is too large a number.", column)
        return values

    def target(self, column: int) -> Array:
        """Whole numbers, other numbers, or labels. Codes such as 007 are labels."""
        self._require_filled(column)
        cells, numeric = self.cells[:, column], self.numeric[:, column]
        if 2 * numeric.sum() < len(cells):
            self._refuse(numeric, "a number among word labels. Use one kind or the other.", column)
            spellings: dict[str, str] = {}
            for label in dict.fromkeys(cells):
                if (other := spellings.setdefault(label.casefold(), label)) != label:
                    warn(
                        f"The labels {other!r} and {label!r} differ only in letter case. "
                        "They are kept as two classes. If they are one, correct the file."
                    )
                    break
            return cells
        if all(re.fullmatch(r"[-+]?[0-9]{1,18}", cell) for cell in cells):
            is_code = any(re.match(r"0[0-9]", cell) for cell in cells)
            return cells if is_code else cells.astype(np.int64)
        return self.numbers(column)

    def _require_filled(self, column: int) -> None:
        missing = _each(lambda cell: cell.casefold() in MISSING, self.cells[:, column])
        self._refuse(missing, "a missing value. Fill it in, or remove that point.", column)

    def _refuse(self, bad: Array, why: str, column: int | None = None) -> None:
        """Raise an error about the first bad cell, if there is one."""
        if not bad.any():
            return
        row, column = np.argwhere(bad)[0] if column is None else (bad.argmax(), column)
        numbers = self.body.index[row], self.body.columns[column]
        place = "row {}, column {}".format(*(numbers[::-1] if self.transposed else numbers))
        name, cell = self.names[column], self.cells[row, column]
        named = "" if name in place else f" ({name!r})"
        raise ValueError(f"The cell in {place}{named} is {repr(cell) if cell else 'empty'}, {why}")


def _each(test: Callable[[str], bool], cells: Array) -> Array:
    return np.fromiter(map(test, cells.flat), bool).reshape(cells.shape)
