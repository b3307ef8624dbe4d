"""A Sphinx extension that writes each assignment's page from the notebook that students get.

That notebook comes from the students' zip, so no solution or hidden test can reach the site.
"""

import posixpath
import zipfile
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from colab import COURSEWORK
from nbformat import NotebookNode
from sheets import role
from sphinx.application import Sphinx

OPENING = """\
```{note}
You can do all of this assignment in this page, which keeps your work as you type. \
[At its foot](#hand-in) you can download that work, or open a file from another machine.
```"""
CLOSING = """\
## Hand in

The file that you download is an ordinary notebook. Send it to your course's site as it is. \
To work in JupyterLab, <a href="../../_sources/{name}.ipynb" download>download the notebook</a> \
and [set up](../reference/setup.md)."""


def is_assignment(name: str) -> bool:
    return posixpath.dirname(name) == "book/assignments"


def handout(name: str) -> str:
    with zipfile.ZipFile(COURSEWORK) as archive:
        member = f"coursework/{name.removeprefix('book/')}.ipynb"
        return archive.read(member).decode()


def markdown(cell: NotebookNode) -> str:
    opening = f'<div id="nb-{cell.id}" class="lab-{role(cell)}"'
    if role(cell) == "text":
        return f"{cell.source}\n\n{opening}></div>"
    if role(cell) == "editable":
        name = cell.metadata.get("nbgrader", {}).get("grade_id", cell.id)
        opening += f' data-cell="{escape(name)}"'
    language = "python" if cell.cell_type == "code" else "text"
    code = f"`````{language}\n{cell.source}\n`````"
    return f'{opening}><div class="cell_input">\n\n{code}\n\n</div></div>'


def write_page(app: Sphinx, name: str, source: list[str]) -> None:
    if is_assignment(name):
        first, *others = map(markdown, nbformat.reads(handout(name), 4).cells)
        parts = first, OPENING, *others, CLOSING.format(name=name)
        source[0] = "\n\n".join(parts)


def offer_notebook(
    app: Sphinx, name: str, template: str, context: dict[str, Any], _: object
) -> None:
    """The theme's download button gives the page's source."""
    if is_assignment(name):
        context |= {"sourcename": f"{name}.ipynb", "page_source_suffix": ".ipynb"}


def write_notebooks(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        for name in filter(is_assignment, app.env.found_docs):
            Path(app.outdir, f"_sources/{name}.ipynb").write_text(
                handout(name), "utf-8"
            )


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", write_page)
    app.connect("html-page-context", offer_notebook, priority=400)
    app.connect("build-finished", write_notebooks)
    return {"parallel_read_safe": True}
