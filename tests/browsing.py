import re
from urllib.parse import urlparse

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


class Visitor:
    def __init__(self, browser):
        self.browser, self.contexts, self.problems = browser, [], []

    def __call__(self, address, width=1280, **options):
        url = address if isinstance(address, str) else address.as_uri()
        context = self.browser.new_context(viewport={"width": width, "height": 844}, **options)
        self.contexts.append(context)
        context.route(re.compile(f"^https?://(?!{re.escape(urlparse(url).netloc)}/)"), self.block)
        page = context.new_page()
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on(
            "console", lambda m: m.type == "error" and self.problems.append((m.text, m.location))
        )
        page.set_default_timeout(60_000)
        page.goto(url)
        return page

    def block(self, route):
        self.problems.append(f"outside request: {route.request.url}")
        route.abort()

    def close(self):
        for context in self.contexts:
            context.close()


def drawing(figure):
    """The SVG of everything that moves."""
    return figure.locator("[data-slot]").evaluate_all("all => all.map(g => g.innerHTML).join()")


def finish(page):
    """Wait until Python has answered everything that it was asked."""
    idle = "!document.querySelector('.lab-activity:not([hidden])')"
    page.wait_for_function(idle, timeout=300_000)


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()
    finish(getattr(place, "page", place))


def drag(page, row, right, down):
    point = page.locator(f'[data-point="{row}"]')
    point.scroll_into_view_if_needed()
    box = point.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right, y + down, steps=5)
    page.mouse.up()
    finish(page)
