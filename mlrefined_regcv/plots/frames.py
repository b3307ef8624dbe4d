"""Moves, and where a sweep's models stand from left to right."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ..checks import Array
from ..sweep import Sweep
from .style import decade_ticks

Move: TypeAlias = Callable[[Any], Iterable[Artist]]

GOOD = 1.25  # the good range: neighbours of the best model, up to this many times its error


def moving(ax: Axes, draw: Callable[[Any], object], start: Any) -> Move:
    """Make a move out of ordinary drawing code, and show it at `start`.

    The move erases what `draw(value)` last put on `ax`, and calls it again. The axis limits are
    those of the first drawing, and then stay put.

    >>> figure, (ax,) = rc.plots.panels(1)
    >>> move = rc.plots.moving(ax, lambda slope: ax.plot([0, 1], [0, slope], "r"), start=1)
    >>> len(move(0.5)), len(ax.lines)
    (1, 1)
    """
    drawn: list[Artist] = []

    def move(value: Any) -> list[Artist]:
        while drawn:
            drawn.pop().remove()
        before = set(ax.get_children())
        draw(value)
        drawn.extend(artist for artist in ax.get_children() if artist not in before)
        return list(drawn)

    move(start)
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    return move


def require_sweep(sweep: Any) -> None:
    if not isinstance(sweep, Sweep):
        raise TypeError(
            "sweep must come from rc.regularization_path or rc.early_stopping, "
            f"but is a {type(sweep).__name__}."
        )


def _is_even(sweep: Sweep) -> bool:
    """Whether a linear axis suits the settings. Otherwise they get a log axis."""
    gaps = np.diff(sweep.settings)
    if sweep.setting_name == "step":
        return bool(sweep.settings[-1] <= 20)
    return len(gaps) < 2 or bool(np.allclose(gaps, gaps[0], rtol=1e-6, atol=0))


def _least_positive(sweep: Sweep) -> float:
    return float(sweep.settings[sweep.settings > 0].min())


def places(sweep: Sweep, like: Sweep | None = None) -> Array:
    """Each model's place from 0 (left) to 1 (right), on the scale of `like` or its own.

    Runs with different steplengths are compared by steps × steplength.
    """
    like = sweep if like is None else like
    settings = np.append(
        sweep.settings * sweep._step_size / like._step_size, like.settings[[0, -1]]
    )
    if not _is_even(like):
        settings = np.log(np.maximum(settings, _least_positive(like) / 2))
    span = settings[-1] - settings[-2]
    return (
        np.clip((settings[:-2] - settings[-2]) / span, 0, 1) if span else np.full(len(sweep), 0.5)
    )


def notches(sweep: Sweep, most: int = 100, like: Sweep | None = None) -> Array:
    """Up to `most` indices, spread from left to right, with the first, the best and the last."""
    finite = np.isfinite(sweep.train_error + sweep.validation_error)
    kept = sweep.kept[finite[sweep.kept] | (sweep.kept == sweep.best_index)]
    if len(kept) <= most and like is None:
        return kept
    where = places(sweep, like)
    chosen = {kept[0], sweep.best_index, kept[-1]}
    for target in np.linspace(0, 1, most)[1:-1]:
        nearest = kept[np.abs(where[kept] - target).argmin()]
        if np.abs(where[list(chosen)] - where[nearest]).min() > 0.6 / most and len(chosen) < most:
            chosen.add(nearest)
    return np.array(sorted(chosen))


def good_range(sweep: Sweep) -> tuple[int, int]:
    """The first and last index of the unbroken stretch of good models around the best."""
    error, best = sweep.validation_error, sweep.best_index
    bad = np.flatnonzero(~(error <= error[best] + (GOOD - 1) * abs(error[best])))
    return bad[bad < best].max(initial=-1) + 1, bad[bad > best].min(initial=len(sweep)) - 1


def setting_axis(ax: Axes, sweep: Sweep) -> str:
    """Put simple models on the left and complex ones on the right. Returns the axis's label."""
    first, last = sweep.settings[[0, -1]]
    if _is_even(sweep):
        margin = 0.02 * (last - first) or -0.5
        ax.set_xlim(first - margin, last + margin)
        ax.locator_params(axis="x", nbins=5, integer=sweep.setting_name == "step")
    else:
        low, high, zero = _least_positive(sweep), max(first, last), 0 in (first, last)
        decades = np.log10(high / low)
        if zero:
            ax.set_xscale("symlog", linthresh=low, linscale=max(0.3, decades / 10))
        else:
            ax.set_xscale("log")
        decade_ticks(ax.xaxis, low, high, zero)
        ends = (-0.2 * low if zero else low / 10 ** (decades / 50), high * 10 ** (decades / 50))
        ax.set_xlim(ends if last > first else ends[::-1])
    return "step" if sweep.setting_name == "step" else "λ, from large to small"
