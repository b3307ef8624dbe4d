"""How an answer is tried, and how a wrong one is recognized."""

import traceback
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any, TypeAlias

import numpy as np

Function: TypeAlias = Callable[..., Any]


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `check` found."""

    message: str
    correct: bool = False
    attempted: bool = True
    line: int | None = None  # of the answer, if it raised an error there

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        word = "Correct" if self.correct else "Not yet" if self.attempted else "Not attempted"
        return f"{word}. {self.message}"

    def _repr_html_(self) -> str:
        """With both colours given, it reads as well in a dark theme as in a light one."""
        paper = "#e3f4ea" if self.correct else "#fff3cf" if self.attempted else "#e6effa"
        look = f"color: #22262b; background: {paper}; padding: 8px 12px; border-radius: 6px"
        return f'<div class="mathjax_ignore" style="{look}">{escape(repr(self))}</div>'


@dataclass(frozen=True)
class Exercise:
    """A task whose answer is a function.

    Attributes:
        cases: Given a random state, makes the arguments of each trial.
        right: Gives the expected result.
        mistakes: Diagnoses, each with a function that makes that mistake.
        nudge: What to say when no diagnosis fits.
        bug: In a hunt for a bug, its symptom and a function that still has it.
        symptoms: Diagnoses, each with a test that is true of any answer that deserves it.
    """

    id: str
    cases: Callable[[np.random.RandomState], list[tuple[Any, ...]]]
    right: Function
    mistakes: Mapping[str, Function]
    nudge: str
    bug: tuple[str, Function] | None = None
    symptoms: Mapping[str, Callable[[Function], bool]] = field(default_factory=dict)
    tolerance: float = 1e-6

    def mark(self, answer: Any) -> Verdict:
        if answer is None or answer is ...:
            return Verdict("Write your function, and pass it here.", attempted=False)
        if not callable(answer):
            return Verdict("Pass the function itself, with no brackets after its name.")
        try:
            with warnings.catch_warnings(action="ignore"):
                return self._judge(answer)
        except NotImplementedError:
            return Verdict("Put your code in place of the line that raises.", attempted=False)
        except Exception as error:
            file = getattr(getattr(answer, "__code__", None), "co_filename", None)
            own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
            line, code = (own[-1].lineno, own[-1].line) if own else (None, None)
            place = f" on line {line}, `{code}`" if code else ""
            return Verdict(
                f"Your function raised {type(error).__name__}{place}: {error}", line=line
            )

    def _judge(self, answer: Function) -> Verdict:
        results, expected = self._results(answer), self._results(self.right)
        if all(result is None or result is ... for result in results):
            return Verdict("Your function returns nothing so far.", attempted=False)
        agreed = self._agree(results, expected)
        if all(agreed):
            return Verdict(f"It gave the right result on all {len(agreed)} inputs.", correct=True)
        if self.bug and all(self._agree(results, self._results(self.bug[1]))):
            return Verdict(f"It still behaves like the starter: {self.bug[0]}", attempted=False)
        for diagnosis, mistaken in self.mistakes.items():
            if all(self._agree(results, self._results(mistaken))):
                return Verdict(diagnosis)

        found, wanted = (_numbers(each[agreed.index(False)]) for each in (results, expected))
        assert wanted is not None
        if found is None:
            return Verdict("On some input it returned something other than numbers.")
        if found.shape != wanted.shape:
            form = f"shape {wanted.shape}" if wanted.ndim else "one number"
            return Verdict(f"It returned shape {found.shape} where {form} is needed.")
        for diagnosis, shows in self.symptoms.items():
            if shows(answer):
                return Verdict(diagnosis)
        return Verdict(f"It is right on {sum(agreed)} of {len(agreed)} inputs. {self.nudge}")

    def _results(self, function: Function) -> list[Any]:
        """The cases are made afresh, so that no function can spoil them for the next."""
        return [function(*case) for case in self.cases(np.random.RandomState(0))]

    def _agree(self, results: list[Any], others: list[Any]) -> list[bool]:
        pairs = zip(map(_numbers, results), map(_numbers, others), strict=True)
        return [
            a is not None
            and b is not None
            and a.shape == b.shape
            and np.allclose(a, b, rtol=self.tolerance, atol=1e-9, equal_nan=True)
            for a, b in pairs
        ]


def _numbers(result: Any) -> Any:
    """An array with no axes of length one, or None for what is not numbers."""
    try:
        return None if result is None else np.asarray(result, dtype=float).squeeze()
    except (TypeError, ValueError):
        return None
