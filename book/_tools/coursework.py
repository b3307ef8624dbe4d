"""Write the zip that students get: the notebooks, assignments, the wheel and a README."""

import re
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from mlrefined_regcv.grading.cells import read_notebook
from mlrefined_regcv.grading.course import Course
from mlrefined_regcv.grading.paths import files_beside

ROOT = Path(__file__).resolve().parents[2]
OWN = ROOT / "book/assignments/own"  # the students' versions of an instructor's own
FOR_INSTRUCTORS = "instructors", "course_plan", "grading", "lectures", "maintaining"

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
    """Return each assignment's folder, with its solutions and hidden tests taken out."""
    course = Course.prepared(work / "course", ROOT / "book/assignments")
    folders = {folder.name: folder for folder in OWN.glob("[!.]*/")}
    ours = [name for name in course.names if name not in folders]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(course.check_model, ours))
    folders |= {name: course.notebook("release", name).parent for name in ours}
    return [folders[name] for name in sorted(folders)]


def assignment_files(folders: list[Path]) -> dict[str, bytes]:
    """Return the notebooks and their data, which share one folder of the zip.

    A notebook's metadata lists its own data, for its page.
    """
    contents: dict[str, bytes] = {}
    for folder in folders:
        notebook = read_notebook(folder / f"{folder.name}.ipynb")
        for name, file in files_beside(folder).items():
            if contents.setdefault(name, file.read_bytes()) != file.read_bytes():
                raise ValueError(
                    f"{folder.name} and another assignment each have a different "
                    f"{name}. Rename one of them."
                )
            notebook.metadata.setdefault("data_files", []).append(name)
        contents[f"{folder.name}.ipynb"] = f"{nbformat.writes(notebook)}\n".encode()
    return contents


def pages() -> list[Path]:
    """In the book's own layout, so that the links among them work."""
    patterns = "*.ipynb", "*.md", "practice/*.ipynb", "reference/*.md"
    found = (page for pattern in patterns for page in ROOT.glob(f"book/{pattern}"))
    return sorted(page for page in found if page.stem not in FOR_INSTRUCTORS)


def for_the_zip(text: str) -> str:
    """Return a page's text with only such links as lead somewhere in the zip."""
    absent = rf"coursework\.zip|\b(?:{'|'.join(FOR_INSTRUCTORS)})\.md"
    text = re.sub(rf"\[([^][]*)\]\([^()]*(?:{absent})[^()]*\)", r"\1", text)
    return re.sub(r"(assignments/\w+)\.md\)", r"\1.ipynb)", text)


def main(target: Path) -> None:
    with TemporaryDirectory() as work:
        assignments = assignment_files(student_versions(Path(work)))
        wheel = build_wheel(Path(work))
        contents: dict[str, str | bytes] = {
            "README.txt": README.format(wheel=wheel.name),
            wheel.name: wheel.read_bytes(),
        }
    for page in pages():
        name = page.relative_to(ROOT / "book").as_posix()
        contents[name] = for_the_zip(page.read_text("utf-8"))
    contents |= {f"assignments/{name}": each for name, each in assignments.items()}
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(f"coursework/{name}", content)
    print(f"Wrote {target}")


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except ValueError as error:
        sys.exit(f"{error}\nNo zip was written.")
