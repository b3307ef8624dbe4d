"""Each notebook's marks, from nbgrader's gradebook."""

import json
from dataclasses import dataclass, field
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook

from .course import VERDICTS, Course
from .intake import Entry


class Mark(NamedTuple):
    part: str
    points: float | None  # None until a person has marked it
    most: float
    is_written: bool
    remark: str
    is_outdated: bool = False  # given by hand, to a notebook that this one has replaced


@dataclass
class Result:
    entry: Entry
    most: float  # 0 for practice that was not graded
    flags: list[str]
    marks: list[Mark] = field(default_factory=list)  # none if it was not graded
    illustrated: list[NotebookNode] = field(default_factory=list)  # cells with pasted pictures
    doubts: list[str] = field(default_factory=list)  # about whose it is; kept from the student

    @property
    def score(self) -> float:
        return sum(mark.points or 0 for mark in self.marks)


def result_of(course: Course, book: Gradebook, entry: Entry) -> Result:
    if entry.assignment not in course.names:
        return _of_practice(course, entry)
    place = entry.assignment, entry.student
    result = Result(entry, book.find_assignment(entry.assignment).max_score, list(entry.flags))
    if not (graded := course.notebook("autograded", *place)).exists():
        result.flags = result.flags or ["It has not been graded."]
        return result
    found = book.find_submission_notebook(entry.assignment, *place)
    grades = {grade.name: grade for grade in found.grades}
    comments = {comment.name: comment.comment or "" for comment in found.comments}
    for number, cell in enumerate(nbformat.read(graded, 4).cells, start=1):
        name = cell.metadata.get("nbgrader", {}).get("grade_id", f"number {number}")
        errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
        if any(error.ename in ("CellTimeoutError", "KeyboardInterrupt") for error in errors):
            result.flags.append(f"The cell {name} ran out of time, perhaps in an endless loop.")
        result.flags += [
            f"The cell {name}: {e.evalue}." for e in errors if e.ename == "ModuleNotFoundError"
        ]
        if cell.get("attachments") and cell.metadata.get("nbgrader", {}).get("solution", True):
            result.illustrated.append(cell)
        if grade := grades.get(name):
            remarks = [f"{error.ename}: {error.evalue}"[:300].rstrip(": ") for error in errors[:1]]
            remarks.append(comments.get(name.removesuffix("-tests"), ""))
            is_marked = grade.auto_score is not None or grade.manual_score is not None
            points, is_written = grade.score if is_marked else None, cell.cell_type != "code"
            # nbgrader asks for a marked answer again after any new run, of whatever notebook.
            is_outdated = is_marked and grade.needs_manual_grade and course.is_replaced(entry)
            remark = " ".join(remarks).strip()
            result.marks.append(
                Mark(name, points, grade.max_score, is_written, remark, is_outdated)
            )
    if not any(mark.points != 0 for mark in result.marks):
        result.flags.append("No part earns a point. Is it the blank notebook?")
    return result


def _of_practice(course: Course, entry: Entry) -> Result:
    """One point for each exercise. Those that were attempted come first."""
    file = course.notebook("autograded", entry.assignment, entry.student).with_name(VERDICTS)
    if not file.exists():
        return Result(entry, 0, entry.flags or ["It has not been graded."])
    verdicts = json.loads(file.read_text())
    marks = [Mark(name, int(ok), 1, False, words[:300]) for name, (ok, words) in verdicts.items()]
    marks.sort(key=lambda mark: mark.remark.startswith("Not attempted"))
    blank = [] if any(mark.points for mark in marks) else ["No exercise earns a point."]
    return Result(entry, len(marks), entry.flags + blank, marks)
