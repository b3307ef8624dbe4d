"""A Sphinx extension that fits pages for a static host: no kernel, and a preview when shared."""

import os
import re
import textwrap
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from mlrefined_regcv.views import colors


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


def tidy_warnings(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """A warning that a chapter shows on purpose starts with a temporary file's name."""
    for block in doctree.findall(nodes.literal_block):
        if "stderr" in block["classes"]:
            block.rawsource = re.sub(
                r"(?m)^.*\.py:\d+: (.*\n)(  .*\n)?", r"\1", block.astext()
            )
            block[:] = [nodes.Text(block.rawsource)]


def code_after_output(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Hidden code follows its figure, for the keyboard as for the eye."""
    for cell in doctree.findall(nodes.container):
        if cell.get("hide_mode") == "input":
            cell.children.reverse()


def describe(
    app: Sphinx,
    page: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    """Services that show a preview need its whole address, which SITE_URL gives."""
    if doctree is None:
        return
    prose = (
        p
        for p in doctree.findall(nodes.paragraph)
        if isinstance(p.parent, nodes.section)
    )
    opening = next(prose).astext().replace("\\lambda", "λ")
    summary = textwrap.shorten(opening, 200, placeholder="…")
    site = os.environ.get("SITE_URL")
    root = f"{site.rstrip('/')}/" if site else "../" * page.count("/")
    title = doctree.next_node(nodes.title).astext()
    tags = {
        'name="description"': summary,
        'property="og:title"': f"{title} · {app.config.html_title}",
        'property="og:description"': summary,
        'property="og:image"': f"{root}_static/picture.png",
        'name="twitter:card"': "summary_large_image",
    }
    context["metatags"] = context.get("metatags", "") + "".join(
        f'<meta {name} content="{escape(content)}">'
        for name, content in tags.items()
    )


def write_top_page(app: Sphinx, error: Exception | None) -> None:
    """The top address only redirects, and services that make previews do not follow that."""
    if error is None:
        site = Path(app.outdir)
        front = (site / f"{app.config.root_doc}.html").read_text("utf-8")
        tags = re.findall(
            r'<meta (?:name="(?:description|twitter)|property="og)[^>]*>', front
        )
        redirect = f'<meta http-equiv="Refresh" content="0; url={app.config.root_doc}.html">'
        head = f'<meta charset="utf-8">{redirect}{"".join(tags)}'
        head += '<link rel="icon" href="_static/icon.svg">'
        (site / "index.html").write_text(
            head.replace('"../_static', '"_static'), "utf-8"
        )


def drop_icon_script(app: Sphinx, error: Exception | None) -> None:
    """The theme's icons are in its font too, so no reader need load 1.5 MB of them as a script."""
    if error is None:
        Path(app.outdir, "_static/scripts/fontawesome.js").write_text("")


def write_colors(app: Sphinx) -> None:
    """Figures are drawn in their colours for paper, which is how they are saved and printed."""
    swaps = "".join(
        f'[{part}="{light}"] {{ {part}: {dark} }}\n'
        for light, dark in colors.DARK.items()
        for part in ("fill", "stroke")
    )
    folder = Path(app.outdir, "_static")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "colors.css").write_text(
        f":root {{ {colors.css_variables()} }}\n"
        '@media screen { html[data-theme="dark"] {\n'
        f"figure.regcv {{ color-scheme: dark; {colors.css_variables(dark=True)} }}\n"
        f":is(.lab-panel, .regcv-panel) {{\n{swaps}}} }} }}"
    )
    app.add_css_file("colors.css")


def read_in_parallel(app: Sphinx) -> None:
    """Notebooks run as they are read, and jupyter-book has no option for several at once."""
    app.parallel = min(4, os.cpu_count() or 1)
    # Those that do not say are for numbering, LaTeX and MathJax's files, and come after reading.
    for extension in app.extensions.values():
        if extension.parallel_read_safe is None:
            extension.parallel_read_safe = True


def setup(app: Sphinx) -> dict[str, bool]:
    os.environ["TQDM_DISABLE"] = (
        "1"  # kernels inherit it, so no page holds a progress bar
    )
    app.connect("builder-inited", read_in_parallel)
    app.connect("builder-inited", write_colors)
    app.connect("html-page-context", drop_kernel_scripts, priority=900)
    app.connect("doctree-resolved", tidy_warnings)
    app.connect("doctree-resolved", code_after_output)
    app.connect("html-page-context", describe)
    app.connect("build-finished", write_top_page)
    app.connect("build-finished", drop_icon_script)
    return {"parallel_read_safe": True}
