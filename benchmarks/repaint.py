"""How long a browser takes to show another frame of a figure, against one screen refresh."""

import gzip

import numpy as np
from playwright.sync_api import sync_playwright

import mlrefined_regcv as rc
from tests.browsing import launch

# Moves the slider once per refresh. A late repaint shows as a longer gap to the next refresh.
SLIDE = """async () => {
  const input = document.querySelector("input"), gaps = [], work = [];
  let last = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < 300; frame++) {
    const start = performance.now();
    input.value = frame % 100;
    input.dispatchEvent(new Event("input"));
    const painted = new Promise((done) => setTimeout(() => done(performance.now() - start)));
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    work.push(await painted);
    last = now;
  }
  return [work, gaps];
}"""


def report_repaint() -> None:
    data = rc.split(*rc.noisy_sinusoid(seed=11450))
    path = rc.regularization_path(rc.Polynomial(10), data, np.geomspace(100, 1e-7, 100))
    figure, (a, b, c) = rc.plots.panels(3)
    moves = [rc.plots.fit(a, path), rc.plots.errors(b, path), rc.plots.dial(c, path)]
    html = rc.Player(figure, rc.Slider.over(path, moves))._repr_mimebundle_()["text/html"]
    with sync_playwright() as playwright:
        if not (browser := launch(playwright)):
            print("\nThe player was not timed: it needs Chromium or Chrome.")
            return
        page = browser.new_page()
        page.set_content(html)
        work, gaps = page.evaluate(SLIDE)
    print(
        f"\nA player of 3 panels and 100 frames: {len(gzip.compress(html.encode())) / 1e3:.0f} kB "
        f"gzipped; median {np.median(work):.1f} ms from slider to paint; "
        f"{np.mean(np.less(gaps, 20)):.0%} of frames within one 60 Hz refresh."
    )
