"""Take the picture for the README and for previews: the built playground, as it opens."""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright
from tests.browsing import launch

PAGE = Path(__file__).resolve().parents[2] / "_build/html/book/playground.html"

with sync_playwright() as playwright:
    browser = launch(playwright) or sys.exit("It needs Chromium or Chrome.")
    page = browser.new_page(
        viewport={"width": 1400, "height": 1000}, device_scale_factor=1.3
    )
    page.goto(PAGE.as_uri())
    page.locator("#lab-playground .lab-figure").screenshot(path=sys.argv[1])
