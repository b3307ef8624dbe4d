"""The instructor's page, followed to the letter."""

import ast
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

from tests.coursework.submissions import handed_out, pasted, source, submission
from tests.helpers import ROOT, code_blocks

NAMES = ["stopping", "penalties", "project"]
each_assignment = pytest.mark.parametrize("name", NAMES)


def with_seed(clone, name, seed):
    file = clone / f"book/assignments/source/{name}/{name}.ipynb"
    file.write_text(file.read_text().replace("SEED = 1 ", f"SEED = {seed} "))


def test_the_pages_commands_give_the_expected_grades_on_other_seeds(tmp_path):
    *_, set_up, grade = code_blocks((ROOT / "book/reference/grading.md").read_text(), "bash")
    shutil.copytree(ROOT / "book/assignments", tmp_path / "clone/book/assignments")
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for name, seed in {"penalties": 8, "stopping": 2026, "project": 3}.items():
        with_seed(tmp_path / "clone", name, seed)
    subprocess.run(
        ["bash", "-ec", set_up], cwd=tmp_path / "clone", env=os.environ | path, check=True
    )

    raises = [("u, c, w = np.split(theta[:-1], 3)", "1 / 0")]
    work = {
        **{("full", name): (submission(name, 99), 14) for name in NAMES},
        **{("empty", name): (submission(name, 0), 0) for name in NAMES},
        ("raises", "stopping"): (submission("stopping", 99, raises), 12),
        ("copied", "penalties"): (pasted(submission("penalties", 99), "cost", None, None), 14),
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
    given = handed_out(name)
    whole = source(name)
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


def test_the_students_zip_has_no_page_for_instructors_and_no_link_to_one():
    with zipfile.ZipFile(ROOT / "_build/coursework.zip") as archive:
        names = [name for name in archive.namelist() if name.endswith((".md", ".ipynb"))]
        text = "".join(archive.read(name).decode() for name in names)
    assert "coursework/reference/setup.md" in names and "**Vote:**" not in text
    theirs = r"(instructors|course_plan|grading|maintaining|lectures)\.md"
    assert not re.search(theirs, text + " ".join(names))


@each_assignment
def test_every_test_says_why_it_failed(name):
    tests = "\n".join(cell.source for cell in source(name).cells if cell.id.endswith("-tests"))
    asserts = [node for node in ast.walk(ast.parse(tests)) if isinstance(node, ast.Assert)]
    assert asserts and [ast.unparse(node) for node in asserts if not node.msg] == []


def test_the_coursework_is_not_built_if_a_model_solution_falls_short(tmp_path):
    for folder in "book/_tools", "book/assignments/source/penalties":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "book/assignments/nbgrader_config.py", tmp_path / "book/assignments")
    with_seed(tmp_path, "penalties", -1)
    command = [sys.executable, "book/_tools/coursework.py", "out.zip"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode and "penalties falls short, in cell 4 (data)" in done.stderr
    assert not (tmp_path / "out.zip").exists()
