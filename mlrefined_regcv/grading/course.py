"""A course folder in nbgrader's layout, and the grading of what is filed in it."""

import hashlib
import json
import multiprocessing
import os
import shutil
import sys
from collections.abc import Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import is_locked, rmtree

from . import confinement, steps
from .candidates import Candidate, with_earlier
from .cells import grade_id, read_notebook
from .exports import label_of
from .intake import PRACTICE, Entry
from .logins import login_cell
from .paths import RECORD, files_beside
from .practice import check_practice
from .process import Conditions
from .repair import repaired
from .running import run_and_test
from .slips import check_source, shortfall
from .upgrades import CONFIG, add_to_config

STAMP = "graded.txt"  # beside each result: the digest of what was graded
VERDICTS = "verdicts.json"  # the result of practice
# nbgrader takes seconds to import. A forked process has it already, but only Linux forks safely.
PROCESSES = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


def start_course(root: Path, sources: Path) -> None:
    """Give a new course folder its own copy of the assignments in `sources`."""
    if not (root / "source").is_dir():
        if not (sources / "source").is_dir():
            raise ValueError(f"{sources} has no assignments. Run this in the project's clone.")
        shutil.copytree(sources / "source", root / "source")
        if not (root / CONFIG).exists():
            shutil.copy(sources / CONFIG, root)


class Course:
    def __init__(self, root: Path, only: str = "") -> None:
        """Open the folder, and bring the students' versions up to date: all, or `only` one."""
        self.root = root.resolve()
        add_to_config(self.root)
        self.seconds = steps.limit(steps.settings(self.root).ExecutePreprocessor.get("timeout"))
        folders = self.root.glob("source/[!.]*/")
        self.names = [only] if only else sorted(folder.name for folder in folders)
        for name in self.names:
            if self._is_stale(name):
                check_source(self.notebook("source", name))
                if failure := steps.generate(self.root, name):
                    raise ValueError(f"nbgrader could not prepare {name}: {failure}")
        self.handouts = {name: read_notebook(self.notebook("release", name)) for name in self.names}

    @classmethod
    def prepared(cls, root: Path, sources: Path) -> "Course":
        """Return the course in `root`, which is started from `sources` if it is new."""
        start_course(root, sources)
        return cls(root)

    def _is_stale(self, name: str) -> bool:
        """Return whether the students' version is missing, or older than its source."""
        source = self.notebook("source", name)
        release = self.notebook("release", name)
        if not source.exists() or not release.exists():
            return True
        is_edited = release.stat().st_mtime < source.stat().st_mtime
        return is_edited or _contents(source.parent) != _contents(release.parent)

    def adopt_practice(self, pages: Path) -> None:
        """Copy the practice pages into the course, once. Credit is given by that copy."""
        folder = self.root / PRACTICE
        if not folder.exists() and pages.is_dir():
            folder.mkdir()
            for page in pages.glob("*.ipynb"):
                shutil.copy(page, folder)
        # A fault in a page is the course's, so it is found before any student's file is run.
        check_practice(nbformat.v4.new_notebook(), self.sources(PRACTICE), 1)

    def sources(self, assignment: str) -> list[Path]:
        """Return the course's files that an assignment, or the practice, is graded by."""
        if assignment in self.names:
            source = self.notebook("source", assignment)
            return [source, *files_beside(source.parent).values()]
        return sorted(self.root.glob(f"{PRACTICE}/*.ipynb"))

    def notebook(self, stage: str, assignment: str, student: str = ".") -> Path:
        """Return a notebook's path at one of nbgrader's stages, such as "source" or "submitted"."""
        return self.root / stage / student / assignment / f"{assignment}.ipynb"

    def gradebook(self) -> Gradebook:
        folders = CourseDirectory(config=steps.settings(self.root))
        return Gradebook(folders.db_url, folders.course_id)

    def entries(self) -> Iterator[Entry]:
        """Yield every entry that has been filed, and one for each notebook put there by hand."""
        for folder in sorted(self.root.glob("submitted/*/*/")):
            student, assignment = folder.parts[-2:]
            if entry := _record_in(folder):
                yield entry
            elif assignment in self.names:
                yield Entry(student, student, "", assignment)

    def choices(self, entry: Entry) -> list[Candidate]:
        """Return the notebooks that could count for an entry that has been filed."""
        notebook = self.notebook("submitted", entry.assignment, entry.student)
        if entry.candidates or not notebook.exists():
            return entry.candidates
        return [Candidate(entry.file, entry.late, notebook.read_bytes().decode(errors="replace"))]

    def _candidates(self, entry: Entry) -> list[Candidate]:
        """Return the notebooks that could count for a new entry, given what is filed already."""
        earlier = _record_in(self.notebook("submitted", entry.assignment, entry.student).parent)
        return with_earlier(entry.candidates, self.choices(earlier) if earlier else [])

    def codes(self, entry: Entry) -> list[str]:
        """Return the code by which the instructor can accept each of the entry's notebooks."""
        return [candidate.code(entry.student) for candidate in self._candidates(entry)]

    def file(self, entry: Entry, accepted: Collection[str] = ()) -> Entry:
        """Copy the notebook into the course, and return its entry. One that it replaces is kept.

        `accepted` has the codes of notebooks that the instructor has now said are to count.
        """
        target = self.notebook("submitted", entry.assignment, entry.student)
        target.parent.mkdir(parents=True, exist_ok=True)
        old = target.read_bytes() if target.exists() else b""
        if old and entry.is_stray:
            return entry
        if entry.candidates:
            self._choose(entry, accepted, old)
        new = entry.text.encode()
        if old and not new:
            entry.flags.append("The grade is for the notebook that was handed in before.")
        elif old != new:
            if old:
                digest = hashlib.sha256(old).hexdigest()[:8]
                target.replace(target.with_suffix(f".{digest}.replaced"))
            target.write_bytes(new)
        if self.is_replaced(entry):
            entry.flags.append("It replaces an earlier notebook. Check any marks given by hand.")
        return self._recorded(entry)

    def _choose(self, entry: Entry, accepted: Collection[str], filed: bytes) -> None:
        """Take the accepted notebook, or else the latest. A decision lasts until another comes."""
        candidates = self._candidates(entry)
        chosen = [
            candidate for candidate in candidates if candidate.code(entry.student) in accepted
        ]
        if len(chosen) > 1:
            raise ValueError(f"Two notebooks of {entry.name} are accepted. Give one code.")
        earlier = _record_in(self.notebook("submitted", entry.assignment, entry.student).parent)
        if not chosen and earlier and earlier.is_accepted:
            known = {candidate.text for candidate in self.choices(earlier)}
            if all(candidate.text in known for candidate in candidates):
                chosen = [candidate for candidate in candidates if candidate.text.encode() == filed]
        entry.is_accepted = bool(chosen)
        counted = (chosen or candidates)[-1]
        entry.file = counted.file
        entry.late = counted.late
        entry.text = counted.text
        entry.flags += counted.flags
        entry.candidates = candidates if len(candidates) > 1 else []

    def is_replaced(self, entry: Entry) -> bool:
        """Return whether the entry's notebook has taken the place of an earlier one."""
        folder = self.notebook("submitted", entry.assignment, entry.student).parent
        return any(folder.glob("*.replaced"))

    def _recorded(self, entry: Entry) -> Entry:
        """Write the entry's record beside its notebook, and return the entry."""
        record = self.notebook("submitted", entry.assignment, entry.student).with_name(RECORD)
        record.write_text(json.dumps(asdict(replace(entry, text=""))), "utf-8")
        return entry

    def graded(self, entries: list[Entry], timeout: int | None = None) -> Iterator[Entry]:
        """Yield each entry once it is graded. Several are graded at once."""
        self.seconds = timeout or self.seconds
        with self.gradebook() as book:  # first, or two of a student's notebooks race to add them
            for entry in entries:
                if self.notebook("submitted", entry.assignment, entry.student).exists():
                    book.update_or_create_student(entry.student)
        # These are processes, since nbgrader changes the working directory.
        pool = ProcessPoolExecutor(min(4, os.cpu_count() or 1), PROCESSES)
        try:
            yield from pool.map(self._grade, entries)
        finally:
            pool.shutdown(cancel_futures=True)

    def tested(
        self, name: str, notebook: NotebookNode, is_confined: bool
    ) -> tuple[NotebookNode, dict[str, float]]:
        """Return the notebook as it was run, and each test's points. Nothing is recorded."""
        mended, _ = repaired(notebook, self.handouts[name])
        with self.gradebook() as book:
            for cell in filter(is_locked, mended.cells):  # this puts back the hidden tests
                cell.source = book.find_source_cell(grade_id(cell), name, name).source
        source = read_notebook(self.notebook("source", name))
        data = files_beside(self.notebook("release", name).parent)
        conditions = Conditions(self.seconds, is_confined, data)
        return mended, run_and_test(mended, source, self.handouts[name], conditions)

    def check_model(self, name: str) -> None:
        """Grade the model solution as a student's would be. A point lost is a ValueError."""
        file = self.notebook("source", name)
        source = read_notebook(file)
        model = NotebookNode(source, cells=[login_cell("model"), *source.cells])
        # This is the instructor's own code, so it also runs on a system that cannot confine.
        ran, points = self.tested(name, model, is_confined=not confinement.obstacle())
        if slip := shortfall(source, ran, points):
            raise ValueError(f"The model solution of {name} falls short, in {slip}")

    def _grade(self, entry: Entry) -> Entry:
        """Grade the entry, unless nothing has changed. Return it, with a flag if that failed."""
        notebook = self.notebook("submitted", entry.assignment, entry.student)
        result = self.notebook("autograded", entry.assignment, entry.student)
        if not notebook.exists():
            return entry
        for candidate in entry.candidates:
            self._score(entry.assignment, candidate)
            self._recorded(entry)
        digest = self._digest(entry.assignment, notebook.read_bytes())
        stamp = result.with_name(STAMP)
        if stamp.exists() and stamp.read_text() == digest:
            return entry
        if entry.assignment in self.names:
            failure = steps.autograde(self.root, entry.assignment, entry.student, self.seconds)
        else:
            failure = self._check_practice(notebook, result.with_name(VERDICTS))
        if failure:
            if result.parent.exists():
                rmtree(str(result.parent))  # nbgrader's files are read-only
            entry.flags.append(f"It could not be graded: {failure}.")
            return self._recorded(entry)
        stamp.write_text(digest)
        return entry

    def _digest(self, assignment: str, notebook: bytes) -> str:
        """Return a text that changes whenever the result of grading this notebook might."""
        graded = b"".join([notebook, *map(Path.read_bytes, self.sources(assignment))])
        return f"{hashlib.sha256(graded).hexdigest()} {self.seconds}"

    def _score(self, assignment: str, candidate: Candidate) -> None:
        """Give a notebook its score from tests, so that the instructor can choose by it."""
        digest = self._digest(assignment, candidate.text.encode())
        if candidate.digest == digest:
            return
        notebook = nbformat.reads(candidate.text, 4)
        if assignment in self.names:
            _, points = self.tested(assignment, notebook, confinement.required())
            candidate.test_score = sum(points.values())
        else:
            with suppress(ValueError):  # grading it will say why
                verdicts = check_practice(notebook, self.sources(PRACTICE), self.seconds)
                candidate.test_score = sum(map(bool, verdicts.values()))
        candidate.digest = digest

    def _check_practice(self, notebook: Path, result: Path) -> str:
        """Write the verdicts to the file `result`. Return why that failed, or ""."""
        pages = self.sources(PRACTICE)
        try:
            verdicts = check_practice(nbformat.read(notebook, 4), pages, self.seconds)
        except ValueError as error:
            return str(error).rstrip(".")
        result.parent.mkdir(parents=True, exist_ok=True)
        record = {name: [verdict.correct, repr(verdict)] for name, verdict in verdicts.items()}
        result.write_text(json.dumps(record))
        return "" if verdicts else f"the course has no exercises in its folder {PRACTICE}"


def _record_in(folder: Path) -> Entry | None:
    """Return the entry that was filed in this folder, if one was."""
    if not (folder / RECORD).exists():
        return None
    fields = json.loads((folder / RECORD).read_text("utf-8"))
    fields["candidates"] = [Candidate(**candidate) for candidate in fields.get("candidates", [])]
    entry = Entry(**fields)
    return replace(entry, site=entry.site or label_of(entry.file).site)


def _contents(folder: Path) -> dict[str, bytes]:
    return {name: file.read_bytes() for name, file in files_beside(folder).items()}
