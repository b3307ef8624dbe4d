import pytest

from tests.browsing import BORROW, Visitor, from_opener
from tests.helpers import SITE

FORGET = """async () => {
    localStorage.clear();
    for (const { name } of await indexedDB.databases()) {
        await new Promise((done) => (indexedDB.deleteDatabase(name).onsuccess = done));
    }
}"""


@pytest.fixture(autouse=True)
def built():
    assert (SITE / "index.html").exists(), "build the site first, with `make book`"


@pytest.fixture(scope="session")
def lender(browser, served):
    visitor = Visitor(browser)
    # With no graphics card, a moving progress bar takes time from Python.
    page = visitor(f"{served}/_static/lab/numpy.txt", reduced_motion="reduce")
    page.context.add_init_script(BORROW)
    yield visitor, page
    visitor.close()


@pytest.fixture
def with_python(lender, served):
    """Like `visit`, for pages that share one Python with those of other tests."""
    visitor, opener = lender
    visitor.problems.clear()
    yield lambda name, width=1280: from_opener(opener, f"{served}/{name}.html", width)
    for page in opener.context.pages[1:]:
        page.close()
    opener.evaluate(FORGET)
    assert visitor.problems == []


@pytest.fixture(scope="session")
def shared(browser, served):
    """One playground for many tests, as Python takes seconds to start."""
    visitor = Visitor(browser)
    yield visitor(f"{served}/book/playground.html")
    visitor.close()
    assert visitor.problems == []
