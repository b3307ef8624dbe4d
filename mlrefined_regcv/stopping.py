"""Early stopping: one model for each step of an optimizer, of which the best is kept.

A call goes through:

1. `prepare` (fitting/prepare.py), which standardizes the inputs and computes any fixed features;
2. `descend`, below, which takes the steps. Each step is the optimizer's `iterate` (optimizers.py),
   against the gradient that `Cost.gradient` finds (fitting/cost.py). That uses `forward` and
   `backward` (networks.py), and treats fixed features as the inputs of one linear layer;
3. `keep_the_best`, below, which has each model's errors found by `measure` (fitting/measuring.py)
   and gives them to `History.record` (engine/history.py), where patience runs out;
4. `run_as_sweep` (reporting/sweeps.py), which only packs the results.
"""

from collections.abc import Iterator

from .data import Split
from .engine import checks
from .engine.history import History
from .engine.progress import in_stacks, until_interrupted
from .fitting.cost import cost_of_a_run
from .fitting.measuring import measure, models_at_once
from .fitting.prepare import prepare
from .fitting.problem import Problem
from .fitting.run_settings import RunSettings, checked_iterates
from .losses import DEFAULT_LOSS
from .optimizers import Adam
from .protocols import Array, Loss, Metric, Model, Optimizer, Regularizer, Standardize
from .reporting.sweeps import run_as_sweep
from .sweep import Sweep
from .units import Linear


def early_stopping(
    model: Model,
    data: Split,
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
) -> Sweep:
    """Return the models that an optimizer passes on its way down the training cost.

    The run starts from the best constant, and both errors are measured on the way.

    Interrupting the run returns what it has so far, with a warning.

    Args:
        model: A model with more capacity than the data needs.
        data: Made by `split`.
        optimizer: Takes the steps. By default it is Adam, damped to suit the model.
        steps: How many steps to take at most.
        patience: Stop after this many measurements in a row with no new lowest validation
            error. None runs to the end.
        batch_size: Training rows per step, shuffled anew each epoch. None uses them all.
        measure_every: Steps from one measurement to the next. The last step is always measured.
        snapshot_megabytes: Room for stored weights. Past it they are thinned, but the first, best
            and last are always kept, and so is every error.
        regularizer: A penalty to add to the cost that is descended. It is in neither error.
        strength: Its λ, which means what it does on a path.
        loss: What training minimizes.
        metric: `metric(y_true, y_predicted)`, lower being better, to use as the error in place
            of the loss. A classifier gives it labels, unless it is `of_probabilities`.
        standardize: Scale the inputs by the training rows' mean and standard deviation. With
            "units", scale each feature too, so that a penalty treats them all alike.
        seed: Fixes the starting weights, the mini-batches and the dropout.
        progress: Show a bar once the work has taken two seconds.

    >>> data = rc.split(*rc.noisy_sinusoid())
    >>> run = rc.early_stopping(rc.Network((30,)), data, steps=5000, patience=100)
    >>> int(run.settings[-1] - run.best_setting)
    100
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
    problem = prepare(model, data, loss, metric, standardize, is_penalized=bool(strength))
    history = keep_the_best(problem, settings, checks.seed_of(seed))
    run = run_as_sweep(history, problem, settings, optimizer_for(problem, settings))
    checks.warn(*run.doubts)
    return run


def descend(problem: Problem, settings: RunSettings, seed: int) -> Iterator[Array]:
    """Yield the model's parameters θ at the start, and after each step that is to be measured.

    The optimizer works on w, the parameters for a standardized target, so that one learning rate
    suits a target in any units. θ is the same model, for the target as it was given.
    """
    cost = cost_of_a_run(problem, settings.regularizer, settings.strength)
    w = cost.start(seed)
    batches = cost.batches(settings.batch_size, seed)
    iterates = checked_iterates(optimizer_for(problem, settings), cost, w)
    for step in settings.step_numbers():
        if step > 0:
            cost.batch = next(batches)  # the rows on which the optimizer will find the gradient
            w = next(iterates)  # one turn of the loop in the optimizer's `iterate`
        if settings.is_measured(step):
            yield problem.in_target_units(w)


def keep_the_best(problem: Problem, settings: RunSettings, seed: int) -> History:
    """Return the history of one run: both errors at each measurement, and the best model."""
    history = settings.new_history(problem)
    models = descend(problem, settings, seed)
    # For speed, several models are measured at a time. A stack has a row for each. It spans few
    # steps, since those that come after patience has run out are wasted.
    stack_size = max(1, models_at_once(problem) // settings.measure_every)
    with until_interrupted(history):
        for stack in in_stacks(models, stack_size):
            for theta, errors in zip(stack, measure(problem, stack), strict=True):
                train_error, validation_error, validation_loss = errors
                history.record(theta, train_error, validation_error, validation_loss)
                if history.has_stopped:
                    return history
    return history


def optimizer_for(problem: Problem, settings: RunSettings) -> Optimizer:
    """Return the optimizer that was asked for, or else a damped Adam.

    Plain Adam moves every weight by the same amount at once. So it learns a rare category or a
    column of noise as quickly as the signal, and a sum of many weights jumps past the best model.
    With this damping it begins as gradient descent, at a learning rate of 1 / fan-in. The fan-in is
    the most inputs that any layer has.

    A divisor for each weight makes up for features of different sizes. Standardized inputs have
    none to make up for, so a linear model shares one divisor, and its run stays near ridge's path.
    The learning rate is then the length of a whole step, so it is larger. Steps of that length
    would scatter with the noise of mini-batches, which therefore keep the short ones.
    """
    if settings.optimizer is not None:
        return settings.optimizer
    fan_in = problem.architecture.fan_in
    has_one_scale = isinstance(problem.model, Linear) and problem.is_standardized
    if has_one_scale and settings.batch_size is None:
        return Adam(0.3, damping=3 * fan_in / 10, shared_divisor=True)
    return Adam(0.03, damping=3 * fan_in / 100)
