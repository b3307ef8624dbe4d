"""The two dials: capacity and optimization."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from ..protocols import Array
from ..sweep import Sweep, describe, require_sweep
from ..views import dials
from ..views.colors import AMBER, GREY, INK, PALE, RED, WASH, YELLOW
from ..views.scales import ENDS, counts_steps, past_the_best
from . import style
from .frames import Move, moving
from .marks import BEST
from .settings import book_style
from .style import TEXT

KNOB, NOTCHES, NEAR, FAR, ARC = 0.28, 0.43, 0.54, 0.98, 1.06  # radii
SCALE, BOTTOM = 1.08, -0.5  # inches to a radius of 1, and the lowest point of the face
DOT: dict[str, Any] = {"marker": "o", "ls": "", "ms": 2.8, "mew": 0.6, "mec": INK}


def _at(place: Any, radius: Any) -> Array:
    """Return x and y for a place from 0 (fully left) to 1 (fully right)."""
    return np.array([-radius * np.cos(np.pi * place), radius * np.sin(np.pi * place)])


def _face(ax: Axes, name: str, ends: tuple[str, str], alt: str, top: float = 1.24) -> None:
    style.name(ax, ax.get_title(), alt=alt)
    ax.set(xlim=(-1.85, 1.85), ylim=(BOTTOM, top), aspect="equal")
    ax.set_axis_off()
    if cell := vars(ax).get("cell"):  # a dial has no ticks, and takes only the height that it needs
        cell = vars(ax)["cell"] = cell.expanded(1, SCALE * (top - BOTTOM) / cell.height)
        ax.set_position(cell.transformed(ax.figure.dpi_scale_trans - ax.figure.transFigure))
        ax.apply_aspect()
    ax.add_patch(Circle((0, 0), KNOB, fc=WASH, ec=INK, lw=1.2))
    ax.add_patch(Circle((0, 0), 0.82 * KNOB, fc="white", ec=PALE, lw=0.8))
    ax.text(0, -0.41, name, ha="center", va="center", fontsize=TEXT + 1, color=INK, weight="bold")
    for side, text in zip((-1, 1), ends, strict=True):
        ax.text(0.8 * side, -0.11, text, ha="center", va="top", fontsize=TEXT - 0.5, color=GREY)


def _point(ax: Axes, where: Array, place: float, color: str) -> None:
    ax.plot(*_at(where[where <= place], NOTCHES), mfc=INK, zorder=3, **DOT)
    ax.plot(*_at(place, np.array([0, KNOB + 0.04])), color=color, lw=3.2, solid_capstyle="round")


@book_style()
def capacity_dial(ax: Axes) -> None:
    """The capacity dial, turned fully right, where both methods leave it.

    >>> figure, (ax,) = rc.plots.panels(1)
    >>> rc.plots.capacity_dial(ax)
    """
    _face(ax, "capacity", ("low", "high"), "The capacity dial, turned fully right.")
    _point(ax, np.linspace(0, 1, 21), 1, INK)
    ax.text(0, 0.6, "stays fully right", ha="center", fontsize=TEXT, color=GREY)


@book_style()
def knob(ax: Axes, name: str, ends: tuple[str, str], notches: int) -> Move:
    """A plain dial, with words for its two `ends`. The move turns it to a setting, from 0.

    >>> figure, (ax,) = rc.plots.panels(1)
    >>> move = rc.plots.knob(ax, "capacity", ("low", "high"), 10)
    """
    where = np.linspace(0, 1, notches)
    alt = f"The {name} dial, with {notches} settings from {ends[0]} to {ends[1]}."
    _face(ax, name, ends, alt, top=0.55)
    ax.plot(*_at(where, NOTCHES), mfc="white", **DOT)
    return moving(ax, lambda setting: _point(ax, where, where[setting], RED), -1)


@book_style()
def dial(ax: Axes, sweep: Sweep, like: Sweep | None = None, *, own_arcs: bool = False) -> Move:
    """The optimization dial: a setting per model, with a spoke as long as its validation error.

    At most 33 settings are drawn. Spokes are on a log scale, and one that runs off it ends in a
    triangle. The arcs mark the same ranges as `errors`. With `like`, the scales and the arcs are
    those of that finer sweep, which shows what a coarse one skips. A run's models then stand where
    the finer run had the same training error. With `own_arcs` too, the arcs judge this sweep's own
    models, and leave out a long stretch that it jumps over.

    >>> data = rc.split(*rc.noisy_sinusoid())
    >>> path = rc.regularization_path(rc.Polynomial(9), data, [9, 0.01, 0])
    >>> figure, (ax,) = rc.plots.panels(1)
    >>> move = rc.plots.dial(ax, path)
    """
    require_sweep(sweep)
    where, reach, shown, good = dials.dial(sweep, like, own_arcs)
    best = sweep.best_index
    alt = f"The optimization dial. Its best setting has {describe(sweep, best)}."
    is_placed_by_error = like is not None and counts_steps(sweep)
    ends = ("high cost", "low cost") if is_placed_by_error else ENDS[sweep.method]
    _face(ax, "optimization", ends, alt)
    jumped_from = where[where < good[0]].max(initial=0)
    under = min(good[0], jumped_from + 0.2) if own_arcs else good[0]
    beyond = past_the_best(sweep if own_arcs or like is None else like)
    _arcs(ax, under, good[0], good[1], beyond)

    radius, inside = NEAR + (FAR - NEAR) * np.clip(reach, -0.1, 1), reach[shown] <= 1
    radii = np.column_stack([0 * shown + NOTCHES + 0.03, radius[shown], np.nan * shown])
    ax.plot(*_at(np.repeat(where[shown], 3), radii.ravel()), color=GREY, lw=0.7, ls=(0, (1, 1.6)))
    ax.plot(*_at(where[shown], NOTCHES), mfc="white", **DOT)
    for chosen, marker in (shown[inside], "o"), (shown[~inside], "^"):
        ax.plot(*_at(where[chosen], radius[chosen]), marker, mfc=YELLOW, mec=AMBER, ms=4.5, mew=0.8)
    ax.plot(*_at(where[best], radius[best]), **BEST)

    def draw(index: int) -> None:
        _point(ax, where[shown], where[index], RED)
        ax.plot(
            *_at(where[index], radius[index]), "o", mfc="none", mec=RED, ms=11, mew=1.3, zorder=5
        )

    return moving(ax, draw, best)


def _arcs(ax: Axes, under: float, first: float, last: float, beyond: str) -> None:
    """Underfitting ends at `under`. `beyond` follows the good range, from `first` to `last`."""
    for start, end, color in (
        (0, under, PALE),
        (last, 1, PALE),
        (first - 0.004, last + 0.004, YELLOW),
    ):
        arc = _at(np.linspace(start, end, 40), ARC)
        ax.plot(*arc, color=color, lw=4, solid_capstyle="butt")
    for place, room, text in (
        (under / 2, under, "underfitting"),
        ((1 + last) / 2, 1 - last, beyond),
    ):
        if room > 0.05:
            x, y = _at(place, ARC + 0.09)
            side = "right" if place < 0.5 else "left"
            ax.text(x, y, text, ha=side, va="center", fontsize=TEXT - 0.5, color=GREY)
