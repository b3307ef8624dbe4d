"""A real JupyterLab, on loopback."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

PATIENCE = 120  # seconds


@contextmanager
def jupyterlab(folder, home):
    """Serves `folder`, with its settings in `home`. Gives a function from a path to its address."""
    token = secrets.token_hex()
    places = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        *("--port=0", f"--IdentityProvider.token={token}", "--expose-app-in-browser"),
        *("--LabApp.news_url=", "--LabApp.extension_manager=readonly"),
        '--ServerApp.tornado_settings={"page_config_data": {"buildCheck": False}}',  # it runs yarn
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with subprocess.Popen(command, cwd=folder, env=os.environ | places) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not (found := [f for f in home.glob("RUNTIME/jpserver-*.json") if f.read_text()]):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            url = json.loads(found[0].read_text())["url"]
            yield lambda path: f"{url}{path}?token={token}"
        finally:
            server.terminate()


def command(page, name):
    page.evaluate("name => jupyterapp.commands.execute(name).then(() => 1)", name)
