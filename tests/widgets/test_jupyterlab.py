"""A student's view: real JupyterLab, on loopback."""

import json
import os
import re
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

import mlrefined_regcv as rc
from tests.browsing import drawing
from tests.helpers import ROOT

PATIENCE = 60_000  # milliseconds


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A folder, and a function from a notebook's name in it to its address."""
    home, folder = tmp_path_factory.mktemp("jupyter"), tmp_path_factory.mktemp("notebooks")
    token = secrets.token_hex()
    places = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        *("--port=0", f"--IdentityProvider.token={token}", "--expose-app-in-browser"),
        *("--LabApp.news_url=", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with subprocess.Popen(command, cwd=folder, env=os.environ | places) as server:
        try:
            deadline = time.monotonic() + PATIENCE / 1000
            while not (found := [f for f in home.glob("RUNTIME/jpserver-*.json") if f.read_text()]):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            url = json.loads(found[0].read_text())["url"]
            yield folder, lambda name: f"{url}doc/tree/{name}?token={token}"
        finally:
            server.terminate()


@pytest.fixture
def open_notebook(visit, lab):
    def open_notebook(notebook, name):
        nbformat.write(notebook, lab[0] / name)
        page = visit(lab[1](name))
        page.set_viewport_size({"width": 1200, "height": 7000})  # cells out of view are not drawn
        page.set_default_timeout(PATIENCE)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        return page

    yield open_notebook
    # JupyterLab's own extensions log errors that are not ours. A request outside still counts.
    visit.problems[:] = [problem for problem in visit.problems if "outside" in problem]


def test_run_a_chapter_move_refit_diverge_and_recover(open_notebook):
    notebook = nbformat.read(ROOT / "book/early_stopping.ipynb", as_version=4)
    page = open_notebook(notebook, "chapter.ipynb")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    figure, slider = page.locator("figure.regcv"), page.locator("figure.regcv input")
    slider.wait_for()
    readout, before = figure.locator(".regcv-readout"), drawing(figure)
    opening = readout.inner_text()
    slider.press("ArrowRight")
    assert drawing(figure) != before and readout.inner_text() != opening

    optimizer, steplength = page.locator(".widget-dropdown select").all()
    optimizer.select_option("GradientDescent")
    expect(readout).to_contain_text("step 5000", timeout=PATIENCE)
    steplength.select_option("1.0")
    expect(figure).to_contain_text(re.compile("diverged.*steplength"), timeout=PATIENCE)
    steplength.select_option("0.003")
    optimizer.select_option("Adam")
    expect(readout).to_have_text(opening, timeout=PATIENCE)
    assert figure.locator(".regcv-note").count() == 0 and drawing(figure) == before


def test_upload_a_file(open_notebook):
    notebook = nbformat.read(ROOT / "book/your_own_data.ipynb", as_version=4)
    page = open_notebook(notebook, "own.ipynb")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    rows = "".join(f"\n{k},{k % 5 + k}" for k in range(40))
    for text, place, shown in [
        (f"<b>,cost in $ per ${rows}\nx,1", ".alert-danger", "row 42, column 1 ('<b>') is 'x'"),
        (f"<b>,cost in $ per ${rows}", "figcaption", "from <b>."),
    ]:
        with page.expect_file_chooser() as chooser:
            page.locator(".widget-upload").click()
        chooser.value.set_files({"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode()})
        expect(page.locator(place)).to_contain_text(shown, timeout=PATIENCE)
    expect(page.locator("figcaption")).to_contain_text("cost in $ per $")


def test_an_untrusted_notebook_shows_pictures(open_notebook, toy):
    player = rc.explore(rc.regularization_path(rc.Polynomial(10), toy, [9, 0.01, 0]))
    output = nbformat.v4.new_output("display_data", player._repr_mimebundle_())
    cell = nbformat.v4.new_code_cell("player", outputs=[output])
    page = open_notebook(
        nbformat.v4.new_notebook(
            cells=[cell], metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        ),
        "untrusted.ipynb",
    )
    pictures = page.locator(".jp-OutputArea img")
    expect(pictures).to_have_count(2)
    assert pictures.first.evaluate("img => img.naturalWidth") > 300
    assert "pieces" not in page.locator(".jp-OutputArea").inner_text()
