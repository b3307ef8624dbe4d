import gc
import os
import re
from collections import defaultdict
from pathlib import Path

import nbformat
import pytest
from hypothesis import settings

import mlrefined_regcv as rc
from tests.browsing import Visitor, launch, serving
from tests.helpers import SITE
from tests.jupyter import jupyterlab

os.environ["MPLBACKEND"] = "agg"
settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

NO_DATA = "the textbook's data is not ours to ship: see book/reference/maintaining.md"
NOT_QUICK = ["book", "coursework", "site", "widgets", "test_install.py"]


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the book, and slow tests")
    parser.addoption("--fail-on-skip", action="store_true", help="except for want of the data")


def pytest_ignore_collect(collection_path, config):
    return config.getoption("--quick") and collection_path.name in NOT_QUICK or None


def pytest_collection_modifyitems(items, config):
    if config.getoption("--quick"):
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_collection_finish():
    gc.freeze()  # or every search for garbage would go through all the imported libraries


def no_skip(report, config):
    if report.skipped and config.getoption("--fail-on-skip") and NO_DATA not in report.longrepr[2]:
        report.outcome, report.longrepr = "failed", f"Skipping is not allowed: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return no_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return no_skip((yield), collector.config)


def pytest_terminal_summary(terminalreporter, config):
    skipped, write = defaultdict(list), terminalreporter.write_line
    for report in terminalreporter.stats.get("skipped", []):
        skipped[report.longrepr[2].removeprefix("Skipped: ")].append(report.nodeid)
    for reason, tests in skipped.items():
        write(f"Skipped {len(tests)}: {reason}", yellow=True)
        for test in sorted(tests) * config.getoption("--fail-on-skip"):
            write(f"    {test}")
    if set(skipped) - {NO_DATA}:
        write("To install what is missing and run them, on Debian: .ci/run", bold=True)


@pytest.fixture(autouse=True)
def no_progress_bar(monkeypatch):
    """Or what a test captures would depend on how busy the machine is."""
    monkeypatch.setattr("mlrefined_regcv.engine.progress.DELAY", float("inf"))


@pytest.fixture
def toy():
    return rc.split(*rc.noisy_sinusoid(seed=11450))


@pytest.fixture(scope="session")
def textbook():
    return Path(os.environ.get("REGCV_TEXTBOOK_DATA") or pytest.skip(NO_DATA))


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)  # Python may have to start first
    with sync_playwright() as playwright:
        yield launch(playwright) or pytest.skip("neither Chromium nor Chrome is installed")


@pytest.fixture
def visit(browser):
    """Opens pages, and fails the test if one logs an error or asks for anything outside."""
    visitor = Visitor(browser)
    yield visitor
    visitor.close()
    assert visitor.problems == []


@pytest.fixture(scope="session")
def served():
    with serving(SITE.parent) as address:
        yield address


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A folder, and a function from a notebook's name in it to its address."""
    home, folder = tmp_path_factory.mktemp("jupyter"), tmp_path_factory.mktemp("notebooks")
    with jupyterlab(folder, home) as address:
        yield folder, lambda name: address(f"doc/tree/{name}")


@pytest.fixture
def open_notebook(visit, lab):
    def open_notebook(notebook, name):
        if notebook:
            nbformat.write(notebook, lab[0] / name)
        page = visit(lab[1](name))
        page.set_viewport_size({"width": 1200, "height": 7000})  # cells out of view are not drawn
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        return page

    yield open_notebook
    # JupyterLab logs errors of its own, which come from its own files or its server.
    theirs = re.compile(r"/static/lab/|/lab/extensions/|/api/|/lsp/|/formgrader|/nbgrader")
    visit.problems[:] = [problem for problem in visit.problems if not theirs.search(str(problem))]
