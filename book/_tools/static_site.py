"""A Sphinx extension that leaves out of the site whatever needs a kernel."""

import os
from typing import Any

from sphinx.application import Sphinx


def drop_kernel_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Widget state repeats every figure, and thebe's scripts raise an error when unused."""
    for kind in "script_files", "css_files":
        context[kind][:] = [
            file
            for file in context[kind]
            if "thebe" not in f"{file.filename} {file.attributes}".lower()
            and "widget-state" not in file.attributes.get("type", "")
        ]


def setup(app: Sphinx) -> dict[str, bool]:
    os.environ["TQDM_DISABLE"] = (
        "1"  # kernels inherit it, so no page holds a progress bar
    )
    app.connect("html-page-context", drop_kernel_scripts, priority=900)
    return {"parallel_read_safe": True}
