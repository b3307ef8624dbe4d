"""axe's rules of accessibility, on a page's article."""

from axe_playwright_python.sync_playwright import Axe

# axe is slow to walk through these. A drawing is one image to a screen reader, and folded code is
# not there at all.
UNSEEN = ".regcv-panel svg > *, mjx-math[aria-hidden=true] > *, details:not([open]) pre > *"

# Contrast takes most of axe's time, and a page has thousands of texts in a few dozen looks. So it
# measures three of each look. It passes no verdict on a single letter, so those do not count.
THREE_OF_EACH_LOOK = """{
    const grounds = new Map([[null, ""]]);
    function groundOf(element) {
        if (!grounds.has(element)) {
            const { background, opacity, filter } = getComputedStyle(element);
            const below = groundOf(element.parentElement);
            const own = [background, opacity, filter].join();
            const isClear = /^rgba\\(0, 0, 0, 0\\) none .*,1,none$/.test(own);
            grounds.set(element, isClear ? below : below + own);
        }
        return grounds.get(element);
    }
    const measured = {};
    const { matches: hasText } = axe.utils.getRule("color-contrast");
    function matches(element, ...more) {
        const { color, fontSize, fontWeight } = getComputedStyle(element);
        const look = [color, fontSize, fontWeight, groundOf(element)].join();
        measured[look] ??= 0;
        if (measured[look] === 3 || !hasText(element, ...more)) return false;
        if (/\\w\\w/.test(element.textContent)) measured[look]++;
        return true;
    }
    axe.configure({ rules: [{ id: "color-contrast", matches }] });
}"""


def serious_findings(page):
    """Return each serious violation's rule, markup and reason. The page loses its drawings."""
    page.locator(UNSEEN).evaluate_all("all => all.forEach(part => part.remove())")
    found = Axe(f"{Axe().axe_script};\n{THREE_OF_EACH_LOOK}").run(
        page,
        context={"include": ["article.bd-article"]},
        options={"resultTypes": ["violations"], "preload": False},
    )
    return [
        (violation["id"], node["html"][:150], node["failureSummary"][-230:])
        for violation in found.response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]
