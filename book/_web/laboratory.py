"""A Sphinx extension that marks the cells that can run in a page, and fills in the playground."""

import json
from base64 import b64encode
from dataclasses import asdict
from html import escape
from pathlib import Path
from typing import Any

import handouts
import moves
import nbformat
import sheets
import source_pages
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from web import TARGET

from questions import questions
from regcv_page import playground, settings, uploads

PLAYGROUND = "book/playground"


def raw(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html")


def data_for_script(data: object, name: str = "lab-data") -> nodes.raw:
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return raw(f'<script type="application/json" id="{name}">{text}</script>')


def add_to_page(app: Sphinx, page: nodes.document, name: str) -> None:
    source = Path(app.env.doc2path(name))
    text = source.read_text("utf-8")
    cell_moves = moves.cell_moves(Path(app.srcdir, "book"))
    if name == PLAYGROUND:
        fill_playground(page)
    elif handouts.is_assignment(name):
        text = handouts.handout(name)
        sheet = sheets.sheet(name, nbformat.reads(text, as_version=4))
        files = handouts.data_files(name).items()
        sheet["files"] = {file: b64encode(content).decode() for file, content in files}
        page += data_for_script({"sheet": sheet, "practice": [], "moves": cell_moves})
        page["script"] = "cells.js"
    elif source.suffix == ".ipynb":
        mark_cells(page, name, source, cell_moves)
    page += data_for_script(text, "page-source")


def fill_playground(page: nodes.document) -> None:
    rules = {
        "version": settings.VERSION,
        "mostPoints": settings.MOST_POINTS,
        "farthest": settings.FARTHEST,
        "largestFile": uploads.LARGEST_FILE,
        "fits": {name: label for name, (label, *_) in uploads.FITS.items()},
        "formerDefaults": settings.FORMER_DEFAULTS,
        "suited": settings.SUITED,
        "settings": {name: asdict(each) for name, each in settings.SETTINGS.items()},
    }
    links = "".join(
        f'<li><a href="{escape(link)}" data-question="{escape(advice)}" '
        f'data-free="{" ".join(free)}">{escape(asked)}</a></li>'
        for asked, advice, link, free in questions()
    )
    for node in list(page.findall(nodes.raw)):
        node.replace_self(raw(node.astext().replace("<!-- questions -->", links)))
    # The opening picture of each version of the links needs no Python.
    openings = [
        {"settings": settings.checked(chosen), "played": playground.play(chosen)}
        for chosen in ({}, *settings.FORMER_DEFAULTS.values())
    ]
    page += data_for_script({"rules": rules, "openings": openings})
    page["script"] = "playground.js"


def mark_cells(page: nodes.document, name: str, source: Path, cell_moves: dict[str, Any]) -> None:
    notebook = nbformat.read(source, as_version=4)
    sheet = sheets.sheet(name, notebook)
    root = "../" * name.count("/")
    for node in list(page.findall(nodes.container)):
        if node.get("nb_element") != "cell_code":
            continue
        cell = notebook.cells[node["cell_index"]]
        part = sheet["cells"][node["cell_index"]]
        before = ""
        after = ""
        if part["role"] == "editable":
            marks = f'id="nb-{cell.id}" data-cell="{cell.id}"'
            if "check" in part:
                marks += f' data-exercise="{cell.id.removesuffix("-answer")}"'
            before = f"<div {marks}>"
            after = "</div>"
        else:
            node["ids"].append(f"nb-{cell.id}")
        if part["role"] != "notebook":
            page["script"] = "cells.js"
        else:
            after = (
                f'<p class="lab-link">This cell needs {escape(cell.metadata.needs)}, '
                "and so cannot run in a page. "
                f'<a href="{root}_sources/{name}.ipynb" download>'
                "Download the notebook</a> to run it.</p>"
            )
        after += links_under(cell, root)
        at = node.parent.index(node)
        node.parent.insert(at + 1, raw(after))
        node.parent.insert(at, raw(before))
    practice = sheets.practice(source.parent) if source.parent.name == "practice" else []
    page += data_for_script({"sheet": sheet, "practice": practice, "moves": cell_moves})


def links_under(cell: nbformat.NotebookNode, root: str) -> str:
    """Return the links to the playground and to the source that a cell's metadata asks for."""
    lines = []
    for words, chosen in cell.metadata.get("playground", {}).items():
        fields = settings.link(settings.suited(chosen))
        address = escape(f"{root}{PLAYGROUND}.html{fields}")
        lines.append(f'In the playground: <a href="{address}">{escape(words)}</a>.')
    if names := cell.metadata.get("source"):
        links = ", ".join(source_pages.link_to(name, root) for name in names)
        lines.append(f"The package's source: {links}.")
    return "".join(f'<p class="lab-link">{line}</p>' for line in lines)


def add_script(
    app: Sphinx,
    name: str,
    template: str,
    context: dict[str, Any],
    page: nodes.document | None,
) -> None:
    if TARGET.exists():
        app.add_js_file("moves.js", loading_method="defer")
        app.add_js_file("lab/site.js", loading_method="defer")
    if TARGET.exists() and page is not None and "script" in page:
        app.add_js_file(f"lab/{page['script']}", loading_method="defer")
        app.add_css_file("lab/lab.css")


def add_files(app: Sphinx, config: Config) -> None:
    if TARGET.exists():
        config.html_static_path.append(str(TARGET.parent))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", add_files, priority=900)
    app.connect("doctree-resolved", add_to_page)
    app.connect("html-page-context", add_script)
    return {"parallel_read_safe": True}
