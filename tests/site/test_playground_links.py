"""The playground's address: its links, Back, and embedding."""

import json
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browsing import drag, finish, press
from tests.helpers import CHAPTERS, ROOT, SITE
from tests.site.playground import FIRST_OPENING, OPENING, follow, in_cpython, readout


@pytest.fixture
def page(shared):
    return follow(shared, "#v=2")


def picture(page):
    shape = "p => p.getAttribute('d') + p.parentNode.getAttribute('transform')"
    return readout(page), page.locator(".lab-stage path").evaluate_all(f"all => all.map({shape})")


def test_a_drag_refits_and_the_link_restores_everything(page, visit):
    assert readout(page) == OPENING
    press(page, "Pin this fit")
    drag(page, 3, 15, 70)
    assert readout(page) == in_cpython(page)[0] != OPENING
    page.get_by_label("Show the truth").check()
    page.get_by_label("Show the weights").check()
    page.get_by_role("slider", name="λ", exact=True).press("ArrowRight")
    assert readout(page) == in_cpython(page)[0]
    other = visit(page.url)
    finish(other)
    expect(other.locator(".lab-pinned")).to_contain_text(OPENING)
    assert picture(other) == picture(page)


def test_every_question_and_every_chapters_link_gives_cpythons_numbers(page):
    links = page.locator("a[data-question]").evaluate_all("all => all.map(a => a.hash)")
    for name in *CHAPTERS, "book/reference/course_plan":
        found = re.findall(r'playground\.html(#v=[^"]*)', (SITE / f"{name}.html").read_text())
        links += [link.replace("&amp;", "&") for link in found]
    assert len(set(links)) >= 12
    for link in dict.fromkeys(links):
        follow(page, link)
        numbers = [
            re.findall(r"\d[\d.e+-]*", text) for text in (readout(page), in_cpython(page)[0])
        ]
        ours, theirs = ([float(number) for number in found] for found in numbers)
        if "model=network" in link:  # a long run magnifies rounding, which can move its best step
            assert ours[-1] == pytest.approx(theirs[-1], rel=0.1), link
        else:
            assert ours == pytest.approx(theirs, rel=1e-3), link


def test_a_bad_link_is_named_and_gives_the_opening_picture_until_back(page):
    before = readout(follow(page, "#v=2&units=4"))
    notice = follow(page, "#v=2&degree=900").locator(".lab-note[role=alert]").first
    expect(notice).to_contain_text("from 1 to 15")
    assert readout(page) == OPENING != before
    page.go_back()
    expect(page.locator("[data-readout]")).to_have_text(before, timeout=60_000)
    expect(page.locator("#lab-playground")).not_to_contain_text("from 1 to 15")


def test_links_of_version_1_open_as_they_did_and_are_rewritten_whole(page):
    stored = json.loads((ROOT / "tests/stored/1.1.0.links.json").read_text("utf-8"))
    for chosen, expected in stored["readouts"]:
        if chosen in ({"model": "bells"}, {"method": "l1"}):
            assert readout(follow(page, "#" + urlencode({"v": 1, **chosen}))) == expected
    follow(page, "#v=1").get_by_label("Show the truth").check()
    expect(page).to_have_url(re.compile("#v=2&.*truth=1"))
    rewritten = page.evaluate("location.hash")
    assert readout(follow(page, "#v=2")) == OPENING
    assert readout(follow(page, rewritten)) == FIRST_OPENING


def test_going_to_a_heading_leaves_the_picture_in_the_address(page):
    heading = page.get_by_role("heading", name="How to use it")
    heading.hover()
    heading.locator("a").click()
    expect(page).to_have_url(re.compile("#how-to-use-it$"))
    follow(page, "#v=2&units=4").go_back()
    expect(page.locator("[data-readout]")).to_have_text(OPENING)

    drag(page, 2, 0, 40)
    expect(page).to_have_url(re.compile("points="))
    moved = readout(page)
    address = page.url
    heading.hover()
    heading.locator("a").click()
    expect(page).to_have_url(address)
    expect(heading).to_be_in_viewport()
    page.reload()
    expect(page.locator("[data-readout]")).to_have_text(moved)


def test_a_write_that_is_due_leaves_a_new_address_alone(page):
    expected = readout(follow(page, "#v=2&units=4"))
    follow(page, "#v=2").get_by_label("Show the truth").evaluate(
        """box => new Promise((done) => {
            addEventListener("hashchange", () => setTimeout(done), { once: true });
            box.checked = true;
            box.dispatchEvent(new Event("change"));
            location.hash = "#v=2&units=4";
            box.dispatchEvent(new Event("keyup", { bubbles: true }));
        })"""
    )
    finish(page)
    assert page.url.endswith("#v=2&units=4") and readout(page) == expected


def test_the_offered_line_embeds_the_playground_alone_as_it_stands(visit, served):
    page = visit(f"{served}/book/playground.html")
    page.get_by_role("slider", name="λ", exact=True).press("End")
    shown = readout(page)
    press(page, "Embed")
    line = page.get_by_label("Text to copy").input_value()
    page.goto(f"{served}/_static/lab/numpy.txt")
    page.evaluate("line => { document.body.innerHTML = line }", line)
    frame = page.frame_locator("iframe")
    expect(frame.locator("[data-readout]")).to_have_text(shown, timeout=60_000)
    expect(frame.get_by_role("heading")).to_have_count(0)
    expect(frame.get_by_role("link", name="Open in the book")).to_be_in_viewport()
