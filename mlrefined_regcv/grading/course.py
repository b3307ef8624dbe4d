"""A course folder in nbgrader's layout, and the grading of what is filed in it."""

import hashlib
import json
import multiprocessing
import os
import shutil
import sysconfig
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import nbformat
import psutil
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import rmtree

from .exports import label_of
from .intake import PRACTICE, Entry
from .practice import check_practice
from .steps import LOG, autograde, settings

RECORD = "handed_in.json"  # beside each notebook: whose it is, and what was amiss
STAMP = "graded.txt"  # beside each result: the digest of what was graded
VERDICTS = "verdicts.json"  # the result of practice
CELLS_WAITED = 8  # a notebook gets this many times a cell's time limit in all
# nbgrader takes seconds to import. A fork server, where there is one, does so once for the class.
PROCESSES: Any = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
PROCESSES.set_forkserver_preload([autograde.__module__])


class Course:
    def __init__(self, root: Path) -> None:
        # nbgrader runs alembic by name, and this environment may not have been activated.
        os.environ["PATH"] += os.pathsep + sysconfig.get_path("scripts")
        self.root = root.resolve()
        self.names = sorted(folder.name for folder in self.root.glob("source/[!.]*"))
        for name in self.names:
            release, source = self.notebook("release", name), self.notebook("source", name)
            if not release.exists() or release.stat().st_mtime < source.stat().st_mtime:
                self._generate(name)
        self.handouts = {n: nbformat.read(self.notebook("release", n), 4) for n in self.names}

    @classmethod
    def prepared(cls, root: Path, sources: Path) -> "Course":
        if not (root / "source").is_dir():
            if not (sources / "source").is_dir():
                raise ValueError(f"{sources} has no assignments. Run this in the project's clone.")
            pages = shutil.ignore_patterns(*(f"{each.name}.md" for each in sources.glob("*/*")))
            shutil.copytree(sources, root, ignore=pages, dirs_exist_ok=True)
        return cls(root)

    def adopt_practice(self, pages: Path) -> None:
        """The course keeps a copy of the practice pages, and gives credit for what is in it."""
        if not (folder := self.root / PRACTICE).exists() and pages.is_dir():
            folder.mkdir()
            for page in pages.glob("*.ipynb"):
                shutil.copy(page, folder)
        # A fault in a page is the course's, so it is found before any student's file is run.
        check_practice(nbformat.v4.new_notebook(), self.sources(PRACTICE), 1)

    def sources(self, assignment: str) -> list[Path]:
        if assignment in self.names:
            return [self.notebook("source", assignment)]
        return sorted(self.root.glob(f"{PRACTICE}/*.ipynb"))

    def _generate(self, name: str) -> None:
        config = settings(self.root, assignment_id=name, student_id=".")
        config.GenerateAssignment.force = True
        try:
            GenerateAssignment(CourseDirectory(config=config), config=config, log=LOG).start()
        except NbGraderException as error:
            raise ValueError(f"nbgrader could not prepare {name}: {error}") from None

    def notebook(self, stage: str, assignment: str, student: str = ".") -> Path:
        return self.root / stage / student / assignment / f"{assignment}.ipynb"

    def gradebook(self) -> Gradebook:
        folders = CourseDirectory(config=settings(self.root))
        return Gradebook(folders.db_url, folders.course_id)

    def entries(self) -> Iterator[Entry]:
        """All that have been filed, and any notebook that was put in place by hand."""
        for folder in sorted(self.root.glob("submitted/*/*/")):
            student, assignment = folder.parts[-2:]
            if (folder / RECORD).exists():
                entry = Entry(**json.loads((folder / RECORD).read_text("utf-8")))
                yield replace(entry, site=entry.site or label_of(entry.file).site)
            elif assignment in self.names:
                yield Entry(student, student, "", assignment)

    def file(self, entry: Entry) -> Entry:
        """Copy the notebook into the course. One that it replaces is kept."""
        target = self.notebook("submitted", entry.assignment, entry.student)
        target.parent.mkdir(parents=True, exist_ok=True)
        old, new = target.read_bytes() if target.exists() else b"", entry.text.encode()
        if old and entry.is_stray:
            return entry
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

    def is_replaced(self, entry: Entry) -> bool:
        folder = self.notebook("submitted", entry.assignment, entry.student).parent
        return any(folder.glob("*.replaced"))

    def _recorded(self, entry: Entry) -> Entry:
        record = self.notebook("submitted", entry.assignment, entry.student).with_name(RECORD)
        record.write_text(json.dumps(asdict(replace(entry, text=""))), "utf-8")
        return entry

    def graded(self, entries: list[Entry], timeout: int | None = None) -> Iterator[Entry]:
        """Each in a process of its own, so that no accident reaches another student."""
        seconds = timeout or settings(self.root).ExecutePreprocessor.get("timeout", 120)
        with self.gradebook() as book:  # first, or two of a student's notebooks race to add them
            for entry in entries:
                if self.notebook("submitted", entry.assignment, entry.student).exists():
                    book.update_or_create_student(entry.student)
        pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
        try:
            yield from pool.map(lambda entry: self._grade(entry, seconds), entries)
        finally:
            pool.shutdown(cancel_futures=True)

    def _grade(self, entry: Entry, seconds: int) -> Entry:
        place = entry.assignment, entry.student
        notebook, result = (self.notebook(stage, *place) for stage in ("submitted", "autograded"))
        if not notebook.exists():
            return entry
        graded = b"".join(map(Path.read_bytes, [notebook, *self.sources(entry.assignment)]))
        digest, stamp = f"{hashlib.sha256(graded).hexdigest()} {seconds}", result.with_name(STAMP)
        if stamp.exists() and stamp.read_text() == digest:
            return entry
        if entry.assignment in self.names:
            failure = _failure_of(str(self.root), *place, seconds)
        else:
            failure = self._check_practice(notebook, result.with_name(VERDICTS), seconds)
        if failure:
            if result.parent.exists():
                rmtree(str(result.parent))  # nbgrader's files are read-only
            entry.flags.append(f"It could not be graded: {failure}.")
            return self._recorded(entry)
        stamp.write_text(digest)
        return entry

    def _check_practice(self, notebook: Path, result: Path, seconds: int) -> str:
        try:
            verdicts = check_practice(nbformat.read(notebook, 4), self.sources(PRACTICE), seconds)
        except ValueError as error:
            return str(error).rstrip(".")
        result.parent.mkdir(parents=True, exist_ok=True)
        result.write_text(json.dumps({k: [v.correct, repr(v)] for k, v in verdicts.items()}))
        return "" if verdicts else f"the course has no exercises in its folder {PRACTICE}"


def _failure_of(root: str, assignment: str, student: str, seconds: int) -> str:
    limit, (cause, sender) = CELLS_WAITED * seconds + 60, PROCESSES.Pipe(duplex=False)
    process = PROCESSES.Process(target=autograde, args=(root, assignment, student, seconds, sender))
    with cause, sender:
        process.start()
        process.join(limit)
        if process.is_alive():
            running = psutil.Process(process.pid)
            for each in [*running.children(recursive=True), running]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
            return f"it was still running after {limit} s, and would not be interrupted"
        return cause.recv() if cause.poll() else "no cause"
