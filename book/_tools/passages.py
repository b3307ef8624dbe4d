"""A Sphinx extension that gives the search its passages, read from the finished pages."""

import json
import re
import zlib
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx
from web import TARGET

GLOSSARY = "book/reference/glossary"
# By folder. For a concept, a chapter comes before the pages that list it or drill it.
WEIGHTS = {"reference": 0.4, "practice": 0.25, "assignments": 0.25}
SIGNPOSTS = {
    "summary",
    "check-your-understanding",
    "read-on",
}  # sections that count for half
THEME_SEARCH = r'<script src="[./]*(_static/(searchtools|language_data)|searchindex)\.js"></script>'


def text_of(element: Tag) -> str:
    """Return an element's text. Formulas stay in TeX, which the search page sets."""
    return " ".join(element.get_text().split()).removesuffix("#")


def paragraphs(page: Tag) -> list[Tag]:
    """Return a page's passages: not folded answers, readouts or cells' links."""
    inside = "details *, figure.regcv :not(figcaption), dd dt, .lab-link"
    return page.select(f"article section :is(p, dt, figcaption):not({inside})")


def with_ids(html: str) -> tuple[str, Tag]:
    """Return the page, and its tree, with an id on each figure and paragraph.

    Links and embeds keep these, so they come from a label or from the words, and not from a place.
    """
    page = BeautifulSoup(html, "html.parser")
    lines = html.split("\n")
    wanted = [(tag, figure_id(tag)) for tag in page.select("figure.regcv")]
    wanted += [
        (tag, f"p-{zlib.crc32(text_of(tag).encode()):x}")
        for tag in paragraphs(page)
    ]
    wanted = [(tag, first) for tag, first in wanted if not tag.has_attr("id")]
    taken = {tag["id"] for tag in page.select("[id]")}
    for tag, first in wanted:
        names = chain([first], (f"{first}-{number}" for number in count(2)))
        tag["id"] = next(name for name in names if name not in taken)
        taken.add(tag["id"])
    for tag, _ in sorted(wanted, key=lambda pair: -pair[0].sourcepos):
        line = lines[tag.sourceline - 1]
        at = tag.sourcepos + len(f"<{tag.name}")
        lines[tag.sourceline - 1] = f'{line[:at]} id="{tag["id"]}"{line[at:]}'
    return "\n".join(lines), page


def figure_id(figure: Tag) -> str:
    label = figure.select_one("figcaption strong")
    words = label.decode_contents() if label else "unlabelled"
    return f"figure-{figure_name(words)}"


def figure_name(label: str) -> str:
    """Return what a link calls a figure, given its label in HTML: "11-40-a", "two-dials"."""
    words = label.replace("'", "&#x27;").lower()
    words = words.removeprefix("figure ").removesuffix(".")
    return re.sub(r"[^a-z0-9]+", "-", words).strip("-")


def other_names(entry: Tag) -> Iterator[str]:
    """Yield a glossary term's other names: what follows "Also:" or a source, unless in code."""
    for part in entry.select("p")[-1].decode_contents().split("·"):
        names = BeautifulSoup(part, "html.parser")
        if names.em and not names.code:
            source, _, listed = text_of(names).partition(": ")
            if source != "Here":
                yield from re.sub(r" \(.*?\)", "", listed).split(", ")


def defined_in(passage: Tag, terms: dict[str, str]) -> Iterator[str]:
    """Yield what a passage defines: glossary terms and other words in bold, and API names."""
    for bold in passage.select("strong"):
        link = bold.find_parent("a", href=re.compile("glossary.html#"))
        yield terms[link["href"].partition("#")[2]] if link else text_of(bold)
    for name in passage.select(".sig-name"):
        yield from (text_of(name), f"rc.{text_of(name)}")


def passages(
    name: str, page: Tag, terms: dict[str, str]
) -> Iterator[dict[str, object]]:
    for passage in paragraphs(page):
        figure = passage.find_parent("figure", class_="regcv")
        label = figure and passage.strong
        section = passage.find_parent("section")
        heading = label or section.find(re.compile("h[1-6]"))
        # "Figure 11.39" names its figure. "Patience" is only what its figure is about.
        is_topic = label and not re.search(r"\d", text_of(label))
        yield {
            "page": f"{name}.html",
            "anchor": (figure or passage)["id"],
            "title": text_of(page.article.h1),
            "heading": text_of(heading).removesuffix("."),
            "text": text_of(passage),
            "defines": [] if is_topic else list(defined_in(passage, terms)),
            "weight": WEIGHTS.get(Path(name).parent.name, 1)
            / (1 + (section["id"] in SIGNPOSTS)),
        }


def add_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if page == "search" and TARGET.exists():
        options = json.dumps(app.config.mathjax3_config)
        app.add_js_file(None, body=f"window.MathJax = {options}")
        for script in "passages.js", "lab/search.js", app.config.mathjax_path:
            app.add_js_file(script, loading_method="defer")


def finish(app: Sphinx, error: Exception | None) -> None:
    """Without the page's scripts, the theme's own search stays."""
    if error or not TARGET.exists():
        return
    site = Path(app.outdir)
    pages = {}
    in_reading_order = [*app.env.collect_relations(), *sorted(app.env.found_docs)]
    for name in dict.fromkeys([*in_reading_order, "search"]):
        file = site / f"{name}.html"
        html, pages[name] = with_ids(
            re.sub(THEME_SEARCH, "", file.read_text("utf-8"))
        )
        file.write_text(html, "utf-8")
    entries = pages[GLOSSARY].select("article section section")
    terms = {entry["id"]: text_of(entry.h2) for entry in entries}
    glossary = {text_of(entry.h2): list(other_names(entry)) for entry in entries}
    found = [
        each for name, page in pages.items() for each in passages(name, page, terms)
    ]
    index = (
        f"const PASSAGES = {json.dumps(found)}, GLOSSARY = {json.dumps(glossary)};"
    )
    (site / "_static/passages.js").write_text(index)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-page-context", add_scripts)
    app.connect("build-finished", finish)
    return {"parallel_read_safe": True}
