"""Early stopping: each notch of the dial is one step of an optimizer."""

from typing import Any

from . import checks
from .data import Split
from .descent import Plan, make_runs
from .losses import LeastSquares
from .optimizers import Adam
from .problem import Loss, Problem
from .sweep import Sweep

DEFAULT_OPTIMIZER, DEFAULT_LOSS = Adam(0.03), LeastSquares()


def early_stopping(
    model: Any,
    data: Split,
    *,
    optimizer: Any = DEFAULT_OPTIMIZER,
    steps: int = 1000,
    patience: int | None = None,
    batch_size: int | None = None,
    measure_every: int = 1,
    snapshot_megabytes: float = 20,
    loss: Loss = DEFAULT_LOSS,
    metric: Loss | None = None,
    standardize: bool = True,
    seed: int = 0,
    progress: bool = True,
) -> Sweep:
    """Descend the training cost from small weights, and measure both errors on the way.

    Interrupting the run returns what it has so far, with a warning.

    Args:
        model: A model with more capacity than the data needs.
        data: Made by `split`.
        optimizer: Takes the steps.
        steps: How many steps to take at most.
        patience: Stop after this many measurements in a row with no new lowest validation
            error. None runs to the end.
        batch_size: Training rows per step, shuffled anew each epoch. None uses them all.
        measure_every: Steps from one measurement to the next. The last step is always measured.
        snapshot_megabytes: Room for stored weights. Past it they are thinned, but the first, best
            and last are always kept, and so is every error.
        loss: What training minimizes.
        metric: `metric(y_true, y_predicted)`, lower being better, to use as the error in place
            of the loss.
        standardize: Scale the inputs by the training rows' mean and standard deviation.
        seed: Fixes the starting weights and the mini-batches.
        progress: Show a bar once the work has taken two seconds.

    >>> data = rc.split(*rc.noisy_sinusoid())
    >>> run = rc.early_stopping(rc.Network((30,)), data, steps=5000, patience=100)
    >>> int(run.settings[-1] - run.best_setting)
    100
    """
    plan = Plan(optimizer, steps, patience, batch_size, measure_every, snapshot_megabytes, progress)
    return make_runs(Problem(model, data, loss, metric, standardize), plan, [seed])[0]


def restarts(
    model: Any,
    data: Split,
    count: int,
    *,
    optimizer: Any = DEFAULT_OPTIMIZER,
    steps: int = 1000,
    patience: int | None = None,
    batch_size: int | None = None,
    measure_every: int = 1,
    snapshot_megabytes: float = 20,
    loss: Loss = DEFAULT_LOSS,
    metric: Loss | None = None,
    standardize: bool = True,
    seed: int = 0,
    progress: bool = True,
) -> list[Sweep]:
    """`count` runs of `early_stopping`, with seeds `seed`, `seed + 1`, …, computed together.

    The keywords are those of `early_stopping`, and apply to each run. Models with fixed units
    always start from zero weights, so their runs differ only by their mini-batches.

    >>> runs = rc.restarts(rc.Network((30,)), rc.split(*rc.noisy_sinusoid()), 3, steps=500)
    >>> len({run.validation_error.min() for run in runs})
    3
    """
    plan = Plan(optimizer, steps, patience, batch_size, measure_every, snapshot_megabytes, progress)
    first = checks.whole_number("seed", seed, least=0)
    seeds = range(first, first + checks.whole_number("count", count))
    return make_runs(Problem(model, data, loss, metric, standardize), plan, seeds)
