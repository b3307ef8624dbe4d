"""Assignments in which each student has their own numbers, and notebooks done for them.

`python -m tests.coursework.own_numbers N` grades the model solutions for N made-up logins.
"""

import copy
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from mlrefined_regcv.grading.course import Course
from tests.coursework.submissions import lost_parts
from tests.helpers import ROOT


def with_own_numbers(folder, *names):
    """A copy of book/assignments in `folder`, with the choice turned on in these, or in all."""
    shutil.copytree(ROOT / "book/assignments", folder, dirs_exist_ok=True)
    for file in folder.glob("source/*/*.ipynb"):
        if file.stem in names or not names:
            text = file.read_text("utf-8").replace("OWN_NUMBERS = False", "OWN_NUMBERS = True")
            file.write_text(text, "utf-8")
    return folder


def solved_by(login, course, name):
    """The course's handout, with this login typed in and the model's answers."""
    notebook = copy.deepcopy(course.handouts[name])
    answers = {
        cell.id: cell.source for cell in nbformat.read(course.notebook("source", name), 4).cells
    }
    answers["student"] = f"LOGIN = {json.dumps(login, ensure_ascii=False)}"
    for cell in notebook.cells:
        if cell.metadata.nbgrader.solution:
            cell.source = answers[cell.id]
    return notebook


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        course = Course(with_own_numbers(Path(folder)))
        for name in course.names:
            logins = [f"{name}{number}@example.edu" for number in range(int(sys.argv[1]))]
            lost = lost_parts(course, name, {one: solved_by(one, course, name) for one in logins})
            failed = {login: parts for login, parts in lost.items() if parts}
            print(f"{name}: {len(failed)} of {len(lost)} fall short {failed or ''}", flush=True)
