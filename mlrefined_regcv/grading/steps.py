"""Steps that are added to nbgrader's own, and the running of all of them for one student."""

import logging
import re
import warnings
from pathlib import Path
from typing import Any

from alembic.script import ScriptDirectory
from nbconvert import NotebookExporter
from nbformat import NotebookNode
from nbgrader import api, dbutil
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions, Execute, NbGraderPreprocessor
from nbgrader.utils import capture_log
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from . import confinement
from .cells import read_notebook, with_ids
from .logins import ask_for_login
from .markup import harmless
from .paths import files_beside, take_folders_literally
from .process import Conditions
from .repair import repaired
from .running import run_and_test
from .upgrades import CONFIG

SECONDS = 120  # for each cell, unless the course gives another limit


class NameCells(NbGraderPreprocessor):
    """Gives every cell an id, by which it is known again, and under which a page stores work."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        return with_ids(nb), resources


class OwnNumbers(NbGraderPreprocessor):
    """Adds the login's cells to the students' version, if the source asks for them."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        ask_for_login(nb)
        return nb, resources


class Repair(NbGraderPreprocessor):
    """Mends copied, split and deleted cells, which would stop the grading of the whole class."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        mended, _ = repaired(nb, _of_course(self, resources, "release"))
        return mended, resources


class RunConfined(Execute):
    """Takes the place of nbgrader's kernel, which has all of the instructor's rights."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        files = files_beside(Path(resources["metadata"]["path"]))
        conditions = Conditions(limit(self.timeout), confinement.required(), files)
        source = _of_course(self, resources, "source")
        run_and_test(nb, source, _of_course(self, resources, "release"), conditions)
        return nb, resources


class OnlyIfConfined(NotebookExporter):
    """Refuses to grade without a sandbox. nbgrader makes it before removing any earlier result."""

    def __init__(self, **settings: Any) -> None:
        confinement.required()
        super().__init__(**settings)


def configure(config: Config) -> None:
    """Add our steps to nbgrader's. A course's nbgrader_config.py calls this."""
    take_folders_literally()
    # For a new gradebook, nbgrader would run the program alembic, which may not be on the path.
    api.get_alembic_version = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head
    generating = GenerateAssignment.preprocessors.default()
    after_solutions = generating.index(ClearSolutions) + 1
    generating[after_solutions:after_solutions] = NameCells, OwnNumbers
    config.GenerateAssignment.preprocessors = generating
    sanitizing = Autograde.sanitize_preprocessors.default()
    grading = Autograde.autograde_preprocessors.default()
    grading[grading.index(Execute)] = RunConfined
    config.Autograde.sanitize_preprocessors = [Repair, *sanitizing]
    config.Autograde.autograde_preprocessors = grading
    config.Autograde.exporter_class = OnlyIfConfined
    # Formgrader's page passes each Markdown cell's HTML through this filter last.
    config.HTMLExporter.filters = {"strip_files_prefix": harmless}


def settings(root: Path, **which: str) -> Config:
    """Return the course's configuration. `which` may name an assignment and a student."""
    config = PyFileConfigLoader(CONFIG, str(root)).load_config()
    configure(config)
    config.CourseDirectory.update(root=str(root), **which)
    # Several students are graded at once, and may have to wait their turn to write.
    config.CourseDirectory.setdefault("db_url", f"sqlite:///{root / 'gradebook.db'}?timeout=60")
    return config


def limit(timeout: int | None) -> int:
    """Return the seconds that a cell has. Graded code always has a limit, if nbgrader has none."""
    return timeout if timeout and timeout > 0 else SECONDS


def generate(root: Path, assignment: str) -> str:
    """Write the students' version. Return why that failed, or ""."""
    return _failure_of(GenerateAssignment, settings(root, assignment_id=assignment, student_id="."))


def autograde(root: Path, assignment: str, student: str, timeout: int) -> str:
    """Grade one notebook. Return why that failed, or ""."""
    config = settings(root, assignment_id=assignment, student_id=student)
    config.Execute.timeout = timeout
    return _failure_of(Autograde, config)


def _failure_of(converter: type, config: Config) -> str:
    """Run one of nbgrader's converters. Return why it failed, or ""."""
    log = logging.getLogger(__name__)
    app = converter(CourseDirectory(config=config), config=config, log=log, force=True)
    with warnings.catch_warnings(action="ignore"):  # nbgrader's own, about its use of SQLAlchemy
        outcome = capture_log(app)
    if outcome["success"]:
        return ""
    text = outcome["log"] + outcome["error"]
    errors = re.findall(r"^[\w.]+(?:Error|Exception)\b.{0,500}", text, re.MULTILINE)
    return errors[0] if errors else "no cause"


def _of_course(step: NbGraderPreprocessor, resources: Any, stage: str) -> NotebookNode:
    """Return the course's "source" or "release" of the notebook that is being graded."""
    about = resources["nbgrader"]
    folders = step.parent.parent.coursedir
    folder = folders.format_path(getattr(folders, f"{stage}_directory"), ".", about["assignment"])
    return read_notebook(Path(folder, f"{about['notebook']}.ipynb"))
