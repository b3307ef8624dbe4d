"""Where a sweep's models stand from left to right, and how far each axis reaches."""

from bisect import bisect
from typing import Any, NamedTuple

import numpy as np

from ..metrics import misclassification, one_minus_auc
from ..protocols import Array
from ..sweep import COMPARISON, PATH, STOPPING, Sweep

GOOD = 1.25  # the good range: neighbours of the best model, up to this many times its error
AXIS_LABELS = {STOPPING: "step", PATH: "λ, from large to small", COMPARISON: "model"}
ENDS = {
    STOPPING: ("few steps", "many steps"),
    PATH: ("large λ", "small λ"),
    COMPARISON: ("first", "last"),
}


def counts_steps(sweep: Sweep) -> bool:
    return sweep.method == STOPPING


def positions(sweep: Sweep) -> Array:
    """Return the settings as numbers along an axis. A comparison's models are numbered from 0."""
    return np.arange(len(sweep)) if sweep.method == COMPARISON else sweep.settings


def is_even(sweep: Sweep) -> bool:
    """Return whether a linear axis suits the settings. Otherwise they get a log axis."""
    gaps = np.diff(positions(sweep))
    if counts_steps(sweep):
        return bool(sweep.settings[-1] <= 20)
    return len(gaps) < 2 or bool(abs(gaps - gaps[0]).max() <= 1e-6 * abs(gaps[0]))


def least_positive(sweep: Sweep) -> float:
    """Return the smallest setting above 0."""
    return float(sweep.settings[sweep.settings > 0].min())


def places(sweep: Sweep) -> Array:
    """Return each model's place from 0 (left) to 1 (right)."""
    return places_of(positions(sweep), sweep)


def places_of(settings: Array, like: Sweep) -> Array:
    """Return the place of each setting from 0 to 1, on the axis of the sweep `like`."""
    with_ends = np.append(settings, positions(like)[[0, -1]])
    if not is_even(like):
        with_ends = np.log(np.maximum(with_ends, least_positive(like) / 2))
    first, last = with_ends[-2:]
    if first == last:
        return np.full(len(with_ends) - 2, 0.5)
    return np.clip((with_ends[:-2] - first) / (last - first), 0, 1)


def notches(sweep: Sweep, most: int = 100, place_of: Array | None = None) -> Array:
    """Return up to `most` indices, spread from left to right, with the first, best and last.

    `place_of` has each model's place, if that is not on the sweep's own axis.
    """
    finite = np.isfinite(sweep.train_error + sweep.validation_error)
    kept = sweep.kept[finite[sweep.kept] | (sweep.kept == sweep.best_index)]
    if place_of is None:
        if len(kept) <= most:
            return kept
        place_of = places(sweep)
    nearest = kept[_nearest(place_of[kept], np.linspace(0, 1, most)[1:-1])]
    chosen = {kept[0], sweep.best_index, kept[-1]}
    # The places of the chosen, in order, between two that are far outside the axis.
    taken = [-1.0, *sorted(place_of[list(chosen)].tolist()), 2.0]
    for index, place in zip(nearest.tolist(), place_of[nearest].tolist(), strict=True):
        at = bisect(taken, place)
        room = min(place - taken[at - 1], taken[at] - place)
        if len(chosen) < most and room > 0.6 / most:
            chosen.add(index)
            taken.insert(at, place)
    return np.array(sorted(chosen))


def _nearest(values: Array, targets: Array) -> Array:
    """Return, for each target, the position of the first nearest of the rising `values`."""
    after = np.searchsorted(values, targets).clip(0, len(values) - 1)
    before = np.searchsorted(values, values[np.maximum(after - 1, 0)])
    return np.where(targets - values[before] <= values[after] - targets, before, after)


def good_range(sweep: Sweep) -> tuple[int, int]:
    """Return the first and last index of the unbroken stretch of good models around the best."""
    error = sweep.validation_error
    # The one-standard-error rule keeps a simpler model than the one with the lowest error.
    best = getattr(sweep, "choices", {}).get("min", sweep.best_index)
    is_good = error <= error[best] + (GOOD - 1) * abs(error[best])
    bad = np.flatnonzero(~is_good)
    first = bad[bad < best].max(initial=-1) + 1
    last = bad[bad > best].min(initial=len(error)) - 1
    return first, last


def past_the_best(sweep: Sweep) -> str:
    """Return a word for the later models. A run overfits only if its training error falls on."""
    train = sweep.train_error
    best = sweep.best_index
    if not counts_steps(sweep) or np.median(train[best:]) <= train[best]:
        return "overfitting"
    return "unsteady" if train[-1] <= train[0] else "diverging"


def padded(values: Any, below: float, above: float) -> tuple[float, float]:
    """Return axis limits, with these fractions of the values' range to spare on each side."""
    low = float(np.min(values))
    high = float(np.max(values))
    span = high - low or abs(high) or 1.0
    return low - below * span, high + above * span


class Axis(NamedTuple):
    low: float
    high: float
    log: bool


def error_axis(train: Array, validation: Array) -> Axis:
    """Return the errors' axis, which is a log axis if they span decades.

    A vanishing or exploding error runs off the edge.
    """
    errors = np.concatenate([train, validation])
    errors = errors[np.isfinite(errors)]
    best = np.nanmin(validation)
    if best > 0 and errors.min() >= 0 and errors.max() > 10 * best:
        low = max(errors.min(), best / 100)
        high = min(errors.max(), max(best * 1e6, validation[0]))
        low, high = padded(np.log10([low, high]), 0.06, 0.16)
        return Axis(10**low, 10**high, True)
    return Axis(*padded(np.append(errors, 0), 0.02, 0.18), False)


def error_name(sweep: Sweep) -> str:
    if sweep.info.metric is one_minus_auc:
        return "1 − AUC"
    return "misclassification rate" if sweep.info.metric is misclassification else "error"
