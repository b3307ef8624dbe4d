"""The optimization dial."""

from typing import NamedTuple

import numpy as np

from ..protocols import Array
from ..sweep import Sweep
from .scales import counts_steps, good_range, notches, places, places_of, positions


class Dial(NamedTuple):
    places: Array  # of every model, from 0 (fully left) to 1 (fully right)
    reach: Array  # of every model's spoke. Above 1 it is off the scale
    notches: Array  # the indices that are drawn
    good: Array  # the places where the good range starts and ends


def dial(sweep: Sweep, like: Sweep | None = None, own_arcs: bool = False) -> Dial:
    """Return where the dial's marks go.

    With `like`, the scales are that finer sweep's. So is the good range, unless `own_arcs`.
    """
    scale = sweep if like is None else like
    if scale.method != sweep.method:
        raise ValueError("like must be made by the same method as sweep: two runs, or two paths.")
    judged = sweep if own_arcs else scale
    place_of = _places(sweep, scale)
    return Dial(
        place_of,
        _reach(sweep.validation_error, scale.validation_error),
        notches(sweep, 33, None if like is None else place_of),
        _places(judged, scale)[list(good_range(judged))],
    )


def _places(sweep: Sweep, scale: Sweep) -> Array:
    """Return each model's place from 0 to 1, on the dial of the sweep `scale`.

    One run is matched to another by the lowest training error so far. Steps × learning rate would
    not do: one long step goes further than many short ones.
    """
    if sweep is scale or not counts_steps(sweep):
        return places_of(positions(sweep), scale)
    reached = np.fmin.accumulate(sweep.train_error)
    marks, first = np.unique(np.fmin.accumulate(scale.train_error), return_index=True)
    return np.interp(reached, marks, places(scale)[first])


def _reach(errors: Array, scale: Array) -> Array:
    """Return errors from 0 (the lowest in `scale`) to 1 (its highest, or 5 times its first)."""
    scale = scale[np.isfinite(scale)]
    if scale.min() > 0:
        ends = np.log([scale.min(), min(scale.max(), 5 * scale[0])])
        errors = np.log(np.maximum(errors, 1e-300))
    else:
        ends = np.array([scale.min(), scale.max()])
    return (errors - ends[0]) / (ends[1] - ends[0] or 1)
