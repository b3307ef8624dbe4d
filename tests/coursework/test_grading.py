"""The instructor's page, followed to the letter."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from tests.helpers import ROOT, code_blocks, run_cells

NAMES = ["stopping", "penalties", "project"]
each_assignment = pytest.mark.parametrize("name", NAMES)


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


def test_the_pages_commands_give_the_expected_grades(tmp_path):
    set_up, grade = code_blocks((ROOT / "book/reference/instructors.md").read_text(), "bash")
    shutil.copytree(ROOT / "book/assignments", tmp_path / "clone/book/assignments")
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(
        ["bash", "-ec", set_up], cwd=tmp_path / "clone", env=os.environ | path, check=True
    )

    raises = [("u, c, w = np.split(theta[:-1], 3)", "1 / 0")]
    passes_visible_only = [("+ lam * h(w)", "+ lam * h(w) + bias")]
    work = {
        **{("full", name): (submission(name, 99), 14) for name in NAMES},
        ("partial", "stopping"): (submission("stopping", 2), 5),
        ("empty", "stopping"): (submission("stopping", 0), 0),
        ("raises", "stopping"): (submission("stopping", 99, raises), 12),
        ("hidden", "penalties"): (submission("penalties", 99, passes_visible_only), 12),
    }
    for (student, name), (notebook, _) in work.items():
        (folder := tmp_path / "course/submitted" / student / name).mkdir(parents=True)
        nbformat.write(notebook, folder / f"{name}.ipynb")
    subprocess.run(
        ["bash", "-ec", grade], cwd=tmp_path / "course", env=os.environ | path, check=True
    )

    grades = pd.read_csv(tmp_path / "course/grades.csv").set_index(["student_id", "assignment"])
    assert {key: grades.score[key] for key in work} == {key: work[key][1] for key in work}
    assert set(grades.max_score) == {20}


@each_assignment
def test_students_get_no_solution_and_no_hidden_test(name):
    given, whole = handed_out(name), source(name)
    text = "\n".join(cell.source for cell in given.cells)
    secrets = [
        secret.strip()
        for cell in whole.cells
        for secret in re.findall(r"### BEGIN [A-Z ]+\n(.*?)### END", cell.source, flags=re.DOTALL)
    ]
    secrets += [
        c.source for c in whole.cells if c.cell_type == "markdown" and c.metadata.nbgrader.solution
    ]
    assert len(secrets) >= 10 and [secret for secret in secrets if secret in text] == []
    assert "| Points | For |" in text


@pytest.mark.parametrize(
    "name, answer", [("stopping", "bagged"), ("penalties", "reported"), ("project", "test_wrong")]
)
def test_another_seed_changes_the_answers_and_the_tests_follow(name, answer, tmp_path):
    found = []
    for seed in 2, 2027:
        notebook = source(name)
        assert notebook.cells[1].source.startswith("SEED = 1")
        notebook.cells[1].source = f"SEED = {seed}"
        nbformat.write(notebook, tmp_path / "seeded.ipynb")
        found.append(run_cells(tmp_path / "seeded.ipynb")[answer])
    assert found[0] != found[1]
