"""A student's view: real JupyterLab, on loopback."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

import mlrefined_regcv as rc
from tests.browsing import drawing
from tests.helpers import ROOT
from tests.jupyter import jupyterlab

PATIENCE = 60_000  # milliseconds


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
        page.set_default_timeout(PATIENCE)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        return page

    yield open_notebook
    # JupyterLab logs errors of its own, which come from its own files or its server.
    theirs = re.compile(r"/static/lab/|/lab/extensions/|/api/|/lsp/|/formgrader|/nbgrader")
    visit.problems[:] = [problem for problem in visit.problems if not theirs.search(str(problem))]


def command(page, name):
    page.evaluate("name => jupyterapp.commands.execute(name).then(() => 1)", name)


def test_a_refit_keeps_the_choices_and_a_reopened_notebook_keeps_the_figure(open_notebook):
    page = open_notebook(nbformat.read(ROOT / "book/regularizers.ipynb", as_version=4), "r.ipynb")
    command(page, "notebook:run-all-cells")
    figure, degree = (
        page.locator("figure.regcv").first,
        page.locator(".regcv-live .noUi-handle").first,
    )
    readout = figure.locator(".regcv-readout")
    figure.locator("input").fill("40")
    figure.locator("select").select_option(index=1)
    before = readout.inner_text()
    degree.press("ArrowLeft")
    expect(readout).not_to_have_text(before, timeout=PATIENCE)
    after = readout.inner_text()
    assert figure.locator("select").input_value() == "ℓ₁" and after[:13] == before[:13]
    command(page, "docmanager:save")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    degree.press("ArrowLeft")
    expect(page.locator("regcv-live")).to_contain_text("Run the cell again", timeout=PATIENCE)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.close()

    page = open_notebook(None, "r.ipynb")
    figure = page.locator("figure.regcv").first
    figure.locator("select").select_option(index=1)
    figure.locator("input").fill("40")
    expect(figure.locator(".regcv-readout")).to_have_text(after)
    expect(page.locator("regcv-live")).to_contain_text("Run the cell again", timeout=PATIENCE)
    assert "model not found" not in page.locator(".jp-Notebook").inner_text()


def test_run_a_chapter_move_refit_diverge_and_recover(open_notebook):
    notebook = nbformat.read(ROOT / "book/early_stopping.ipynb", as_version=4)
    page = open_notebook(notebook, "chapter.ipynb")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    figure = page.locator("figure.regcv", has_text="Figure 11.39")
    slider = figure.locator("input")
    slider.wait_for()
    readout, before = figure.locator(".regcv-readout"), drawing(figure)
    opening = readout.inner_text()
    slider.press("ArrowRight")
    assert drawing(figure) != before and readout.inner_text() != opening

    optimizer, steplength = page.locator(".widget-dropdown select").all()
    optimizer.select_option("GradientDescent")
    expect(readout).to_contain_text(re.compile(r"step \d{4} "), timeout=PATIENCE)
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
        ("1,2\n" * 3_000_000, "regcv-live", "cannot upload over 9 MB"),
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
