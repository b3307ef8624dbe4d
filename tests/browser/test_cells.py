"""The Python behind a page's cells, run here in CPython."""

import ast
import random
import re

import pytest

from mlrefined_regcv.browser.cells import Session
from mlrefined_regcv.browser.needs import inputs, missing_libraries, prerequisites

SETUP = "import numpy as np\nimport mlrefined_regcv as rc"
CHECK = 'rc.check("total-variation", tv)'


def run(session, *cells, **options):
    printed = []
    return session.run(list(cells), printed.append, **options), "".join(printed)


@pytest.mark.parametrize(
    "cells, needed",
    [
        (["a = 1", "b = 2", "a"], [0]),
        (["a = 1", "a = 2", "a"], [1]),
        (["a = []", "a.append(1)", "a[0] = 2", "a += [3]", "a"], [0, 1, 2, 3]),
        (["a = 1", "def f():\n    return a", "f()"], [0, 1]),
        (["k = run = 1", "for k in [1]:\n    run = k\n    print(run)"], []),
        (["total = 0", "for k in [1]:\n    total += k"], [0]),
        (["x = 1", "[x for x in [2]], lambda x: x"], []),
        (["import math", "import math\nwhile True: pass", "math.pi"], [0]),
        (["a = 1", "a = (", "a"], [1]),
    ],
)
def test_a_cell_needs_only_the_cells_that_made_its_names(cells, needed):
    assert prerequisites(cells) == needed


def test_a_missing_library_is_inherited_with_the_results():
    cells = [SETUP, "from sklearn import datasets\nx = datasets"]
    assert missing_libraries([*cells, "np.sum(x)"]) == ["scikit-learn"]
    assert missing_libraries([*cells, "np.sum(1)"]) == []
    assert missing_libraries([SETUP, "rc.plots.fit"]) == ["matplotlib"]


def value(session, *cells, **options):
    outcome = run(session, *cells, **options)[0]
    return outcome.get("text") or outcome["error"]["what"]


@pytest.mark.parametrize(
    "first, second, expected",
    [
        ("x = 0", "x += 5\nx", "5"),
        ("Y = np.ones(2)", "Y *= 2\nfloat(Y.sum())", "4.0"),
        ("Y = np.ones(2)\nview = Y[:1]", "view[:] += 1\nfloat(Y.sum())", "3.0"),
        ("rng = np.random.RandomState(0)", "int(rng.randint(100))", "44"),
        ("np.random.seed(0)\nn = 100", "int(np.random.randint(n))", "44"),
        ("count = (k for k in range(9))", "next(count)", "0"),
        ("def f(seen=[]):\n    seen.append(1)\n    return len(seen)", "f()", "1"),
        ("class C:\n    n = 0", "C.n += 1\nC.n", "1"),
    ],
)
def test_a_cell_run_again_does_not_compound_its_own_changes(first, second, expected):
    session = Session()
    assert [value(session, SETUP, first, second) for _ in range(3)] == [expected] * 3


def test_any_order_of_runs_and_edits_gives_what_a_run_from_the_top_gives():
    lines = [
        "a.append(len(b))", "b += [sum(a)]", "a = a[1:] + [1]", "c = a", "c.append(7)",
        "b[0] = int(rng.randint(9))", "n = int(rng.randint(9))", "grow(b)", "n += len(c)",
    ]  # fmt: skip
    first = "import numpy as np\nrng = np.random.RandomState(0)\na, b, c, n = [1], [2], [], 0"
    first += "\ndef grow(z):\n    z.append(len(a))"
    for seed in range(30):
        draw, session = random.Random(seed), Session()
        cells = [first, *["n"] * 5]
        for _ in range(12):
            cells[draw.randint(1, 5)] = f"{draw.choice(lines)}\n{draw.choice('abcn')}"
            so_far = cells[: draw.randint(2, 6)]
            exec("\n".join(so_far), names := {})
            assert ast.literal_eval(value(session, *so_far)) == names[so_far[-1][-1]], so_far


def test_an_unchanged_cell_is_not_run_again():
    session, first = Session(), "import os\ndrawn = os.urandom(8)"
    assert value(session, first, "drawn") == value(session, first, "1 and drawn")
    assert value(session, first, "drawn") != value(Session(), first, "drawn")
    assert "NameError" in value(session, "y = 7", "drawn")


def test_of_a_hidden_cell_only_what_is_needed_is_run():
    cells = "import no_such_library\nscale = 3\nno_such_library.draw(scale)", "2 * scale"
    assert value(Session(), *cells, hidden=[0]) == "6"
    assert missing_libraries(cells, [0]) == [] != missing_libraries(cells)


def test_a_cell_that_prints_nothing_shows_what_it_made():
    code = "data = rc.split(*rc.noisy_sinusoid())\nn = 3\n"
    code += "paths = {'a': rc.regularization_path(rc.Polynomial(10), data)}"
    session = Session()
    outcome = run(session, SETUP, code)[0]
    assert [name for name, _ in outcome["made"]] == ["data", "n", "paths"]
    assert outcome["made"][1] == ["n", "3"] and outcome["sweeps"] == ["paths['a']"]
    assert run(session, SETUP, code, *outcome["sweeps"])[0]["figure"]["fit"]["kind"] == "curve"


def test_an_edit_outdates_only_what_it_can_reach():
    found = inputs([f"{SETUP}\nx = 1", "x = 2\nk = 0", "print(x)", "y = x + 1", "np.sqrt(y)"])
    assert found["cells"] == [1, 3, 4]
    first, _, between, *_ = (re.compile(pattern).search for pattern in found["watched"])
    assert between("x *= 2") and not between("k += 1") and not between("print(np.pi)")
    assert first("import numpy as np") and first("np.random.seed(1)") and not first("x = 5")


@pytest.mark.parametrize(
    "first, line",
    [
        ("V = Y.T[0]", "V[:] = 8"),
        ("Z = [0]\nY = Z", "Z.append(3)"),
        ("def grow(v):\n    Y.append(v)", "grow(3)"),
        ("", "np.set_printoptions(precision=2)"),
    ],
)
def test_an_edit_that_reaches_a_variable_by_another_name_outdates_it(first, line):
    watched = inputs([f"Y = make()\n{first}", "pass", "print(Y)"])["watched"][1]
    assert re.search(watched, line) and not re.search(watched, "W[:] = 8")


@pytest.mark.parametrize(
    "code", ["import no_such_library", "%matplotlib inline", "!pip install x", "input()"]
)
def test_what_a_page_cannot_do_is_said(code):
    error = run(Session(), SETUP, code)[0]["error"]
    assert error["needsNotebook"] and error["what"].startswith("A page")


def test_an_error_in_an_earlier_cells_function_is_placed_there():
    cells = SETUP, "\ndef steps(w):\n    return np.dif(w)", "def tv(w):\n    return steps(w)"
    error = run(Session(), *cells, check=CHECK)[0]["error"]
    assert (error["cell"], error["line"], error["code"]) == (1, 3, "return np.dif(w)")
    renamed = run(Session(), SETUP, "def other(w):\n    return 0", check=CHECK)[0]["error"]
    assert renamed["line"] is None and "Keep the function's name" in renamed["what"]


@pytest.mark.parametrize(
    "code, line, what",
    [
        ("def f():\n    return np.zeros(2) @ np.zeros(3)\nf()", 2, "ValueError"),
        ("1\n2 +", 2, "SyntaxError"),
        ("\n\nraise SystemExit", 3, "SystemExit"),
        ("def f():\n    f()\nf()", 2, "RecursionError"),
    ],
)
def test_an_error_names_the_readers_line(code, line, what):
    error = run(Session(), SETUP, code)[0]["error"]
    assert (error["cell"], error["line"]) == (1, line) and error["what"].startswith(what)


def test_printing_is_cut_off_and_earlier_cells_are_silent():
    printed = run(Session(), "a = print('early')", "for _ in range(10**5): print(a)")[1]
    assert printed.startswith("None") and printed.endswith("not shown.]") and len(printed) < 21_000


@pytest.mark.parametrize(
    "ending", [CHECK, "", 'rc.check("choose-model", lambda t, v: np.nanargmin(v))']
)
def test_the_verdict_is_the_exercises_own_however_the_cell_ends(ending):
    outcome = run(Session(), SETUP, f"def tv(w):\n    return w[99]\n{ending}", check=CHECK)[0]
    assert outcome["error"]["line"] == 2
    assert "on line 2, `return w[99]`" in outcome["verdict"]["text"]
