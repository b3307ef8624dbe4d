"""How an answer is tried, and how a wrong one is recognized."""

import inspect
import traceback
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from itertools import takewhile
from typing import Any, NamedTuple

from ..views.colors import BLUE, GREEN, INK, PAPER, YELLOW
from .cases import written
from .exercise import Case, Exercise, Function, answer_key, cases_of, quietly
from .results import agree, all_agree, numbers, plain


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `check` found."""

    message: str
    correct: bool = False
    attempted: bool = True
    line: int | None = None  # of the answer, if it raised an error there
    error: BaseException | None = field(default=None, compare=False)  # with its traceback

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        word = "Correct" if self.correct else "Not yet" if self.attempted else "Not attempted"
        return f"{word}. {self.message}"

    def _repr_html_(self) -> str:
        """With both colours given, it reads as well in a dark theme as in a light one."""
        hue = GREEN if self.correct else YELLOW if self.attempted else BLUE
        look = f"color: {INK}; background: color-mix(in srgb, {hue} 15%, {PAPER}); "
        look += "padding: 8px 12px; border-radius: 6px; white-space: pre-wrap"
        return f'<div class="mathjax_ignore" style="{look}">{escape(repr(self))}</div>'


class Attempt(NamedTuple):
    """What an answer did. It is plain data, so another process can judge it."""

    results: list[Any]
    prints: bool
    symptoms: list[str]
    arguments: list[str]  # their names


def attempt(exercise: Exercise, answer: Any) -> Attempt | Verdict:
    """Run the answer on every case, or say why that cannot be done."""
    if answer is None or answer is ...:
        return Verdict("Write your function, and pass it here.", attempted=False)
    if not callable(answer):
        return Verdict("Pass the function itself, with no brackets after its name.")
    cases, results, symptoms = cases_of(exercise), [], []
    arguments, prints = _names(answer, cases[0]), False
    for at, case in enumerate(cases):
        try:
            # What it prints is shown for one input.
            with quietly() if at else warnings.catch_warnings(action="ignore") as printed:
                result = answer(*case)
        except NotImplementedError:
            return Verdict("Put your code in place of the line that raises.", attempted=False)
        except (Exception, SystemExit) as error:
            line, code = _place(error, case)
            place = f" on line {line}, `{code}`" if code else ""
            message = f"Your function raised {type(error).__name__}{place}: {error}"
            shown = _shown(arguments, answer_key(exercise).cases[at])
            return Verdict(f"{message}\nInput: {shown}", line=line, error=error)
        prints = prints or bool(printed and printed.getvalue())
        try:
            results.append(plain(result))
        except TypeError as what:
            return Verdict(f"It returned {what}, which is not what the task asks for.")
    for message, shows in exercise.symptoms.items():
        with quietly(), suppress(Exception):  # its results are not even of the right kind
            symptoms += [message] if shows(answer) else []
    return Attempt(results, prints, symptoms, arguments)


def judge(exercise: Exercise, tried: Attempt) -> Verdict:
    key, results = answer_key(exercise), tried.results
    if all(result is None for result in results):
        if tried.prints:
            return Verdict("Your function prints, but returns nothing. Use return.")
        return Verdict("Your function returns nothing so far.", attempted=False)
    if all_agree(results, key.expected, exercise.tolerance):
        count = f" on all {len(results)} inputs" if len(results) > 1 else ""
        return Verdict(f"It gave the right result{count}.", correct=True)
    for message, mistaken in key.mistakes.items():
        if all_agree(results, mistaken, exercise.tolerance):
            return Verdict(message)
    for message, unmended in key.bug.items():
        if not tried.symptoms and all_agree(results, unmended, exercise.tolerance):
            return Verdict(f"It still behaves like the starter: {message}", attempted=False)
    return Verdict(tried.symptoms[0] if tried.symptoms else _smallest_failure(exercise, tried))


def _smallest_failure(exercise: Exercise, tried: Attempt) -> str:
    key = answer_key(exercise)
    trials = list(zip(key.cases, tried.results, key.expected, strict=True))
    failures = [trial for trial in trials if not agree(*trial[1:], exercise.tolerance)]
    case, result, expected = min(failures, key=lambda trial: len(written(trial[0])))
    found, wanted = numbers(result), numbers(expected)
    opening = f"It is right on {len(trials) - len(failures)} of {len(trials)} inputs."
    if wanted is not None and found is None:
        opening = "It returned something other than numbers."
        if isinstance(result, list | tuple) and all(numbers(part) is not None for part in result):
            opening = "It returned parts of different shapes."
    elif wanted is not None and found.shape != wanted.shape:
        form = f"shape {wanted.shape}" if wanted.ndim else "one number"
        opening = f"It returned shape {found.shape} where {form} is needed."
    return (
        f"{opening}\nInput: {_shown(tried.arguments, case)}"
        f"\nExpected: {written(expected)}\nReturned: {written(result)}"
    )


def _place(error: BaseException, case: Case) -> tuple[int | None, str | None]:
    """The last line of the answer's cell or file that ran, and its text.

    That is no line of a library, of another cell, or of a function that the answer was handed.
    """
    handed = [getattr(argument, "__code__", None) for argument in case]
    frames = traceback.walk_tb(error.__traceback__)
    below = [*takewhile(lambda step: step[0].f_code not in handed, frames)][1:]
    own = [f for f in traceback.StackSummary.extract(below) if "-packages" not in f.filename]
    own = [frame for frame in own if frame.filename == own[0].filename]
    return (own[-1].lineno, own[-1].line) if own else (None, None)


def _names(answer: Function, case: Case) -> list[str]:
    with suppress(TypeError, ValueError):
        return list(inspect.signature(answer).bind(*case).arguments)
    return []


def _shown(names: list[str], case: Case) -> str:
    """The arguments, under the answer's own names for them if they fit it."""
    labels = [f"{name} = " for name in names] if len(names) == len(case) else [""] * len(case)
    return ", ".join(label + written(value) for label, value in zip(labels, case, strict=True))
