"""Each figure's cell in the page, in Chromium, against the same cell in CPython."""

import sys
import time
from collections.abc import Iterator

import nbformat
import numpy as np
from playwright.sync_api import Locator, Page, sync_playwright

from regcv_page.kernel import Kernel
from tests.browsing import finish, launch, press, serving
from tests.helpers import CHAPTERS, ROOT, SITE

PAGES = ["book/index", *CHAPTERS]
TARGET = 2.5
ROUNDS = 3
SLOW = 2  # seconds in CPython, past which a figure has only one round
# From the press of Run until the frame with the new figure has been painted.
RUN = """(cell) => new Promise((done) => {
  const start = performance.now();
  const figure = cell.querySelector("figure");
  new MutationObserver((_, observer) => {
    if (!cell.querySelector(".lab-activity").hidden) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
  }).observe(figure, { subtree: true, attributeFilter: ["hidden"] });
  cell.querySelector(".lab-primary").click();
})"""


def in_cpython(kernel: Kernel, code: str) -> float:
    before = dict(kernel.names)
    start = time.perf_counter()
    outcome = kernel.run("timed", code, lambda output: None)
    seconds = time.perf_counter() - start
    assert "error" not in outcome, outcome
    kernel.names.clear()
    kernel.names.update(before)
    return seconds


def in_page(cell: Locator) -> float:
    seconds = cell.evaluate(RUN)
    finish(cell.page)
    return seconds


def best_times(cell: Locator, kernel: Kernel, code: str) -> tuple[float, float]:
    """Return a cell's best seconds in the page and in CPython, taken in turn."""
    ours: list[float] = []
    theirs: list[float] = []
    while len(ours) < ROUNDS and min(theirs, default=0) < SLOW:
        ours.append(in_page(cell))
        theirs.append(in_cpython(kernel, code))
    return min(ours), min(theirs)


def figures(page: Page, name: str) -> Iterator[tuple[str, float, float]]:
    """Yield each figure's label, and its seconds in the page and in CPython."""
    kernel = Kernel()
    kernel.restart()
    for source in nbformat.read(ROOT / f"{name}.ipynb", as_version=4).cells:
        if source.cell_type != "code" or "needs" in source.metadata:
            continue
        cell = page.locator(f"#nb-{source.id}")
        if cell.locator("figure.regcv[id]").count():
            cell.locator("summary").click()
            cell.get_by_role("textbox").wait_for()
            label = cell.locator("figcaption strong").inner_text()[:-1]
            yield label, *best_times(cell, kernel, source.source)
        elif "hide-input" not in source.metadata.get("tags", []):
            press(cell, "Run")  # or the next figure would wait for it
        kernel.run(source.id, source.source)


def report_redraw(names: list[str] = PAGES) -> None:
    with sync_playwright() as playwright, serving(SITE.parent) as address:
        if not any(SITE.glob("_static/lab/*-matplotlib.zip")) or not (
            browser := launch(playwright)
        ):
            print("\nNo redraw was timed: that needs Chromium, and a site with matplotlib in it.")
            return
        print("\n| Redrawn | In the page | In CPython | Ratio |\n|---|---|---|---|")
        page = browser.new_page()
        ratios = {}
        for name in names:
            page.goto(f"{address}/{name}.html")
            for label, ours, theirs in figures(page, name):
                ratios[label] = ours / theirs
                print(
                    f"| {label} | {ours:.1f} s | {theirs:.1f} s | {ours / theirs:.1f}× |",
                    flush=True,
                )
    print(f"\nMedian {np.median(list(ratios.values())):.1f}× over {len(ratios)} figures.")
    for label, ratio in ratios.items():
        if ratio > TARGET:
            print(f"Short of its target of {TARGET}×: {label}, {ratio:.1f}×")


if __name__ == "__main__":
    report_redraw([f"book/{name}" for name in sys.argv[1:]] or PAGES)
