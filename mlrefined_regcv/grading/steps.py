"""Steps that are added to nbgrader's own, and the running of all of them for one student."""

import logging
import os
import re
import sys
import traceback
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions, Execute, NbGraderPreprocessor
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from .logins import ask_for_login
from .paths import take_folders_literally
from .repair import repaired

LOG = logging.getLogger(__name__)  # left to itself, nbgrader would keep its errors quiet


class OwnNumbers(NbGraderPreprocessor):
    """Adds the login's cells to the students' version, if the source asks for them."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        ask_for_login(nb)
        return nb, resources


class Repair(NbGraderPreprocessor):
    """A copied, split or deleted cell would otherwise stop the grading of the whole class."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        about, folders = resources["nbgrader"], self.parent.parent.coursedir
        release = Path(folders.format_path(folders.release_directory, ".", about["assignment"]))
        return repaired(nb, nbformat.read(release / f"{about['notebook']}.ipynb", 4))[0], resources


class AllowWarnings(NbGraderPreprocessor):
    """nbgrader fails a test that writes to stderr, as any warning or progress bar does."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[Any, Any]:
        for output in cell.get("outputs", []):
            if output.output_type == "stream":
                output.name = "stdout"
        return cell, resources


def configure(config: Config) -> None:
    """For a course's nbgrader_config.py."""
    take_folders_literally()
    handout = GenerateAssignment.preprocessors.default()
    handout.insert(handout.index(ClearSolutions) + 1, OwnNumbers)
    config.GenerateAssignment.preprocessors = handout
    before = Autograde.sanitize_preprocessors.default()
    after = Autograde.autograde_preprocessors.default()
    after.insert(after.index(Execute) + 1, AllowWarnings)
    config.Autograde.sanitize_preprocessors = [Repair, *before]
    config.Autograde.autograde_preprocessors = after


def settings(root: Path, **which: str) -> Config:
    config = PyFileConfigLoader("nbgrader_config.py", str(root)).load_config()
    configure(config)
    config.CourseDirectory.update(root=str(root), **which)
    # Several students are graded at once, and may have to wait their turn to write.
    config.CourseDirectory.setdefault("db_url", f"sqlite:///{root / 'gradebook.db'}?timeout=60")
    return config


def autograde(root: str, assignment: str, student: str, timeout: int, reply: Connection) -> None:
    """For a process of its own. It replies with why the grading failed, or with nothing."""
    # These matrices are small, and other students are being graded on the other cores.
    os.environ["OMP_NUM_THREADS"] = "1"
    with TemporaryFile("w+", errors="replace") as log:
        for stream in sys.stdout, sys.stderr:  # the student's kernel inherits these
            os.dup2(log.fileno(), stream.fileno())
        try:
            config = settings(Path(root), assignment_id=assignment, student_id=student)
            config.Autograde.force, config.Execute.timeout = True, timeout
            Autograde(CourseDirectory(config=config), config=config, log=LOG).start()
        except Exception:
            log.seek(0)
            reply.send(_cause(log.read() + traceback.format_exc()))
        else:
            reply.send("")


def _cause(log: str) -> str:
    if "DeadKernelError" in log:
        return "it ended Python itself, by exit() or by using up the memory"
    errors = re.findall(r"^[\w.]+(?:Error|Exception)\b.{0,500}", log, re.MULTILINE)
    return errors[0] if errors else "no cause"
