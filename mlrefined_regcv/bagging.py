"""Restarts from other starting weights, and bagging: one prediction from their best models."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from .data import Split
from .engine import checks
from .engine.history import History
from .engine.progress import until_interrupted
from .fitting.cost import Batch, Cost, cost_of_a_run
from .fitting.measuring import measure
from .fitting.prepare import prepare
from .fitting.problem import Problem
from .fitting.run_settings import RunSettings, checked_iterates
from .losses import DEFAULT_LOSS
from .optimizers import Adam, GradientDescent, RMSprop
from .protocols import Array, Loss, Metric, Model, Optimizer, Regularizer, Standardize
from .reporting import advice
from .reporting.sweeps import run_as_sweep
from .stopping import keep_the_best, optimizer_for
from .sweep import Sweep

# These never mix the rows of an array, so they can step many runs as one, with a row for each. Any
# other optimizer takes its runs one at a time.
STACKING_OPTIMIZERS = (GradientDescent, RMSprop, Adam)


def restarts(
    model: Model,
    data: Split,
    count: int,
    *,
    optimizer: Optimizer | None = None,
    steps: int = 1000,
    patience: int | None = None,
    batch_size: int | None = None,
    measure_every: int = 1,
    snapshot_megabytes: float = 20,
    regularizer: Regularizer | None = None,
    strength: float | None = None,
    loss: Loss = DEFAULT_LOSS,
    metric: Metric | None = None,
    standardize: Standardize = True,
    seed: int | None = 0,
    progress: bool = True,
) -> list[Sweep]:
    """Return `count` runs of `early_stopping`, with seeds `seed`, `seed + 1`, ….

    The keywords are those of `early_stopping`, and apply to each run. Models with fixed features
    always start from zero weights, so their runs differ only by their mini-batches. Built-in parts
    are computed together, which is several times as quick.

    >>> runs = rc.restarts(rc.Network((30,)), rc.split(*rc.noisy_sinusoid()), 3, steps=500)
    >>> len({run.validation_error.min() for run in runs})
    3
    """
    settings = RunSettings(
        optimizer=optimizer,
        steps=steps,
        patience=patience,
        batch_size=batch_size,
        measure_every=measure_every,
        snapshot_megabytes=snapshot_megabytes,
        regularizer=regularizer,
        strength=strength,
        progress=progress,
    )
    first_seed = checks.seed_of(seed)
    seeds = range(first_seed, first_seed + checks.whole_number("count", count))
    problem = prepare(model, data, loss, metric, standardize, is_penalized=bool(strength))
    optimizer = optimizer_for(problem, settings)
    group_size = _runs_at_once(problem, settings)
    settings.check_memory(problem, count)

    runs: list[Sweep] = []
    with until_interrupted(runs):
        for start in range(0, count, group_size):
            group = seeds[start : start + group_size]
            if len(group) == 1:
                histories = [keep_the_best(problem, settings, group[0])]
            else:
                histories = _run_together(problem, settings, group)
            begun = [history for history in histories if len(history)]
            runs += [run_as_sweep(history, problem, settings, optimizer) for history in begun]
            if any(run.info.interrupted for run in runs[-len(group) :]):
                break
    runs[-1].doubts += tuple(advice.about_interrupt(len(runs), count, "runs"))
    for run in runs:
        checks.warn(*run.doubts)
    return runs


def _runs_at_once(problem: Problem, settings: RunSettings) -> int:
    """Return how many runs to step as one array, which is kept to about a million numbers."""
    penalty = cost_of_a_run(problem, settings.regularizer, settings.strength).penalty
    needs_autograd = not problem.is_built_in or (penalty is not None and not penalty.has_gradient)
    if needs_autograd or type(optimizer_for(problem, settings)) not in STACKING_OPTIMIZERS:
        return 1
    architecture = problem.architecture
    numbers_per_run = architecture.size + len(problem.data.x) * architecture.width
    return max(1, 10**6 // numbers_per_run)


def _run_together(problem: Problem, settings: RunSettings, seeds: Sequence[int]) -> list[History]:
    """Return what `keep_the_best` would for each seed. Here w has a row for each run."""
    histories = [settings.new_history(problem) for _ in seeds]
    cost = cost_of_a_run(problem, settings.regularizer, settings.strength)
    w = np.array([cost.start(seed) for seed in seeds])
    batches = _stacked_batches(cost, settings.batch_size, seeds)
    iterates = checked_iterates(optimizer_for(problem, settings), cost, w)

    with until_interrupted(histories[0]):
        for step in settings.step_numbers():
            if step > 0:
                cost.batch = next(batches)
                w = next(iterates)
            if settings.is_measured(step):
                thetas = problem.in_target_units(w)
                measured = measure(problem, thetas)
                for history, theta, errors in zip(histories, thetas, measured, strict=True):
                    if not history.has_stopped:
                        history.record(theta, *errors)
                if all(history.has_stopped for history in histories):
                    break
    return histories


def _stacked_batches(cost: Cost, size: int | None, seeds: Sequence[int]) -> Iterator[Batch]:
    """Yield each step's batches as one, whose arrays have a leading axis for the runs."""
    streams = [cost.batches(size, seed) for seed in seeds]
    for batches in zip(*streams, strict=True):
        first = batches[0]
        masks = {}
        for depth in first.masks:
            masks[depth] = np.array([batch.masks[depth] for batch in batches])
        if size:
            x = np.array([batch.x for batch in batches])
            targets = np.array([batch.targets for batch in batches])
            yield Batch(x, targets, masks)
        elif masks:  # every run has all the rows
            yield Batch(first.x, first.targets, masks)
        else:  # and without dropout, every step is the same
            yield from repeat(first)


@dataclass(frozen=True, repr=False)
class Bag:
    """The best models of several `sweeps`, whose predictions `combine` merges. Made by `bag`."""

    sweeps: tuple[Sweep, ...]
    combine: Callable[..., Array]

    def predict(self, x: ArrayLike) -> Array:
        """Return the combined prediction, or the label of highest combined probability."""
        classes = self.sweeps[0].classes
        if classes is None:
            return self.combine([sweep.predict(x) for sweep in self.sweeps], axis=0)
        votes = self.combine([sweep.probabilities(x) for sweep in self.sweeps], axis=0)
        return classes[votes.argmax(axis=1)]

    def __repr__(self) -> str:
        name = getattr(self.combine, "__name__", self.combine)
        return f"Bag(the {name} of {len(self.sweeps)} models)"


def bag(sweeps: Iterable[Sweep], *, combine: Callable[..., Array] = np.mean) -> Bag:
    """Return the best models of `sweeps` as one, merged by `np.mean`, `np.median` or the like.

    >>> runs = rc.restarts(rc.Network((30,)), rc.split(*rc.noisy_sinusoid()), 3, steps=500)
    >>> rc.bag(runs, combine=np.median)
    Bag(the median of 3 models)
    """
    members = tuple(sweeps) if isinstance(sweeps, Iterable) else None
    if members is None or not all(isinstance(member, Sweep) for member in members):
        raise TypeError("sweeps must be a list of Sweeps, such as rc.restarts returns.")
    if not members:
        raise ValueError("sweeps is empty. Give at least one Sweep.")
    checks.function("combine", combine, "np.mean or np.median")
    if len({_inputs_and_outputs(member) for member in members}) > 1:
        raise ValueError("sweeps must all have the same inputs, and the same outputs or classes.")
    return Bag(members, combine)


def _inputs_and_outputs(sweep: Sweep) -> tuple[object, ...]:
    classes = None if sweep.classes is None else tuple(sweep.classes)
    return sweep.data.n_inputs, sweep.data.y.shape[1:], classes
