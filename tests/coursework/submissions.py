"""Notebooks as students would hand them in, and made-up course sites that take them."""

import copy
import csv
import re
import zipfile
import zlib

import nbformat

from mlrefined_regcv.grading.intake import Entry
from tests.helpers import ROOT


def source(name):
    return nbformat.read(ROOT / f"book/assignments/source/{name}/{name}.ipynb", as_version=4)


def handed_out(name):
    with zipfile.ZipFile(ROOT / "_build/coursework.zip") as archive:
        return nbformat.reads(archive.read(f"coursework/assignments/{name}.ipynb").decode(), 4)


def submission(name, solved, edits=()):
    """The student's version, with the first `solved` code answers filled in."""
    notebook, answers = handed_out(name), {cell.id: cell.source for cell in source(name).cells}
    blanks = [cell for cell in notebook.cells if "YOUR CODE HERE" in cell.source]
    for cell in blanks[:solved]:
        cell.source = answers[cell.id]
    for old, new in edits:
        [cell] = [cell for cell in notebook.cells if old in cell.source]
        cell.source = cell.source.replace(old, new)
    return notebook


def cell_of(notebook, id):
    return next(cell for cell in notebook.cells if cell.id == id)


def answering(name, **answers):
    """The model solution, with other code in some cells."""
    notebook = submission(name, 99)
    for id, code in answers.items():
        cell_of(notebook, id).source = code
    return notebook


def pasted(notebook, id, *sources):
    """With the cell replaced by copies that have these sources. None is its own source."""
    cell = cell_of(notebook, id)
    copies = [copy.deepcopy(cell) for _ in sources]
    for at, (new, source) in enumerate(zip(copies, sources, strict=True)):
        new.id, new.source = f"{id}-{at}", cell.source if source is None else source
    at = notebook.cells.index(cell)
    notebook.cells[at : at + 1] = copies
    return notebook


def login(student):
    """On either site: "Student A" is student.a@example.org."""
    return ".".join(re.findall(r"\w+", student.lower())) + "@example.org"


def number(*things):
    return str(10**5 + zlib.crc32(repr(things).encode()) % 10**7)


def export(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, work in files.items():
            archive.writestr(name, work if isinstance(work, str | bytes) else nbformat.writes(work))
    return path


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


class Site:
    """One assignment on a course site. It writes its downloads, `export` and `roster`, in `folder`.

    `work` has each student's notebook, as bytes, text or a node, or None if they handed in nothing.
    `grades` and `feedback` read what grading wrote by the site's own rules, and go by student.
    """

    def __init__(self, folder, work, assignment="penalties", points=20):
        self.work, self.assignment, self.points = work, assignment, points
        stem = folder / f"{type(self).__name__.lower()}-{assignment}"
        self.files = {self.path(who): each for who, each in work.items() if each is not None}
        self.export = export(stem.with_suffix(".zip"), self.files)
        self.roster = stem.with_suffix(".csv")
        with open(self.roster, "w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(self.rows())

    def grades(self, course):
        """A number, or None where the cell is empty."""
        header, *rows = table(course / "upload" / self.assignment / "roster.csv")
        assert header == self.rows()[0] and {len(row) for row in rows} == {len(header)}
        cells = {row[header.index(self.KEY)]: row[header.index(self.column)] for row in rows}
        found = {who: cells[self.key(who)] for who in self.work}
        return {who: float(cell) if cell else None for who, cell in found.items()}

    def feedback(self, course):
        with zipfile.ZipFile(course / "upload" / self.assignment / "feedback.zip") as archive:
            return {self.receiver(name): archive.read(name).decode() for name in archive.namelist()}


class Canvas(Site):
    KEY = "ID"

    @property
    def column(self):
        return f"{self.assignment.title()} ({number(self.assignment)})"

    def key(self, who):
        return number(who)

    def path(self, who):
        name, upload = re.sub(r"\W", "", who.lower()), number(who, self.work[who])
        return f"{name}_{self.key(who)}_{upload}_{self.assignment}.ipynb"

    def rows(self):
        about = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        return [
            [*about, "Quiz (7)", self.column, "Current Score"],
            ["", "", "", "", "", "Manual Posting", "", ""],
            ["    Points Possible", "", "", "", "", "10.00", f"{self.points:.2f}", "(read only)"],
            *([s, self.key(s), "007", login(s), "Section 1", "8.50", "", "85"] for s in self.work),
        ]

    def receiver(self, name):
        """Its first two numbers must be a student's, and that of a file which they handed in."""
        user, upload = [part for part in name.split("/")[-1].split("_") if part.isdigit()][:2]
        [who] = [who for who in self.work if self.key(who) == user]
        assert upload == number(who, self.work[who])
        return who


class Moodle(Site):
    KEY, column = "Identifier", "Grade"

    def key(self, who):
        return f"Participant {number(who, self.assignment)}"

    def path(self, who):
        folder = f"{who.replace('_', ' ')}_{number(who, self.assignment)}_assignsubmission_file"
        return f"{folder}/{self.assignment}.ipynb"

    def rows(self):
        header = ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]
        header += ["Grade can be changed", "Last modified (submission)", "Last modified (grade)"]
        rows = [[*header, "Feedback comments"]]
        for who, each in self.work.items():
            status, when = "Submitted for grading", "Monday, 2 March 2026, 9:05 AM"
            if each is None:
                status, when = "No submission", "-"
            grade = ["", f"{self.points:.2f}", "Yes"]
            rows.append([self.key(who), who, login(who), status, *grade, when, "-", ""])
        return rows

    def receiver(self, name):
        """The folder's name is cut at underscores: anything, the participant, and the plugin."""
        _, participant, *plugin = name.split("/")[0].split("_")[:4]
        assert plugin == ["assignsubmission", "file"]
        [who] = [who for who in self.work if self.key(who) == f"Participant {participant}"]
        return who


def lost_parts(course, name, notebooks):
    """For each student, the tests that their notebook fails when nbgrader grades it."""
    entries = [Entry(s, s, "", name, text=nbformat.writes(nb)) for s, nb in notebooks.items()]
    list(course.graded([course.file(entry) for entry in entries]))
    with course.gradebook() as book:
        grades = {s: book.find_submission_notebook(name, name, s).grades for s in notebooks}
        return {
            student: [g.name for g in own if g.cell_type == "code" and g.score != g.max_score]
            for student, own in grades.items()
        }
