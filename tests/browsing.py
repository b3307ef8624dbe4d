import contextlib
import functools
import http.server
import shutil
import threading
from urllib.parse import urlparse

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # no other host can be reached
]


# The shell draws pages with the same engine, and builds no window for each: half the work.
PROGRAMS = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
# A page that another has opened borrows that one's Python, which takes seconds to start.
BORROW = """if (window.opener) window.Worker = class {
    constructor(address, options) {
        const worker = (opener.python ??= new opener.Worker(address, options));
        worker.onmessage = (event) => this.onmessage(event);
        this.postMessage = (message) => worker.postMessage(message);
        this.terminate = () => (worker.terminate(), (opener.python = null));
    }
}"""


def launch(playwright):
    """A browser on the path, or else Chrome where its installer puts it. None if there is none."""
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    try:
        return playwright.chromium.launch(
            executable_path=program, channel=None if program else "chrome", args=QUIET
        )
    except Exception as error:
        if program or "is not found" not in str(error):
            raise


@contextlib.contextmanager
def serving(folder):
    """The address of the site in `folder`/html, on a local server and under a sub-path."""

    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            return self.send_error(404) if "/html/" not in self.path else super().do_GET()

    handler = functools.partial(Quiet, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/html"
        server.shutdown()


def from_opener(opener, address, width=1280):
    """A page in the same window group as `opener`, so that they can share one Python."""
    with opener.expect_popup() as popup:
        opener.evaluate("void open()")
    popup.value.set_viewport_size({"width": width, "height": 844})
    popup.value.goto(address)
    return popup.value


class Visitor:
    def __init__(self, browser):
        self.browser, self.contexts, self.problems = browser, [], []

    def __call__(self, address, width=1280, **options):
        url = address if isinstance(address, str) else address.as_uri()
        context = self.browser.new_context(viewport={"width": width, "height": 844}, **options)
        self.contexts.append(context)
        context.on("request", lambda request: self.note_if_outside(request.url, url))
        context.on("weberror", lambda error: self.problems.append(str(error.error)))
        context.on(
            "console", lambda m: m.type == "error" and self.problems.append((m.text, m.location))
        )
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.goto(url)
        return page

    def note_if_outside(self, asked, site):
        if asked.startswith("http") and urlparse(asked).netloc != urlparse(site).netloc:
            self.problems.append(f"outside request: {asked}")

    def close(self):
        for context in self.contexts:
            context.close()


def drawing(figure):
    """The SVG of everything that moves."""
    return figure.locator("[data-slot]").evaluate_all("all => all.map(g => g.innerHTML).join()")


def finish(page):
    """Wait until Python has answered everything that it was asked."""
    idle = "!document.querySelector('.lab-activity:not([hidden])')"
    page.wait_for_function(idle, polling=50, timeout=1_800_000)


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()
    finish(getattr(place, "page", place))


def downloaded(page, button, folder):
    with page.expect_download() as download:
        press(page, button)
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


def open_file(page, file):
    """Open a notebook in a page of cells, and return what the page says of it."""
    report = page.locator(".lab-progress p[aria-live]")
    report.evaluate("report => report.replaceChildren()")
    with page.expect_file_chooser() as chooser:
        press(page, "Open a file")
    chooser.value.set_files(file)
    report.wait_for()
    return report.inner_text()


def drag(page, row, right, down):
    point = page.locator(f'[data-point="{row}"]')
    point.scroll_into_view_if_needed()
    box = point.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right, y + down, steps=5)
    page.mouse.up()
    finish(page)
