"""The Python behind a page's cells, run here in CPython."""

import pytest

from mlrefined_regcv.browser.cells import Session
from mlrefined_regcv.browser.needs import missing_libraries, prerequisites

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


def test_each_run_sees_the_variables_of_a_notebook_run_from_the_top():
    session, first = Session(), "import itertools\ncount = itertools.count()\nx = next(count)"
    assert (
        run(session, first, "x += 5\nx")[0] == run(session, first, "x += 5\nx")[0] == {"text": "5"}
    )
    assert run(session, first, "next(count)")[0] == {"text": "1"}  # the first cell ran once
    assert run(session, "x = 7", "x += 5\nx")[0] == {"text": "12"}
    assert "NameError" in run(session, "y = 7", "x")[0]["error"]["what"]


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
    verdict = run(Session(), SETUP, f"def tv(w):\n    return w[99]\n{ending}", check=CHECK)[0][
        "verdict"
    ]
    assert verdict["line"] == 2 and "on line 2, `return w[99]`" in verdict["text"]
