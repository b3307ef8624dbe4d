"""Inside the sandbox: IPython, with no kernel around it. It runs a notebook, or else its tests."""

import base64
import builtins
import hashlib
import io
import linecache
import os
import random
import signal
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from threading import Timer
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from . import channel, copying
from .confinement import MEMORY

MOST_PRINTED = 100_000  # characters from one cell
MOST_SHOWN = 100  # figures and other displays from one cell
LARGEST_ANSWER = 50_000_000  # bytes


class Outputs(io.TextIOBase):
    """What one cell prints and shows, in order: each is a kind, and its text or its formats."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.parts: list[list[Any]] = []
        self.room = MOST_PRINTED

    def write(self, text: str) -> int:
        kept = text[: self.room]
        if kept:
            if not self.parts or self.parts[-1][0] != "printed":
                self.parts.append(["printed", ""])
            self.parts[-1][1] += kept
            self.room -= len(kept)
        return len(text)

    def show(self, kind: str, formats: dict[str, Any]) -> None:
        if len(self.parts) < MOST_SHOWN:
            texts = {key: _as_text(content) for key, content in formats.items()}
            self.parts.append([kind, texts])


class Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        self.shell.outputs.show("shown", data)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.parts.clear()


class LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        self.shell.outputs.show("value", format_dict)  # type: ignore[union-attr]


class Compiler(CachingCompiler):
    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return _file_of(transformed_code)


class Shell(InteractiveShell):
    """Its errors are read from each cell's result, and are not printed."""

    outputs = Outputs()

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def showtraceback(self, *_: Any, **__: Any) -> None:
        pass

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        pass


class Server:
    """The requests that the grader can make."""

    def __init__(self) -> None:
        config = Config()
        config.HistoryManager.enabled = False
        config.InteractiveShell.xmode = "Minimal"  # its own tracebacks are slow, and never shown
        self.shell = Shell.instance(
            config=config,
            display_pub_class=Publisher,
            displayhook_class=LastValue,
            compiler_class=Compiler,
        )
        self.names = self.shell.user_ns
        # A command that was started in the background would ignore the time limit's interrupt.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # Given data that has no seed of its own is then the same for the notebook and its tests.
        random.seed(0)
        np.random.seed(0)

    def run(self, cell: str, seconds: float) -> list[list[Any]]:
        """Return the cell's outputs. The last is "done" if it ran to its end, or else its error."""
        outputs = Outputs()
        self.shell.outputs = outputs
        alarm = Timer(seconds, os.kill, (os.getpid(), signal.SIGINT))
        alarm.start()
        with redirect_stdout(outputs), redirect_stderr(outputs):
            result = self.shell.run_cell(cell, store_history=True)
        alarm.cancel()
        error = result.error_before_exec or result.error_in_exec or self._tampering()
        if error is None:
            return [*outputs.parts, ["done"]]
        traceback.clear_frames(error.__traceback__)
        if isinstance(error, MemoryError):
            bytes(MEMORY // 8)  # if the memory is still full, this ends the process
        lines = [line for line in traceback.format_exception(error) if "IPython" not in line]
        words = error.msg if isinstance(error, SyntaxError) else str(error)
        return [*outputs.parts, ["error", type(error).__name__, words, "".join(lines)]]

    def take(self, names: list[str], files: list[str]) -> dict[str, bytes | str]:
        """Return a copy of each of these variables and files that is there, or why there is none.

        A file's key is "./" and its name.
        """
        copies: dict[str, bytes | str] = {}
        for name in names:
            if name not in self.names:
                continue
            try:
                copies[name] = copying.pickled(name, self.names)
            except Exception as error:  # any object can have its own way to refuse
                copies[name] = str(error)
        for file in filter(os.path.isfile, files):
            copies[f"./{file}"] = Path(file).read_bytes()
        for key, copy in copies.items():
            if len(copy) > LARGEST_ANSWER:
                copies[key] = f"it is over {LARGEST_ANSWER / 1e6:g} MB"
        return copies

    def give(self, copies: dict[str, bytes], answers: list[str], cells: list[str]) -> list[str]:
        """Put in the copies, and return why any failed. `cells` are those that made them."""
        cells = [self.shell.transform_cell(cell) for cell in cells]
        self.names["In"] = [*cells, ""]  # as in a notebook, the last is the cell that is running
        for cell in cells:
            file = _file_of(cell)
            linecache.cache[file] = len(cell), None, cell.splitlines(keepends=True), file
        failures = []
        for name, copy in copies.items():
            try:
                if name.startswith("./"):
                    Path(name).parent.mkdir(parents=True, exist_ok=True)
                    Path(name).write_bytes(copy)
                else:
                    self.names[name] = copying.unpickled(copy, answers)
            except Exception as error:
                failures.append(f"{name} could not be copied for the tests: {error}")
        return failures

    def _tampering(self) -> Exception | None:
        """Return an error if an answer has put a function of its own into a test's library."""
        libraries = [value for value in self.names.values() if isinstance(value, ModuleType)]
        for library in {builtins, *libraries} - {sys.modules["__main__"]}:
            for name, value in list(vars(library).items()):
                if isinstance(value, FunctionType) and copying.is_copied(value):
                    return RuntimeError(f"an answer has replaced {library.__name__}.{name}")
        return None


def _file_of(cell: str) -> str:
    """Return a name for the cell's code that is the same in every process."""
    return f"<cell {hashlib.sha256(cell.encode(errors='replace')).hexdigest()[:8]}>"


def _as_text(content: Any) -> str:
    return base64.b64encode(content).decode() if isinstance(content, bytes) else str(content)


def main() -> None:
    channel.serve(Server())
