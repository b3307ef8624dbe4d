"""How data points and the best model are drawn."""

from typing import Any

import numpy as np

from ..checks import Array
from ..data import Split
from .style import AMBER, BLUE, LIGHT_BLUE, YELLOW

_POINT = {"ls": "", "mew": 0.7, "zorder": 3}
TRAINING: dict[str, Any] = _POINT | {"marker": "o", "mfc": LIGHT_BLUE, "mec": BLUE}
VALIDATION: dict[str, Any] = _POINT | {"marker": "s", "mfc": YELLOW, "mec": AMBER}
BEST: dict[str, Any] = VALIDATION | {"marker": "D", "ms": 6.5, "mew": 1.2, "zorder": 4}


def sample(rows: Array, most: int = 500) -> Array:
    """At most `most` of the rows, evenly spaced. More would only hide each other."""
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)]


def input_names(data: Split) -> tuple[str, ...]:
    return data.input_names or (("x",) if data.n_inputs == 1 else ("x₁", "x₂"))
