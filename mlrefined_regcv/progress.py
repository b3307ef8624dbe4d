"""The progress bar."""

import math
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

DELAY = 2.0  # seconds of work before a bar appears


def with_progress(items: Iterable[Item], total: int, unit: str, wanted: bool) -> Iterator[Item]:
    """`items`, with a bar if they take long. The environment variable TQDM_DISABLE=1 hides it."""
    deadline = time.monotonic() + DELAY if wanted else math.inf
    remaining = iter(items)
    for done, item in enumerate(remaining, start=1):
        yield item
        if time.monotonic() > deadline:
            from tqdm import tqdm

            yield from tqdm(
                remaining, initial=done, total=total, unit=unit, leave=False, file=sys.stdout
            )
