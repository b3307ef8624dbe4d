"""Assignments in which each student has their own numbers, and notebooks done for them."""

import copy
import json
import shutil

import nbformat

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
