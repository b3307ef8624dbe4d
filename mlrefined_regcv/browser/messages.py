"""The one door between a page and Python: a request in JSON, and its reply."""

import json
from collections.abc import Callable

import mlrefined_regcv as rc

from . import playground
from .cells import Session

SESSION = Session()


def start() -> Callable[[str, Callable[[str], None]], str]:
    """A page has no matplotlib, and draws a sweep by itself. So there `explore` just returns it."""
    vars(rc)["explore"] = lambda sweep, **captions: sweep
    return answer


def answer(request: str, show: Callable[[str], None]) -> str:
    """`show` is given a cell's text as soon as it is printed."""
    fields = json.loads(request)
    kind = fields.pop("kind")
    reply = SESSION.run(show=show, **fields) if kind == "cell" else playground.play(**fields)
    return json.dumps(reply, allow_nan=False)
