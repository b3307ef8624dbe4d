"""What a notebook's cell needs: which earlier cells, and which libraries that a page lacks."""

import ast
import re
import symtable
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

IN_THE_PAGE = {"numpy", "autograd", "mlrefined_regcv", *sys.stdlib_module_names}
# Names of the package that bring in another library, and modules that are known by another name.
LIBRARY_OF = {
    "plots": "matplotlib",
    "Player": "matplotlib",
    "Slider": "matplotlib",
    "live": "ipywidgets",
    "load_csv": "pandas",
    "estimators": "scikit-learn",
    "sklearn": "scikit-learn",
}


class Names(NamedTuple):
    read: set[str]  # before the cell has set them itself
    changed: set[str]
    imported: set[str]


def prerequisites(cells: Sequence[str]) -> list[int]:
    """The earlier cells that must run, in order, for the last one to find its names."""
    needed, waiting = set(), [len(cells) - 1]
    while waiting:
        at = waiting.pop()
        earlier = list(enumerate(map(_names, cells[:at])))
        for name in _names(cells[at]).read:
            # A module is the same wherever it is imported. Anything else is as it was last left.
            sources = [k for k, names in earlier[::-1] if name in names.imported]
            sources = sources or [k for k, names in earlier if name in names.changed]
            if sources and sources[-1] not in needed:
                needed.add(sources[-1])
                waiting.append(sources[-1])
    return sorted(needed)


def missing_libraries(cells: Sequence[str]) -> list[str]:
    """Those that the last cell, or a cell that it needs, would not find in a page."""
    found: set[str] = set()
    for at in [*prerequisites(cells), -1]:
        for node in ast.walk(ast.parse(cells[at])):
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "rc":
                found |= {node.attr} & set(LIBRARY_OF)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for path in (f"{start}{alias.name}".split(".") for alias in node.names):
                    ours = set(path) & set(LIBRARY_OF) if path[0] == "mlrefined_regcv" else set()
                    found |= {path[0]} - IN_THE_PAGE | ours
    return sorted({LIBRARY_OF.get(name, name) for name in found})


@lru_cache(maxsize=200)
def _names(cell: str) -> Names:
    names, assigned = Names(set(), set(), set()), set[str]()
    try:
        for statement in _in_order(ast.parse(cell).body):
            table = symtable.symtable(ast.unparse(statement), "<cell>", "exec")
            altered = set(_altered(statement))
            names.read.update({*_globals_read(table), *altered} - assigned)
            symbols = table.get_symbols()
            names.imported.update(s.get_name() for s in symbols if s.is_imported())
            assigned |= {s.get_name() for s in symbols if s.is_assigned()} | names.imported
            names.changed.update(assigned | altered)
    except SyntaxError:  # whichever cell might need this one must run it, and so report it
        names.changed.update(re.findall(r"^(?:def |class )?(\w+)", cell, re.MULTILINE))
    return names


def _in_order(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """A loop is opened up, so that what it sets and then uses is not looked for elsewhere."""
    for statement in statements:
        if isinstance(statement, ast.For):
            yield ast.For(statement.target, statement.iter, [ast.Pass()], [], lineno=0)
            yield from _in_order(statement.body + statement.orelse)
        else:
            yield statement


def _globals_read(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global())
    for child in table.get_children():
        yield from _globals_read(child)


def _altered(statement: ast.stmt) -> Iterator[str]:
    """Names whose objects may be changed in place: `a += 1`, `a[0] = 1` or `a.append(1)`."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return
    root: ast.AST
    for node in ast.walk(statement):
        if isinstance(node, ast.AugAssign):
            root = node.target
        elif isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
            root = node
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            root = getattr(node.value.func, "value", node)
        else:
            continue
        while isinstance(root, ast.Subscript | ast.Attribute):
            root = root.value
        if isinstance(root, ast.Name):
            yield root.id
