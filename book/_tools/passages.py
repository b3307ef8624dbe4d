"""A Sphinx extension that gives the search its passages, read from the finished pages."""

import json
import re
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx
from web import TARGET

# What other books call a thing, and what this one does.
OTHER_NAMES = {
    "step size": "learning rate",
    "Tikhonov": "ridge regression",
    "fused lasso": "total variation",
    "sparsity": "feature selection",
    "log loss": "cross-entropy",
    "holdout": "hold-out",
    "dev set": "validation",
    "complexity": "capacity",
    "normalize": "standardized",
    "regularisation": "regularization",
    "kfold": "K-fold",
}
SYMBOLS = {"ell_1": "ℓ₁", "ell_2": "ℓ₂", "lambda": "λ", "alpha": "α", "theta": "θ"}
THEME_SEARCH = r'<script src="[./]*(_static/(searchtools|language_data)|searchindex)\.js"></script>'


def plain(element: Tag) -> str:
    """The element's text, with its formulas as near to readable as a search needs."""
    text = re.sub(
        r"\\([a-z]+(?:_\d)?)", lambda m: SYMBOLS.get(m[1], ""), element.get_text()
    )
    return " ".join(re.sub(r"\\[()\[\],]|[{}]", "", text).split()).removesuffix("#")


def passages(
    name: str, html: str, defined: set[str]
) -> Iterator[dict[str, object]]:
    """A term in bold is being defined, unless all its words were `defined` before."""
    article = BeautifulSoup(html, "html.parser").select_one("article.bd-article")
    weight = 0.4 if "reference/" in name else 0.25 if "practice/" in name else 1
    for passage in article.select("section :is(p, dt, figcaption)"):
        if passage.find_parent(["summary", "details"]) or passage.find_parent(
            class_="regcv-stage"
        ):
            continue
        section = passage.find_parent("section")
        heading = plain(section.find(re.compile("h[1-6]")))
        terms = [plain(term) for term in passage.select("strong, .sig-name")]
        new = [term for term in terms if set(term.lower().split()) - defined]
        is_label = passage.name == "figcaption" and not re.search(
            r"\d", "".join(terms)
        )
        defines = "" if is_label else " ".join(new)
        defined.update(defines.lower().split())
        figure = passage.find_parent("figure")
        yield {
            "page": f"{name}.html",
            "anchor": (figure and figure.get("id"))
            or passage.get("id")
            or section["id"],
            "title": plain(article.h1),
            "heading": terms[0].removesuffix(".") if figure and terms else heading,
            "text": plain(passage),
            "defines": defines,
            "weight": weight,
        }


def with_figure_ids(html: str) -> str:
    """Links and embeds use these, so a figure is named by its label, and not by its place."""
    page, lines = BeautifulSoup(html, "html.parser"), html.split("\n")
    taken, named = {tag["id"] for tag in page.select("[id]")}, []
    for figure in page.select("figure.regcv:not([id])"):
        label = figure.select_one("figcaption strong")
        words = label.decode_contents() if label else "unlabelled"
        words = words.lower().removeprefix("figure ").removesuffix(".")
        first = "figure-" + re.sub(r"[^a-z0-9]+", "-", words.replace("'", "&#x27;"))
        names = chain([first], (f"{first}-{number}" for number in count(2)))
        taken.add(name := next(name for name in names if name not in taken))
        named.append(
            (figure.sourceline - 1, figure.sourcepos + len("<figure"), name)
        )
    for row, column, name in reversed(named):
        lines[row] = f'{lines[row][:column]} id="{name}"{lines[row][column:]}'
    return "\n".join(lines)


def finish(app: Sphinx, error: Exception | None) -> None:
    """Without the page's scripts, the theme's own search stays."""
    if error or not TARGET.exists():
        return
    site, found, defined = Path(app.outdir), [], set()
    for name in app.env.collect_relations():  # in reading order
        file = site / f"{name}.html"
        html = with_figure_ids(re.sub(THEME_SEARCH, "", file.read_text("utf-8")))
        file.write_text(html, "utf-8")
        found += passages(name, html, defined)
    index = f"const PASSAGES = {json.dumps(found)}, OTHER_NAMES = {json.dumps(OTHER_NAMES)};"
    (site / "passages.js").write_text(index)
    scripts = '<script defer src="passages.js"></script>'
    scripts += '<script defer src="_static/lab/search.js"></script>'
    html = re.sub(THEME_SEARCH, "", (site / "search.html").read_text("utf-8"))
    (site / "search.html").write_text(
        html.replace("</head>", f"{scripts}</head>"), "utf-8"
    )


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("build-finished", finish)
    return {"parallel_read_safe": True}
