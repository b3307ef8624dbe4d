"""What an exercise is made of, and the slips that its author is told of."""

import io
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..engine import checks
from .cases import Dice, written
from .results import all_agree, numbers, plain

Function: TypeAlias = Callable[..., Any]
Case: TypeAlias = tuple[Any, ...]
DRAWS = 100


class Exercise:
    """A task whose answer is a function, to be marked by `check`.

    Args:
        id: Its name in messages and grades.
        cases: A function that draws one tuple of arguments from the `RandomState` that it is
            given. It is called 100 times. Or a list of such tuples.
        solution: Returns the right result: numbers, arrays, booleans or strings, or tuples, lists
            and dicts of those.
        mistakes: Messages, each with a function that makes that mistake. An answer gets the
            message if it matches that function on every case.
        symptoms: Messages, each with a test that is given the answer itself, and is true if a
            wrong answer deserves that message.
        bug: If the task is to mend a function: what is wrong with it, and that function. An
            answer that still matches it is not attempted.
        tolerance: The relative error that a number may have. An error of 1e-9 always passes.

    >>> spread = rc.Exercise(
    ...     "spread",
    ...     cases=lambda rng: (rng.normal(size=rng.randint(2, 6)),),
    ...     solution=lambda x: x.max() - x.min(),
    ...     mistakes={"x is not sorted.": lambda x: x[-1] - x[0]},
    ... )
    >>> rc.check(spread, lambda x: np.diff(x).sum())
    Not yet. x is not sorted.
    """

    def __init__(
        self,
        id: str,
        cases: Callable[[Any], Case] | Sequence[Case],
        solution: Function,
        mistakes: Mapping[str, Function] | None = None,
        *,
        symptoms: Mapping[str, Callable[[Function], bool]] | None = None,
        bug: tuple[str, Function] | None = None,
        tolerance: float = 1e-6,
    ) -> None:
        if not (isinstance(id, str) and id):
            raise TypeError(f'id must be a name, such as "my-exercise", but is {id!r}.')
        if not (callable(cases) or isinstance(cases, list | tuple) and cases):
            raise TypeError("cases must be a function of rng, or a list of tuples of arguments.")
        checks.function("solution", solution, "lambda x: x.max()")
        if bug is not None and not (isinstance(bug, tuple) and _is_message_and_function(bug)):
            raise TypeError("bug must be a pair: what is wrong, and the function to be mended.")
        self.id, self.cases, self.solution, self.bug = id, cases, solution, bug
        self.mistakes = _by_message("mistakes", mistakes)
        self.symptoms = _by_message("symptoms", symptoms)
        self.tolerance = checks.real_number("tolerance", tolerance, below=1)

    def __repr__(self) -> str:
        return f"<Exercise {self.id!r}>"


def _is_message_and_function(pair: tuple[Any, ...]) -> bool:
    return len(pair) == 2 and isinstance(pair[0], str) and callable(pair[1])


def _by_message(name: str, given: Mapping[str, Function] | None) -> dict[str, Function]:
    given = {} if given is None else given
    if not (isinstance(given, Mapping) and all(map(_is_message_and_function, given.items()))):
        raise TypeError(f'{name} must be a dict of the form {{"the message": function}}.')
    return dict(given)


def cases_of(exercise: Exercise, seed: int = 0) -> list[Case]:
    """They are made afresh, so that no function can spoil them for the next."""
    if not callable(exercise.cases):
        return [deepcopy(case) for case in exercise.cases]
    dice = Dice(seed)
    return [deepcopy(exercise.cases(dice)) for _ in range(DRAWS)]


@contextmanager
def quietly() -> Iterator[io.StringIO]:
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()) as printed:
        yield printed


class AnswerKey(NamedTuple):
    """The results on every case: of the solution, and by its message, of each wrong function."""

    expected: list[Any]
    mistakes: dict[str, list[Any]]
    bug: dict[str, list[Any]]
    cases: list[Case]  # for showing. No function is given these, so none can spoil them


@lru_cache(maxsize=256)
def answer_key(exercise: Exercise) -> AnswerKey:
    """Run the exercise's own functions. A slip in them is a ValueError, and never a verdict."""
    try:
        with quietly():
            return _answer_key(exercise)
    except ValueError as slip:
        raise ValueError(f"Exercise {exercise.id!r}: {slip}") from slip.__cause__


def _answer_key(exercise: Exercise) -> AnswerKey:
    try:
        cases = cases_of(exercise)
    except Exception as error:
        raise ValueError(f"cases, given a numpy RandomState, raised {error!r}.") from error
    for case in cases:
        if not isinstance(case, tuple):
            raise ValueError(
                f"a case must be a tuple of arguments, but one is {written(case)}. "
                "For a single argument, write (x,)."
            )
    expected = _results(exercise, "the solution", exercise.solution)
    if None in expected:
        case = cases[expected.index(None)]
        raise ValueError(f"the solution returns nothing for the arguments {written(case)}.")
    if all(array is not None and np.isnan(array).any() for array in map(numbers, expected)):
        raise ValueError("the solution returns NaN in every case.")
    again = _results(exercise, "the solution", exercise.solution)
    if not all_agree(again, expected, exercise.tolerance):
        raise ValueError(
            "the solution's results change from run to run. Draw every random number in cases, "
            "from the rng that it is given."
        )
    known = {"the solution": expected}

    def told_apart(name: str, function: Function) -> list[Any]:
        results = _results(exercise, name, function)
        for other, its in known.items():
            if all_agree(results, its, exercise.tolerance):
                raise ValueError(f"no case tells {name} from {other}. Add one that does.")
        return known.setdefault(name, results)

    for text, shows in exercise.symptoms.items():
        try:
            shows(exercise.solution)
        except Exception as error:
            raise ValueError(f"the symptom {text!r} raised {error!r} on the solution.") from error
    bug = [exercise.bug] if exercise.bug else []
    return AnswerKey(
        expected,
        {text: told_apart(f"the mistake {text!r}", f) for text, f in exercise.mistakes.items()},
        {text: told_apart("the bug", f) for text, f in bug},
        cases,
    )


def _results(exercise: Exercise, name: str, function: Function) -> list[Any]:
    results: list[Any] = []
    for case in cases_of(exercise):
        try:
            result = function(*case)
        except Exception as error:
            shown = written(cases_of(exercise)[len(results)])
            raise ValueError(f"{name} raised {error!r} for the arguments {shown}.") from error
        try:
            results.append(plain(result))
        except TypeError as what:
            raise ValueError(
                f"{name} returns {what}, which cannot be compared. Return numbers, arrays, "
                "booleans or strings, or tuples, lists and dicts of those."
            ) from None
    return results
