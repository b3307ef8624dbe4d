"""What surrounds the loop of early stopping: its plan, its batches, and runs stepped together."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..optimizers import Adam, GradientDescent, RMSprop
from ..protocols import Array, Optimizer
from ..sweep import Sweep
from . import checks, doubts
from .fast_cost import training_cost
from .fitted import Fitted
from .forms import footprint
from .history import History, Run, snapshot_indices
from .method import Stopping
from .problem import Problem
from .yardstick import Stretched


@dataclass(frozen=True)
class Plan:
    """How each run is to go."""

    optimizer: Optimizer
    steps: int
    patience: int | None
    batch_size: int | None
    measure_every: int
    snapshot_megabytes: float
    progress: bool
    must_keep: int = 0  # a measurement whose weights are stored, however little room there is

    def __post_init__(self) -> None:
        checks.instance("optimizer", self.optimizer, "rc.Adam(0.03)", Optimizer)
        checks.whole_number("steps", self.steps)
        checks.whole_number("measure_every", self.measure_every)
        checks.real_number("snapshot_megabytes", self.snapshot_megabytes)
        if self.patience is not None:
            checks.whole_number("patience (or None, to run to the end)", self.patience)
        if self.batch_size is not None:
            checks.whole_number("batch_size", self.batch_size)


class Stack:
    """Runs that step together. One run's θ is a vector; several are the rows of a matrix."""

    def __init__(
        self, problem: Problem, plan: Plan, seeds: Sequence[int], snapshots: Container[int]
    ) -> None:
        starts, rows = [problem.start(seed) for seed in seeds], len(problem.train.y)
        self.runs = [Run(row, best=(0, start)) for row, start in enumerate(starts)]
        self.cost, self.start = training_cost(problem), self._stacked(starts).copy()
        self.optimizer: Optimizer = plan.optimizer
        if problem.yardstick:
            self.optimizer = Stretched(plan.optimizer, problem.yardstick)
        self.history = History(snapshots)
        self.batches = [_batches(rows, plan.batch_size or rows, seed) for seed in seeds]

    def checked(self, iterates: Iterator[Array]) -> Iterator[Array]:
        """An optimizer's steps, with a clear error if they end or change their shape."""
        shape = self.start.shape
        for theta in iterates:
            if getattr(theta, "shape", None) != shape:
                break
            yield theta
        raise ValueError(f"optimizer.iterate must keep yielding arrays of shape {shape}.")

    def next_batch(self) -> Array:
        """The training rows for each run's next step."""
        return self._stacked([next(batch) for batch in self.batches])

    def _stacked(self, arrays: list[Array]) -> Array:
        return arrays[0] if len(self.runs) == 1 else np.array(arrays)


def stacks(problem: Problem, plan: Plan, seeds: Sequence[int]) -> Iterator[Stack]:
    size = problem.form.size
    measurements = -(-plan.steps // plan.measure_every) + 1
    room = int(plan.snapshot_megabytes * 1e6 / (8 * size))
    stored = len(seeds) * size * max(3, min(room, measurements))
    checks.fits_in_memory(f"The snapshots of {len(seeds):,} runs (see snapshot_megabytes)", stored)
    snapshots = snapshot_indices(measurements, room, plan.must_keep)
    # These optimizers treat every weight alike, so they can step many runs at once.
    together = problem.by_hand and type(plan.optimizer) in (GradientDescent, RMSprop, Adam)
    most = max(1, 10**6 // footprint(problem.form, len(problem.data.x))) if together else 1
    for at in range(0, len(seeds), most):
        yield Stack(problem, plan, seeds[at : at + most], snapshots)


def _batches(rows: int, size: int, seed: int) -> Iterator[Array]:
    rng = np.random.RandomState([seed, 1])  # not the stream that drew the starting weights
    while True:
        yield from np.split(rng.permutation(rows), range(size, rows, size))


def as_sweeps(problem: Problem, plan: Plan, begun: list[Stack], planned: int) -> list[Sweep]:
    """The runs that were measured, which after an interrupt may be fewer than were `planned`."""
    step_size = getattr(plan.optimizer, "step_size", None)
    method = Stopping(f"Early stopping with {plan.optimizer!r}", step_size or 1.0)
    runs = [
        (run, *past)
        for stack in begun
        if stack.history.kept
        for run, past in zip(stack.runs, stack.history.by_run(stack.runs), strict=True)
    ]
    if not runs:
        raise KeyboardInterrupt
    sweeps = []
    for run, train, validation, thetas in runs:
        steps = np.minimum(np.arange(len(train)) * plan.measure_every, plan.steps)
        end = steps[-1] if run.last else plan.steps
        found = doubts.about_run(steps, train, validation, end, step_size)
        if run is runs[-1][0]:
            found += doubts.about_interrupt(len(runs), planned, "runs")
        sweeps.append(Sweep(Fitted(problem, method, thetas), steps, train, validation, None, found))
    return sweeps
