"""The loop behind early stopping: step, measure, record, and say what is doubtful."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from . import checks
from .checks import Array
from .fast.cost import training_cost
from .history import History, snapshot_indices
from .optimizers import Adam, GradientDescent, RMSprop
from .problem import Problem
from .progress import with_progress
from .sweep import Sweep

Measurement: TypeAlias = tuple[Array, list[tuple[float, float]]]  # θ, and each run's two errors


@dataclass(frozen=True)
class Plan:
    """How each run is to go."""

    optimizer: Any
    steps: int
    patience: int | None
    batch_size: int | None
    measure_every: int
    snapshot_megabytes: float
    progress: bool

    def __post_init__(self) -> None:
        checks.instance("optimizer", self.optimizer, "rc.Adam(0.03)", "iterate")
        checks.whole_number("steps", self.steps)
        checks.whole_number("measure_every", self.measure_every)
        checks.real_number("snapshot_megabytes", self.snapshot_megabytes)
        if self.patience is not None:
            checks.whole_number("patience (or None, to run to the end)", self.patience)
        if self.batch_size is not None:
            checks.whole_number("batch_size", self.batch_size)


def make_runs(problem: Problem, plan: Plan, seeds: Sequence[int]) -> list[Sweep]:
    size = problem.form.size
    measurements = -(-plan.steps // plan.measure_every) + 1
    room = int(plan.snapshot_megabytes * 1e6 / (8 * size))
    stored = len(seeds) * size * max(3, min(room, measurements))
    checks.fits_in_memory(f"The snapshots of {len(seeds):,} runs (see snapshot_megabytes)", stored)
    snapshots = snapshot_indices(measurements, room)
    histories = [History(snapshots, plan.patience) for _ in seeds]

    # These optimizers treat every weight alike, so they can step a whole stack of runs at once.
    stackable = problem.formulas and type(plan.optimizer) in (GradientDescent, RMSprop, Adam)
    group = max(1, 10**6 // problem.numbers_per_model(len(problem.data.x))) if stackable else 1
    # Where a step takes microseconds, so would the bookkeeping: do it for many steps at a time.
    lump = min(64, group) if problem.metric is None and not plan.batch_size else 1
    interrupted = False
    try:
        with np.errstate(all="ignore"):  # divergence is reported once, in words
            for at in range(0, len(seeds), group):
                measured = _descend(problem, plan, seeds[at : at + group])
                _record(measured, histories[at : at + group], max(1, lump // plan.measure_every))
    except KeyboardInterrupt:
        if not histories[0].errors:
            raise
        interrupted = True
    return [_sweep(problem, plan, past, interrupted) for past in histories if past.errors]


def _descend(problem: Problem, plan: Plan, seeds: Sequence[int]) -> Iterator[Measurement]:
    """Take the steps. One run is a vector θ; several are a stack of them, one per row."""

    def stack(arrays: list[Array]) -> Array:
        return arrays[0] if len(seeds) == 1 else np.array(arrays)

    cost = training_cost(problem)
    start = stack([problem.start(seed) for seed in seeds])
    batches = [_batches(len(cost.x), plan.batch_size or len(cost.x), seed) for seed in seeds]
    errors = cost.errors(start)
    if not np.isfinite(errors).all():
        raise ValueError("The error is not finite before any step. Check loss, metric and y.")
    yield start, errors

    iterates = plan.optimizer.iterate(cost, start)
    for step in with_progress(range(1, plan.steps + 1), plan.steps, " steps", plan.progress):
        if plan.batch_size:
            cost.use_rows(stack([next(batch) for batch in batches]))
        theta = next(iterates, None)
        if theta is None or getattr(theta, "shape", None) != start.shape:
            raise ValueError(f"optimizer.iterate must keep yielding arrays of shape {start.shape}.")
        if step % plan.measure_every == 0 or step == plan.steps:
            yield theta, cost.errors(theta)


def _record(measured: Iterator[Measurement], histories: list[History], lump: int) -> None:
    while not all(past.finished for past in histories) and (new := list(islice(measured, lump))):
        thetas = np.array([theta for theta, _ in new]).reshape(len(new), len(histories), -1)
        for run, history in enumerate(histories):
            if not history.finished:
                history.record(thetas[:, run], [errors[run] for _, errors in new])


def _batches(rows: int, size: int, seed: int) -> Iterator[Array]:
    rng = np.random.RandomState([seed, 1])  # not the stream that drew the starting weights
    while True:
        yield from np.split(rng.permutation(rows), range(size, rows, size))


def _sweep(problem: Problem, plan: Plan, history: History, interrupted: bool) -> Sweep:
    train, validation = np.array(history.errors).T.copy()
    steps = np.minimum(np.arange(len(train)) * plan.measure_every, plan.steps)
    thetas = {index: theta for index, theta in history.thetas.items() if index < len(steps)}
    method = f"Early stopping with {plan.optimizer!r}"
    run = Sweep(problem, method, "step", steps, (train, validation), thetas)
    step_size = getattr(plan.optimizer, "step_size", None)
    run._step_size = step_size or 1.0
    steplength = "steplength" if step_size is None else f"steplength (step_size={step_size:g})"
    if interrupted:
        run._doubt(f"Interrupted at step {steps[-1]} of {plan.steps}. This is the run so far.")
    if not np.isfinite(train[-1] + validation[-1]) or train[-1] > 1000 * train[0] > 0:
        run._doubt(f"The run diverged by step {steps[-1]}. Use a smaller {steplength}.")
    elif interrupted:
        pass
    elif run.best_index == 0:
        run._doubt(
            "The validation error is lowest at the start. The first step may have jumped over "
            f"the best model: use a smaller {steplength}. Or there may be nothing to learn."
        )
    elif run.best_index == len(run) - 1:
        run._doubt(
            "The validation error is lowest at the last step, so it may still be falling. "
            "Extend the run with more steps. If it never rises, the model may not overfit."
        )
    return run
