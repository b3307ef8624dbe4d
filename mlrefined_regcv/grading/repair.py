"""Putting a student's notebook back into the shape that was handed out, losing none of its work."""

import copy
from collections import defaultdict

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from . import logins

LOST = "This answer's cell was deleted. Look in the cells nearby."


def recognized(notebook: NotebookNode, handout: NotebookNode) -> int:
    """How many of the handout's cells the notebook has."""
    return len({_origin(cell, handout) for cell in notebook.cells} - {None})


def repaired(notebook: NotebookNode, handout: NotebookNode) -> tuple[NotebookNode, list[str]]:
    """The handout's cells in order, with the student's answers and own cells; and what was amiss.

    An own cell stays behind the cell that it followed.
    """
    copies: dict[str, list[str]] = defaultdict(list)
    own: dict[str, list[NotebookNode]] = defaultdict(list)
    last = ""
    for cell in notebook.cells:
        if origin := _origin(cell, handout):
            last = last if origin in copies else origin
            copies[origin].append(cell.source)
        else:
            own[last].append(_plain(cell.cell_type, cell.source))

    cells, flags = own[""], list[str]()
    for given in handout.cells:
        found = copies[name := _name(given)]
        is_answer = given.metadata.nbgrader.solution
        if name == logins.CELL:
            # The seed's cell comes next, and sees this login and no other. Any other code follows.
            cells.append(login := logins.login_cell(logins.login_of(notebook) or ""))
            login.metadata = copy.deepcopy(given.metadata)
            more = [_plain("code", source) for source in found if not logins.is_plain(source)]
            own["seed"][:0] = more + own.pop(name, [])
            if more or len(found) > 1:
                flags.append(
                    f"The login's cell was copied or has more in it. {login.source} is used."
                )
            continue
        cells += _answered(given, found) if is_answer else [copy.deepcopy(given)]
        cells += own[name]
        if not found and (is_answer or given.cell_type == "code"):
            flags.append(f"The cell {name} was missing.")
        elif len(found) > 1 and is_answer:
            flags.append(f"The cell {name} was copied or split. All its parts are used, in order.")
        elif (
            name == "seed" and found[0].split("#")[0].split() != given.source.split("#")[0].split()
        ):
            flags.append("The notebook has another seed. It is graded with the course's.")
    if logins.CELL in map(_name, handout.cells) and any(
        _is_students_code(cell) and logins.sets_seed(cell.source) for cell in cells
    ):
        flags.append("The student's code sets SEED, so the data may not be the login's.")
    cells = _rejoined(cells)
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return nbformat.v4.new_notebook(cells=cells, metadata=handout.metadata), flags


def _name(cell: NotebookNode) -> str:
    return cell.metadata.nbgrader.grade_id


def _origin(cell: NotebookNode, handout: NotebookNode) -> str | None:
    """Some editors drop a cell's metadata, so its id or its unchanged text will also do."""
    claims = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id"), cell.get("id")
    names = [_name(given) for given in handout.cells]
    fixed = {c.source.strip(): _name(c) for c in handout.cells if not c.metadata.nbgrader.solution}
    return next((claim for claim in claims if claim in names), fixed.get(cell.source.strip()))


def _plain(kind: str, source: str) -> NotebookNode:
    return (nbformat.v4.new_code_cell if kind == "code" else nbformat.v4.new_markdown_cell)(source)


def _answered(given: NotebookNode, sources: list[str]) -> list[NotebookNode]:
    """A copy that was left blank must not undo one that was filled in."""
    parts = [source for source in sources if source.strip() != given.source.strip()] or sources[:1]
    cell = copy.deepcopy(given)
    if given.cell_type != "code":
        cell.source = "\n\n".join(parts) if parts else LOST
        return [cell]
    cell.source, *rest = parts or [f"# {LOST}"]
    return [cell, *(_plain("code", part) for part in rest)]


def _rejoined(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Code that was cut in mid-function or mid-statement is made one cell again."""
    whole: list[NotebookNode] = []
    for cell in cells:
        if whole and _is_students_code(whole[-1]) and _is_students_code(cell):
            first, marks = whole[-1].source, whole[-1].metadata or cell.metadata
            is_cut = cell.source.lstrip("\n")[:1].isspace() or not _compiles(first)
            if is_cut and _compiles(joined := f"{first}\n{cell.source}"):
                whole[-1].source, whole[-1].metadata = joined, marks
                continue
        whole.append(cell)
    return whole


def _is_students_code(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution", True)


def _compiles(source: str) -> bool:
    try:
        compile(TransformerManager().transform_cell(source), "<cell>", "exec")
    except (SyntaxError, ValueError):
        return False
    return True
