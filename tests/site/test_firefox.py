"""The main journeys again, in a stock Firefox, which Playwright cannot drive."""

import shutil

import pytest
from marionette_driver import Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.site.cells import CELL, PLOT, RIGHT, TV
from tests.site.figures import readout_in_python
from tests.site.playground import OPENING, printed_by


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not on the path")
    folder = tmp_path_factory.mktemp("firefox")
    log = str(folder / "log")
    driver = Marionette(bin=program, port=0, headless=True, workspace=folder, gecko_log=log)
    driver.start_session()
    driver.set_window_rect(width=1280, height=1000)
    yield driver
    driver.cleanup()


def text(firefox, selector):
    """Read in one go, since a figure that is being redrawn is replaced."""
    script = "return document.querySelector(arguments[0])?.textContent ?? ''"
    return firefox.execute_script(script, [selector])


def until(firefox, condition):
    Wait(firefox, timeout=180).until(lambda _: condition())


def finish(firefox):
    until(firefox, lambda: not firefox.find_elements("css selector", ".lab-activity:not([hidden])"))


def check(firefox, code):
    editor = firefox.find_element("css selector", f"{CELL} [role=textbox]")
    editor.send_keys(Keys.CONTROL, "a")
    firefox.execute_script("document.execCommand('insertText', false, arguments[0])", [code])
    firefox.find_element("css selector", f"{CELL} .lab-primary").click()


def test_drag_a_point_and_follow_the_link(firefox, served):
    firefox.navigate(f"{served}/book/playground.html")
    point = firefox.find_element("css selector", '[data-point="3"]')
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(0, 0, origin=point).pointer_down()
    mouse.pointer_move(10, 50, duration=200, origin="pointer").pointer_up().perform()
    finish(firefox)
    before = text(firefox, "[data-readout]")
    assert before == printed_by(text(firefox, "[data-code]"))[0] != OPENING
    firefox.refresh()
    finish(firefox)
    assert text(firefox, "[data-readout]") == before


def test_stop_a_loop_and_solve_an_exercise(firefox, served):
    firefox.navigate(f"{served}/book/practice/regularizers.html")
    check(firefox, TV.format("print('going')\n    while True: pass"))
    until(firefox, lambda: "going" in text(firefox, f"{CELL} .lab-output"))
    firefox.find_element("css selector", f"{CELL} .lab-activity button").click()
    check(firefox, RIGHT)
    finish(firefox)
    assert text(firefox, f"{CELL} [role=status]").startswith("Correct")
    firefox.refresh()
    assert text(firefox, ".lab-solved") == "total-variation ✓"


def test_a_second_tab_follows_an_assignment_and_back_shows_its_edits(firefox, served):
    address, words = f"{served}/book/assignments/penalties.html", '[data-cell="why-it-wins"]'

    def prose():
        return firefox.find_element("css selector", f"{words} textarea")

    firefox.navigate(address)
    prose().send_keys("Because")
    first = firefox.current_window_handle
    firefox.switch_to_window(second := firefox.open("tab")["handle"])
    firefox.navigate(address)
    prose().send_keys(" it is flat.")
    firefox.switch_to_window(first)
    until(firefox, lambda: prose().get_property("value") == "Because it is flat.")
    firefox.navigate(f"{served}/book/index.html")
    firefox.switch_to_window(second)
    firefox.find_element("css selector", f"{words} button").click()  # Reset
    firefox.close()
    firefox.switch_to_window(first)
    firefox.go_back()
    until(firefox, lambda: prose().get_property("value") == "")
    firefox.find_element("css selector", f"{words} button + button").click()  # Undo
    assert prose().get_property("value") == "Because it is flat."


def test_an_embedded_figure_follows_its_link_and_fills_the_window(firefox, served):
    firefox.navigate(f"{served}/book/regularizers.html?embed#v=1&figure=11-41&at=24")
    assert text(firefox, ".staged .regcv-readout").startswith("λ = 0.01 ")
    firefox.find_element("css selector", ".staged .stage-bar button").click()
    until(firefox, lambda: firefox.execute_script("return !!document.fullscreenElement"))
    firefox.find_element("css selector", ".staged").send_keys(Keys.HOME)
    assert text(firefox, ".staged .regcv-readout").startswith("λ = 100 ")
    hidden, share = firefox.execute_script("""
        const figure = document.querySelector(".staged");
        const panel = figure.querySelector(".regcv-panel").getBoundingClientRect();
        return [figure.scrollHeight - figure.clientHeight, panel.width / innerWidth];
    """)
    assert hidden == 0 and share > 0.35


def test_a_link_refits_a_figure_and_an_edit_redraws_it_for_good(firefox, served):
    readout = "#figure-example-11-14 .regcv-readout"
    firefox.navigate(f"{served}/book/example_11_14.html#v=1&figure=example-11-14&refit.degree=5")
    expected = readout_in_python(degree=5)
    until(firefox, lambda: text(firefox, readout) == expected)
    finish(firefox)
    editor = firefox.find_element("css selector", "[data-cell] [role=textbox]")
    editor.send_keys(Keys.CONTROL, Keys.END)
    firefox.execute_script("document.execCommand('insertText', false, arguments[0])", [f"\n{PLOT}"])
    firefox.find_element("css selector", "[data-cell] .lab-primary").click()

    def is_redrawn():
        unfinished = ".lab-outdated, .lab-activity:not([hidden])"
        return (
            firefox.find_elements("css selector", "[data-plot] img")
            and not firefox.find_elements("css selector", unfinished)
            and text(firefox, readout) == expected
        )

    until(firefox, is_redrawn)
    firefox.refresh()
    until(firefox, is_redrawn)


def test_a_search_lands_on_its_passage(firefox, served):
    firefox.navigate(f"{served}/search.html?q=shrinkage+factor")
    firefox.find_element("css selector", "#search-results a").click()
    until(firefox, lambda: firefox.find_elements("css selector", ":target mjx-container"))
    top = "return document.querySelector(':target').getBoundingClientRect().top"
    until(firefox, lambda: 0 <= firefox.execute_script(top) < 200)
