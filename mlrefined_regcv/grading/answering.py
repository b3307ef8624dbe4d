"""A process that runs a student's practice cells. It reports results, and passes no verdict."""

import ast
import codeop
import linecache
import marshal
import multiprocessing
import os
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from tempfile import TemporaryDirectory
from typing import Any

import mlrefined_regcv as rc

from ..exercises import Exercise, Verdict, find
from ..exercises.marking import Attempt, attempt

Recipe = tuple[str, ...]  # the course's own cells, and then an expression for an exercise


class Stopped(Exception):
    """The student's code ran out of time, or ended its process."""


class Runner:
    """Runs a page's cells in order. Where one is stopped, it goes on as if that had not run."""

    def __init__(self, timeout: float) -> None:
        self.timeout, self.done = timeout, list[str]()
        self.process: Any = None
        self.folder = TemporaryDirectory(ignore_cleanup_errors=True)

    def new_page(self) -> None:
        self.done = []
        if self.process:
            with suppress(Stopped):
                self._ask("forget")

    def run(self, cell: str) -> str:
        """Returns the cell's first error, if it has one."""
        error = self._ask("run", cell)
        self.done.append(cell)
        return error

    def attempt(self, recipe: Recipe, answer: str) -> Attempt | Verdict:
        match self._ask("attempt", recipe, answer):
            case [message, attempted]:  # it could not be tried, and so is never correct
                return Verdict(str(message), attempted=bool(attempted))
            case reply:
                return Attempt(*reply)

    def close(self) -> None:
        self._stop()
        self.folder.cleanup()

    def _ask(self, *request: Any) -> Any:
        if not self.process:
            self._start()
        try:
            self.pipe.send(request)
            if self.pipe.poll(self.timeout):
                return marshal.loads(self.pipe.recv_bytes())  # unlike a pickle, it runs no code
            cause = f"It was stopped after {self.timeout:g} seconds. Does a loop never end?"
        except (EOFError, OSError):
            cause = "It ended Python itself, by a crash or by using up the memory."
        self._stop()
        raise Stopped(cause)

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, self.folder.name))
        self.process.start()
        theirs.close()
        self.pipe.recv()  # the time to start is not the student's
        again, self.done = self.done, []
        for cell in again:
            self.run(cell)

    def _stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process.join()
            self.pipe.close()
            self.process = None


def made(recipe: Recipe) -> Exercise:
    names = {"__name__": "__main__"}
    errors = [_run(cell, names) for cell in recipe[:-1]]
    try:
        exercise = eval(recipe[-1], names)
    except Exception as error:
        cause = next(filter(None, errors[::-1]), repr(error))
        raise ValueError(f"The exercise {recipe[-1]} could not be made: {cause}") from None
    return find(exercise)


def _serve(pipe: Connection, folder: str) -> None:
    os.chdir(folder)
    os.environ["MPLBACKEND"] = "agg"  # plt.show() would wait for a window to be closed
    for stream in 1, 2:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    # The file's own checks would only run each answer again, and then the experiments.
    vars(rc)["check"] = lambda *_, **__: Verdict("", attempted=False)
    pipe.send("ready")
    names = {"__name__": "__main__"}
    while True:
        reply: Any = None
        match pipe.recv():
            case ("forget",):
                names = {"__name__": "__main__"}
            case ("run", cell):
                reply = _run(cell, names)
            case ("attempt", recipe, answer):
                try:
                    tried = attempt(made(recipe), eval(answer, names))
                except BaseException as error:
                    tried = Verdict(_in_words(error))
                reply = [*tried] if isinstance(tried, Attempt) else [tried.message, tried.attempted]
        pipe.send_bytes(marshal.dumps(reply))


def _run(cell: str, names: dict[str, Any]) -> str:
    """A statement that fails costs only itself, as `%matplotlib inline` does here."""
    file, compiled, errors = f"<cell {hash(cell)}>", codeop.Compile(), []
    linecache.cache[file] = len(cell), None, cell.splitlines(keepends=True), file
    try:
        statements = ast.parse(cell, file).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return _in_words(error)
    for statement in statements:
        try:
            exec(compiled(ast.Module([statement], []), file, "exec"), names)  # type: ignore[arg-type]
        except BaseException as error:
            errors.append(_in_words(error))
    return errors[0] if errors else ""


def _in_words(error: BaseException) -> str:
    return traceback.format_exception_only(error)[-1].strip()
