"""The package as a whole: its imports, and the names that are promised to users."""

import ast
import importlib.util
import inspect
import subprocess
import sys

import mlrefined_regcv as rc
from tests.helpers import ROOT

LAYERS = [
    "checks data datasets units networks own_model losses regularizers optimizers progress blocks",
    "csv_files problem cost fast sweep history",
    "solvers",
    "descent stopping path folds bagging landscape",
    "plots exercises",
    "widgets",
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}


def imports(file):
    package = ".".join(file.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}".split(".")[1] for alias in node.names)


def test_imports_point_one_way():
    edges = {
        (file.relative_to(ROOT).with_suffix("").parts[1], imported)
        for file in ROOT.glob("mlrefined_regcv/**/*.py")
        for imported in imports(file)
    }
    assert ("widgets", "plots") in edges
    assert [(a, b) for a, b in edges if a != "__init__" and LEVEL[a] < LEVEL[b]] == []
    assert {b for a, b in edges if a == "plots"}.isdisjoint(
        {"solvers", "path", "stopping", "folds"}
    )


def test_fitting_loads_no_drawing_library():
    program = (
        "import sys, mlrefined_regcv as rc; data = rc.split(*rc.noisy_sinusoid());"
        "rc.early_stopping(rc.Network(), data); rc.regularization_path(rc.Linear(), data, [1]);"
        "print({'matplotlib', 'ipywidgets', 'pandas', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def signature(name, thing):
    if not callable(thing) or thing in (
        rc.Split,
        rc.Sweep,
        rc.KFoldSweep,
        rc.Bag,
        rc.Live,
        rc.SweepWarning,
    ):
        return name  # users do not call these constructors
    parameters = [
        p.replace(annotation=p.empty, default=getattr(p.default, "__name__", p.default))
        if p.default is not p.empty
        else p.replace(annotation=p.empty)
        for p in inspect.signature(thing).parameters.values()
    ]
    return f"{name}{inspect.Signature(parameters)}"


def signatures():
    for prefix, module in ("", rc), ("plots.", rc.plots):
        for name in module.__all__:
            thing = getattr(module, name)
            yield signature(prefix + name, thing)
            if inspect.isclass(thing) and thing is not rc.SweepWarning:
                for member in dir(thing):
                    if member[0] != "_" and member not in ("count_units", "place_units"):
                        value = getattr(thing, member)
                        yield signature(f"{name}.{member}", inspect.isroutine(value) and value)
    yield from (
        f"exercise {name}"
        for name in importlib.import_module("mlrefined_regcv.exercises").EXERCISES
    )


def test_public_signatures_are_as_recorded():
    assert sorted(signatures()) == sorted((ROOT / "tests/signatures.txt").read_text().splitlines())


def test_the_api_page_lists_every_public_name():
    words = (ROOT / "book/reference/api.md").read_text().replace("()", "").split()
    assert [name for name in rc.__all__ if f"mlrefined_regcv.{name}" not in words] == []
