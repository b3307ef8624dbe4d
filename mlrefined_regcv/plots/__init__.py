"""Panels for any `Sweep`, each drawn on the matplotlib Axes that it is given.

A panel that shows one of the models opens on the best, and returns a *move*: call it with an
index to show another model, or hand it to a `Slider`.
"""

from .costs import cost, penalized_cost
from .curves import errors, weight_bars, weight_paths
from .dials import capacity_dial, dial
from .fits import fit
from .frames import moving
from .plane import pull
from .runs import two_runs
from .style import AMBER, BLUE, GREEN, GREY, RED, legend, panels

__all__ = [
    "AMBER", "BLUE", "GREEN", "GREY", "RED", "capacity_dial", "cost", "dial", "errors", "fit",
    "legend", "moving", "panels", "penalized_cost", "pull", "two_runs",
    "weight_bars", "weight_paths",
]  # fmt: skip
