import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from mlrefined_regcv.grading.course import Course
from mlrefined_regcv.grading.intake import Entry
from tests.coursework.submissions import export
from tests.helpers import ROOT


def test_a_student_is_in_the_gradebook_before_their_notebooks_run_at_once(tmp_path, monkeypatch):
    course = Course.prepared(tmp_path / "course", ROOT / "book/assignments")
    entries = [Entry("s1", "s1", "", name) for name in course.names]
    for entry in entries:
        entry.text = "{}"
        course.file(entry)

    class Pool(ThreadPoolExecutor):
        def __init__(self, *_):
            super().__init__()

        def map(self, *_):
            with course.gradebook() as book:
                return [student.id for student in book.students]

    monkeypatch.setattr("mlrefined_regcv.grading.course.ProcessPoolExecutor", Pool)
    assert list(course.graded(entries)) == ["s1"]


def test_a_new_gradebook_needs_no_program_on_the_path_and_has_nbgraders_version(tmp_path):
    export(tmp_path / "export.zip", {"student1_1_5_penalties.ipynb": "not a notebook"})
    command = [sys.executable, "-m", "mlrefined_regcv.grading", "export.zip", "course"]
    command += ["--sources", ROOT / "book/assignments"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": os.defpath}, check=True)
    with closing(sqlite3.connect(tmp_path / "course/gradebook.db")) as book:
        [(version,)] = book.execute("select version_num from alembic_version")
    theirs = "import nbgrader.api; print(nbgrader.api.get_alembic_version())"
    path = {"PATH": os.path.dirname(sys.executable)}
    said = subprocess.check_output([sys.executable, "-c", theirs], env=os.environ | path, text=True)
    assert version == said.strip()
