"""A Sphinx extension that puts the package's source in the site, and links to it.

Every name on the API page gets a link. `laboratory.py` puts others under cells.
"""

import inspect
import pkgutil
import re
from html import escape
from importlib.util import resolve_name
from pathlib import Path

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from sphinx.application import Sphinx
from sphinx.config import Config

import mlrefined_regcv as rc

PACKAGE = Path(rc.__file__).parent
FOLDER = "_source"
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{name}</title>
<link rel="icon" href="{root}_static/icon.svg">
<link rel="stylesheet" href="{root}_static/source.css">
<link rel="stylesheet" href="{root}{folder}/colors.css">
<nav>
<a href="{root}book/index.html">The book</a> ·
<a href="{root}book/reference/api.html">API</a>
</nav>
<main><h1>{name}</h1>{code}</main>
"""


def published_files() -> list[Path]:
    """Return the package's files, but for grading and the exercises' solutions."""
    files = set(PACKAGE.rglob("*.py"))
    files -= {*PACKAGE.glob("grading/*"), *PACKAGE.glob("exercises/*")}
    files |= {Path(inspect.getfile(each)) for each in (rc.check, rc.Exercise)}
    return sorted(files)


def page_of(file: Path) -> str:
    """Return the address of a file's page, from the top of the site."""
    return f"{FOLDER}/{file.relative_to(PACKAGE).with_suffix('.html').as_posix()}"


def address_of(name: str) -> str | None:
    """Return the address of the line that defines `name`, or None for plain data."""
    definition = pkgutil.resolve_name(name)
    definition = getattr(definition, "fget", definition)  # a property
    definition = getattr(definition, "func", definition)  # a cached one
    if not callable(definition) or rc.__name__ not in definition.__module__:
        return None
    definition = inspect.unwrap(definition)
    _, line = inspect.getsourcelines(definition)
    return f"{page_of(Path(inspect.getfile(definition)))}#line-{line}"


def with_links(html: str, file: Path, root: str, files: list[Path]) -> str:
    """Return highlighted code in which imports, and names of files, are links."""
    package = ".".join(file.relative_to(PACKAGE.parent).parts[:-1])

    def link(words: str, target: Path) -> str:
        if target not in files:
            return words
        return f'<a href="{root}{page_of(target)}">{words}</a>'

    def to_module(match: re.Match[str]) -> str:
        module = resolve_name(match[0], package)
        return link(match[0], PACKAGE.parent / f"{module.replace('.', '/')}.py")

    html = re.sub(r"[\w/]+\.py\b", lambda m: link(m[0], PACKAGE / m[0]), html)
    return re.sub(r'(?<=<span class="nn">)\.[\w.]+', to_module, html)


def write_pages(app: Sphinx, error: Exception | None) -> None:
    if error is not None:
        return
    files = published_files()
    formatter = HtmlFormatter(linespans="line")
    for file in files:
        root = "../" * page_of(file).count("/")
        code = highlight(file.read_text("utf-8"), PythonLexer(), formatter)
        page = PAGE.format(
            name=file.relative_to(PACKAGE.parent).as_posix(),
            root=root,
            folder=FOLDER,
            code=with_links(code, file, root, files),
        )
        target = Path(app.outdir, page_of(file))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(page, "utf-8")

    light, dark = (
        HtmlFormatter(style=f"a11y-high-contrast-{theme}").get_token_style_defs()
        for theme in ("light", "dark")
    )
    colors = [*light, "@media (prefers-color-scheme: dark) {", *dark, "}"]
    Path(app.outdir, FOLDER, "colors.css").write_text("\n".join(colors))


def link_to(name: str, root: str) -> str:
    """Return a link to the source of a name such as "ridge:ridge"."""
    address = address_of(f"{rc.__name__}.{name}")
    words = escape(name.partition(":")[2])
    return f'<a href="{root}{address}"><code>{words}</code></a>'


def link_api(app: Sphinx, config: Config) -> None:
    def resolve(domain: str, info: dict[str, str]) -> str | None:
        address = address_of(f"{info['module']}:{info['fullname']}")
        return address and f"../../{address}"

    config.linkcode_resolve = resolve


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("sphinx.ext.linkcode")
    app.connect("config-inited", link_api)
    app.connect("build-finished", write_pages)
    return {"parallel_read_safe": True}
