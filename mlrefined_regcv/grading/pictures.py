"""Pictures that were pasted into a notebook, which it holds as its cells' attachments."""

import re
from urllib.parse import quote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

MISSING = "missing-picture/"
LINK = re.compile(r"(\][(:]\s*<?)attachment:")
# Formgrader finds only the pictures that are linked in Markdown, and outside any block of HTML.
TAG = re.compile(r"""<img\b[^<>]*?src=(["']?)attachment:(.*?)\1(\s[^<>]*|/)?>""")


def with_pictures(parts: list[tuple[str, NotebookNode]]) -> NotebookNode:
    """A Markdown cell of these texts, each with the pictures of the cell that it came from.

    Formgrader shows no page at all if one is missing, or has a space in its name. So all are named
    afresh, and a reference that leads to none is made harmless.
    """
    texts, kept = [], NotebookNode()
    for text, cell in parts:
        text = LINK.sub(rf"\1{MISSING}", TAG.sub(r"\n\n![picture](attachment:\2)\n\n", text))
        for name, bundle in cell.get("attachments", {}).items():
            new = f"picture-{len(kept) + 1}"
            spellings = "|".join(map(re.escape, {name, quote(name), name.replace(" ", "%20")}))
            if picture := _picture(bundle):
                kept[new] = picture
                text = re.sub(rf"{MISSING}(?:{spellings})(?![^\s)>])", f"attachment:{new}", text)
        texts.append(text)
    return new_markdown_cell("\n\n".join(texts), **{"attachments": kept} if kept else {})


def _picture(bundle: NotebookNode) -> dict[str, str]:
    return {
        kind: "".join(data.split())
        for kind, data in bundle.items()
        if re.fullmatch(r"image/[\w.+-]+", kind)
        and isinstance(data, str)
        and re.fullmatch(r"[A-Za-z0-9+/=\s]+", data)
    }
