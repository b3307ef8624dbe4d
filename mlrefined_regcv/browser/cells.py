"""Running one cell of a page's notebook, after the cells that it needs."""

import ast
import io
import linecache
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ..exercises.marking import Verdict
from ..sweep import Sweep
from . import needs
from .figures import figure
from .fingerprint import fingerprint

MOST_PRINTED = 20_000  # characters from one cell
MOST_LISTED = 24  # variables, or sweeps
PRINT_OPTIONS = np.get_printoptions()


class Printer(io.TextIOBase):
    """Hands text on as it comes, so that it shows even if the cell never ends."""

    def __init__(self, show: Callable[[str], None] | None) -> None:
        self.show, self.room = show, MOST_PRINTED

    def write(self, text: str) -> int:
        if self.show and self.room >= 0:
            cut = f"\n[Output past {MOST_PRINTED:,} characters is not shown.]"
            self.show(text if len(text) <= self.room else text[: self.room] + cut)
            self.room -= len(text)
        return len(text)

    def warn(self, message: Any, category: Any, *_: Any, **__: Any) -> None:
        """As in the built pages, a warning is shown without a file's name and line."""
        self.write(f"{category.__name__}: {message}\n")


class Memory(NamedTuple):
    """The variables after a step, and how they were then."""

    step: tuple[int, str]
    variables: dict[str, Any]
    fingerprint: object


class Session:
    """Runs an earlier cell again only if it, or anything that it made, has changed since."""

    def __init__(self) -> None:
        self.module = ModuleType("__main__")
        self.done: list[Memory] = []

    def run(
        self,
        cells: list[str],
        show: Callable[[str], None],
        check: str | None = None,
        hidden: Sequence[int] = (),
    ) -> dict[str, Any]:
        """Run the last of `cells`. `check` is an exercise's call, in case the cell has lost it."""
        written = cells
        if check:
            cells = [*cells[:-1], _ending_with(check, cells[-1])]
        steps, names = needs.plan(cells, hidden), vars(self.module)
        outcome: dict[str, Any] = {"inputs": needs.inputs(cells, hidden)}
        self._go_back(steps[:-1])
        main, sys.modules["__main__"] = sys.modules["__main__"], self.module
        try:
            for step in steps[len(self.done) :]:
                before, printer = dict(names), Printer(show if step is steps[-1] else None)
                with redirect_stdout(printer), redirect_stderr(printer), warnings.catch_warnings():
                    warnings.showwarning = printer.warn
                    with suppress(*(() if step.needed else (Exception, SystemExit))):
                        value = _execute(step.code, f"<cell {step.cell + 1}>", names)
                self.done.append(Memory(step[:2], dict(names), fingerprint(names)))
            made = {n: v for n, v in names.items() if n not in before or before[n] is not v}
            return outcome | _shown(value, made, written)
        except BaseException as error:  # SystemExit too: the page must get its reply
            return outcome | {"error": _failure(error, step.cell, written)}
        finally:
            sys.modules["__main__"] = main

    def _go_back(self, steps: list[needs.Step]) -> None:
        """To the latest of these steps whose variables are still just as it left them."""
        done = self.done
        while done and (
            [memory.step for memory in done] != [step[:2] for step in steps[: len(done)]]
            or done[-1].fingerprint != fingerprint(done[-1].variables)
        ):
            done.pop()
        if not done:
            np.set_printoptions(**PRINT_OPTIONS)
        names = vars(self.module)
        names.clear()
        names.update(done[-1].variables if done else {"__name__": "__main__", "input": _no_input})


def _no_input(*_: object) -> NoReturn:
    raise NotInPage("A page cannot wait for input(). Give the value in the code.")


class NotInPage(Exception):
    """Something that a notebook can do, and a page cannot."""


def _execute(cell: str, file: str, names: dict[str, Any]) -> object:
    """As a notebook does: run the cell, and return its last expression's value."""
    linecache.cache[file] = len(cell), None, cell.splitlines(keepends=True), file
    tree = ast.parse(cell, file)
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        exec(compile(tree, file, "exec"), names)
        return None
    tree.body.pop()
    exec(compile(tree, file, "exec"), names)
    return eval(compile(ast.Expression(last.value), file, "eval"), names)


def _ending_with(check: str, cell: str) -> str:
    """The cell, with `check` added unless it ends by checking that exercise under any name."""
    opening = ast.unparse(ast.parse(check)).partition(",")[0]
    with suppress(SyntaxError):  # running the cell will report it
        if not any(ast.unparse(end).startswith(f"{opening},") for end in ast.parse(cell).body[-1:]):
            return f"{cell}\n{check}"
    return cell


def _shown(value: object, made: dict[str, Any], cells: list[str]) -> dict[str, Any]:
    """The cell's last value. If it has none, the variables that the cell has set."""
    if isinstance(value, Verdict):
        verdict = {"verdict": {"text": repr(value)[:MOST_PRINTED], "correct": value.correct}}
        return verdict | ({"error": _failure(value.error, None, cells)} if value.error else {})
    if isinstance(value, Sweep):
        return {"text": repr(value), "figure": figure(value)}
    made = {name: each for name, each in made.items() if not name.startswith("_")}
    sweeps = {"sweeps": list(_sweeps(made))[:MOST_LISTED]}
    if value is not None:
        return sweeps | {"text": repr(value)[:MOST_PRINTED]}
    values = {name: each for name, each in made.items() if not isinstance(each, ModuleType)}
    listed = [[name, _summary(each)] for name, each in (values or made).items()]
    return sweeps | {"made": listed[:MOST_LISTED]}


def _sweeps(variables: dict[str, Any]) -> Iterator[str]:
    """Expressions for the sweeps among the variables, and in their lists and dictionaries."""
    for name, value in variables.items():
        if isinstance(value, Sweep):
            yield name
        elif isinstance(value, dict | list | tuple):
            items = value.items() if isinstance(value, dict) else enumerate(value)
            yield from (f"{name}[{key!r}]" for key, each in items if isinstance(each, Sweep))


def _summary(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        text = np.array2string(np.ravel(value), 200, precision=3, threshold=6, edgeitems=2)
        return f"shape {value.shape}: {text}" if value.ndim else text[1:-1]
    if isinstance(value, FunctionType | ModuleType | type):
        return "a class" if isinstance(value, type) else f"a {type(value).__name__}"
    text = re.sub(r" at 0x\w+", "", repr(value))
    if isinstance(value, dict | list | tuple) and len(text) > 80:
        return f"a {type(value).__name__} of {len(value)}"
    return text[:240]


def _failure(error: BaseException, cell: int | None, cells: list[str]) -> dict[str, Any]:
    """What went wrong, and the last line of any cell that was running. `cell` is the one run."""
    places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    own = [(int(m[1]) - 1, n) for file, n in places if (m := re.fullmatch(r"<cell (\d+)>", file))]
    cell, line = own[-1] if own else (cell, None)
    code = linecache.getline(f"<cell {(cell or 0) + 1}>", line or 0).strip()
    what, limit = traceback.format_exception_only(error)[0].strip(), None
    if isinstance(error, SyntaxError):
        what = f"{type(error).__name__}: {error.msg}"
    if isinstance(error, NotInPage):
        limit = str(error)
    elif isinstance(error, ModuleNotFoundError):
        limit = f"A page has no {error.name}, but only numpy, autograd and the book's package."
    elif isinstance(error, SyntaxError) and code.startswith(("%", "!")):
        limit = "A page cannot run lines that start with % or !, or install anything."
    elif line and line > len(cells[cell or 0].split("\n")):  # in the check that was added
        what = f"The check, {code}, could not run. Keep the function's name. {what}"
        line, code = None, ""
    what = (limit or what)[:MOST_PRINTED]
    return {"cell": cell, "line": line, "code": code, "what": what, "needsNotebook": bool(limit)}
