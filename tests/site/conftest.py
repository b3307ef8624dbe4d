import functools
import http.server
import threading

import pytest

from tests.helpers import SITE


@pytest.fixture(autouse=True)
def built():
    assert (SITE / "index.html").exists(), "build the site first, with `make book`"


@pytest.fixture(scope="module")
def served():
    """The site's address on a local server, under a sub-path."""

    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            return self.send_error(404) if "/html/" not in self.path else super().do_GET()

    handler = functools.partial(Quiet, directory=SITE.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/html"
        server.shutdown()
