"""Every page of the built site, as a reader meets it."""

import io
import re
import subprocess
import zipfile
from urllib.parse import unquote, urldefrag, urlparse
from urllib.request import url2pathname

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browsing import Visitor
from tests.helpers import CHAPTERS, PAGES, ROOT, SITE, program
from tests.site import looks
from tests.site.accessibility import serious_findings
from tests.site.figures import check_controls_by_keyboard, check_in_print

OF_EACH_KIND = [
    f"book/{name}"
    for name in (
        "playground",
        "big_picture",
        "your_own_data",
        "practice/classification",
        "reference/api",
    )
]

# A panel's scale, and its two edges without the blank margins that may hang over the screen's.
INKED = """svg => {
    const scale = svg.getScreenCTM().a, { left, right } = svg.getBoundingClientRect();
    const spare = 72 * scale * svg.parentElement.style.getPropertyValue("--spare");
    return [scale, left + spare, right - spare];
}"""


# Whatever Tab stops at that is no control, is no link and does not scroll.
IDLE_STOPS = """() => [...document.querySelectorAll("article [tabindex='0']")]
    .filter((stop) => stop.checkVisibility())
    .filter((stop) => !stop.matches("a, button, input, [role=button], [role=textbox]"))
    .filter((stop) => stop.scrollWidth <= stop.clientWidth)
    .filter((stop) => stop.scrollHeight <= stop.clientHeight)
    .map((stop) => stop.outerHTML.slice(0, 80))"""


def settle(page):
    page.evaluate("window.MathJax?.startup?.promise.then(() => 1)")


@pytest.fixture(scope="module")
def reader(browser, served):
    visitor = Visitor(browser)
    yield visitor, visitor(f"{served}/_static/lab/numpy.txt")
    visitor.close()


@pytest.fixture
def read(reader):
    """Like `visit`, but in one tab for all pages, which then compiles the site's scripts once."""
    visitor, page = reader
    visitor.problems.clear()

    def read(address, width, height, color_scheme):
        page.goto("about:blank")  # or the last page would be laid out again
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(media="screen", color_scheme=color_scheme)
        page.goto(address)
        settle(page)
        return page

    yield read
    assert visitor.problems == []


@pytest.mark.parametrize("name", PAGES)
def test_from_disk_on_a_wide_screen(read, name):
    page = read((SITE / f"{name}.html").as_uri(), 1280, 844, "light")
    assert page.locator(".bd-sidebar-primary").bounding_box()["x"] >= 0
    assert page.locator(".math:not(:has(mjx-container)), mjx-merror").count() == 0
    assert page.evaluate(IDLE_STOPS) == []
    prose = page.locator("article p:not(:has(code)), article td, article li").all_text_contents()
    assert [text for text in prose if re.search(r"\$|\\lambda", text)] == []
    source = (SITE / f"{name}.html").read_text()
    assert (
        re.findall(rf"(?:steps|λ)/s\]|{re.escape(str(ROOT))}|widget-state|ipykernel_", source) == []
    )

    for link in set(page.locator("a[href]").evaluate_all("all => all.map(a => a.href)")):
        url, anchor = urldefrag(link)
        if url.startswith("file:"):
            with open(url2pathname(urlparse(url).path), "rb") as target:
                is_state = anchor.startswith("v=")  # of the playground
                assert (
                    not anchor or is_state or f'id="{unquote(anchor)}"'.encode() in target.read()
                ), link
    has_figures = name in ("book/index", *CHAPTERS)
    if has_figures:
        check_controls_by_keyboard(page)
    assert serious_findings(page) == []
    if has_figures:
        check_in_print(page, source.count('<div class="regcv-panel"'))
    page.set_viewport_size({"width": 642, "height": 844})  # A4, less margins of 2 cm
    page.emulate_media(media="print")
    assert looks.cut_formulas(page) == []
    assert name not in CHAPTERS or looks.space_at_the_end(page) < 1


@pytest.mark.parametrize("name", PAGES)
def test_from_a_sub_path_on_a_dark_phone(read, served, name):
    page = read(f"{served}/{name}.html", 390, 720, "dark")
    assert page.evaluate("document.documentElement.dataset.theme") == "dark"
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator(".math:not(:has(mjx-container))").count() == 0
    assert looks.cut_formulas(page) == []
    for panel in page.locator(".regcv-panel > svg").all():
        pixels_per_point, left, right = panel.evaluate(INKED)
        assert 9 * pixels_per_point >= 10 and 0 <= left < right <= 390
    for figure in page.locator("figure.regcv").all():
        expect(figure).to_have_css("background-color", "rgb(18, 18, 18)")
        looks.check_seen_together(figure, 720)
        assert looks.faint_marks(figure) == looks.overlapping_words(figure) == []
        caption = figure.locator("figcaption").inner_text()
        assert not re.search(r"\b(black|white|(on|at) the (left|right)\b[^-])", caption, re.I)
    for note in page.locator(".alert-info").all():
        ground = note.evaluate("note => getComputedStyle(note).backgroundColor")
        assert looks.contrast(ground, 1) < 1.5
    if name in OF_EACH_KIND:  # the wide screen has checked every page's markup
        assert serious_findings(page) == []
    page.locator("button.primary-toggle:visible").click()
    expect(page.locator("dialog a", has_text="The big picture")).to_be_in_viewport()


@pytest.mark.parametrize(
    "words", ["article pre .mi", "article section:last-of-type > p:last-child"]
)
def test_faint_words_are_found_among_many_that_are_not(visit, words):
    page = visit(SITE / "book/reference/extending.html")
    page.add_style_tag(content=f"{words} {{ color: #bbb !important }}")
    assert {rule for rule, *_ in serious_findings(page)} == {"color-contrast"}


def test_a_request_to_another_server_is_noticed(visit, served):
    page = visit(SITE / "book/reference/credit.html")
    page.add_style_tag(url=(address := f"{served}/_static/book.css"))
    assert visit.problems.pop() == f"outside request: {address}"


def test_the_icons_need_no_script(visit, served):
    page = visit(f"{served}/book/reference/credit.html")
    assert page.request.get(f"{served}/_static/scripts/fontawesome.js").body() == b""
    fonts = "document.fonts.ready.then((all) => [...all].map((f) => [f.family, f.status]))"
    loaded = [family for family, status in page.evaluate(fonts) if status == "loaded"]
    assert any("Font Awesome" in family for family in loaded)
    icons = page.locator(".bd-header-article :is(.fas, .fa-solid)").all()
    assert icons
    for icon in icons:
        assert icon.evaluate("icon => getComputedStyle(icon, '::before').content") != "none"


@pytest.mark.parametrize("name", ["bias_and_variance", "classification"])
def test_a_chapter_that_was_never_scrolled_prints_no_blank_page(visit, tmp_path, name):
    page = visit(SITE / f"book/{name}.html")
    settle(page)
    margin = dict.fromkeys(["top", "right", "bottom", "left"], "2cm")
    page.pdf(path=tmp_path / "a.pdf", format="A4", margin=margin)
    text = subprocess.check_output([program("pdftotext"), tmp_path / "a.pdf", "-"], text=True)
    sheets = text.split("\f")[:-1]
    assert len(sheets) > 5 and all(map(str.strip, sheets))


def test_the_front_door_and_the_downloads(visit, served):
    page = visit(f"{served}/index.html")
    page.wait_for_url("**/book/index.html")
    for name in CHAPTERS:
        link = re.search(
            r'href="\.\./(_sources/[^"]*\.ipynb)"', (SITE / f"{name}.html").read_text()
        )[1]
        notebook = nbformat.reads(page.request.get(f"{served}/{link}").text(), as_version=4)
        assert notebook == nbformat.read(ROOT / f"{name}.ipynb", as_version=4)
    page.goto(f"{served}/book/reference/setup.html")
    with page.expect_download() as download:
        page.locator("article a.download").click()
    assert (
        "coursework/README.txt"
        in zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())).namelist()
    )


def test_hints_and_solutions_are_folded(visit):
    page = visit(SITE / "book/practice/regularizers.html")
    solution = page.locator("details", has_text="Solution").first
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").press("Enter")
    expect(solution.locator("pre")).to_contain_text("np.diff")


def test_no_assignment_source_is_on_the_site():
    files = [file for file in SITE.rglob("*") if file.suffix in (".html", ".ipynb", ".md", ".js")]
    assert len(files) > len(PAGES)
    marker = re.compile(rb"BEGIN SOLUTION(</span>)?(\n|\\n)")  # the manual names it in mid-line
    assert marker.search((ROOT / "book/assignments/source/project/project.ipynb").read_bytes())
    assert [file for file in files if marker.search(file.read_bytes())] == []
