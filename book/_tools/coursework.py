"""Write the zip that students get: the notebooks, assignments, the wheel and a README."""

import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from mlrefined_regcv.grading.course import Course
from mlrefined_regcv.grading.intake import Entry
from mlrefined_regcv.grading.logins import login_cell
from mlrefined_regcv.grading.marks import result_of

ROOT = Path(__file__).resolve().parents[2]

README = """\
Cross-validation by regularization: coursework

You need Python 3.11 or later. In this folder, run:

    python3 -m venv .venv
    .venv/bin/python -m pip install "./{wheel}[notebooks]"
    .venv/bin/python -m jupyterlab

On Windows, in PowerShell or the Command Prompt:

    py -m venv .venv
    .venv\\Scripts\\python -m pip install "./{wheel}[notebooks]"
    .venv\\Scripts\\python -m jupyterlab

Another day, the last line is all that you need. These were tried on Linux only.

index.ipynb    The book's front page. Its chapters are beside it.
practice/      Exercises that check your answers, with hints and solutions.
assignments/   Work to hand in.
"""


def run(module: str, *arguments: str, folder: Path) -> None:
    command = [sys.executable, "-m", module, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{module} failed:\n{done.stdout}{done.stderr}")


def build_wheel(work: Path) -> Path:
    """From a copy, so that nothing left by an earlier build can get in."""
    shutil.copytree(ROOT / "mlrefined_regcv", work / "mlrefined_regcv")
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, work)
    run("build", "--wheel", "--no-isolation", folder=work)
    return next(work.glob("dist/*.whl"))


def student_versions(work: Path) -> list[Path]:
    """The assignments with their solutions and hidden tests taken out."""
    course = Course.prepared(work / "course", ROOT / "book/assignments")
    if shortfalls := model_shortfalls(course):
        sys.exit("\n".join([*shortfalls, "No zip was written. Try another SEED."]))
    return [course.notebook("release", name) for name in course.names]


def model_shortfalls(course: Course) -> list[str]:
    """Grade each model solution as a student's notebook would be."""
    entries = [Entry("model", "model", "", name) for name in course.names]
    for entry in entries:
        model = nbformat.read(course.notebook("source", entry.assignment), 4)
        model.cells.insert(0, login_cell("model"))
        entry.text = nbformat.writes(model)
        course.file(entry)
    found = []
    for entry in list(course.graded(entries)):
        with course.gradebook() as book:
            result = result_of(course, book, entry)
        lost = [
            f"{m.part} fails ({m.remark})."
            for m in result.marks
            if not m.is_written and m.points != m.most
        ]
        if lost or not result.marks:
            causes = " ".join(lost + result.flags)
            found.append(
                f"The model solution of {entry.assignment} falls short: {causes}"
            )
    return found


def pages() -> list[Path]:
    """In the book's own layout, so that the links among them work."""
    patterns = "*.ipynb", "*.md", "practice/*.ipynb", "reference/*.md"
    return sorted(
        page for pattern in patterns for page in ROOT.glob(f"book/{pattern}")
    )


def main(target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as work:
        assignments, wheel = student_versions(Path(work)), build_wheel(Path(work))
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(
                "coursework/README.txt", README.format(wheel=wheel.name)
            )
            archive.write(wheel, f"coursework/{wheel.name}")
            for page in pages():
                text = re.sub(
                    r"\[(coursework.zip)\]\(.*?\)", r"\1", page.read_text("utf-8")
                )
                text = re.sub(r"(assignments/\w+)\.md\)", r"\1.ipynb)", text)
                archive.writestr(
                    f"coursework/{page.relative_to(ROOT / 'book').as_posix()}", text
                )
            for notebook in assignments:
                archive.write(notebook, f"coursework/assignments/{notebook.name}")
    print(f"Wrote {target}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
