"""The main journeys again, in Debian's WebKitGTK, which has Safari's engine."""

import os
import subprocess

import psutil
import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from tests.helpers import program
from tests.site.cells import CELL, PLOT, RIGHT, TV
from tests.site.figures import readout_in_python
from tests.site.playground import OPENING, printed_by


@pytest.fixture(scope="module")
def webkit():
    driver_program = program("WebKitWebDriver")
    screen = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1000x24"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as server:
        display = f":{server.stdout.readline().strip()}"
        # With no graphics card, compositing takes so much time that Python hardly starts.
        environment = os.environ | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        service = webdriver.WebKitGTKService(driver_program, env=environment)
        try:
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                driver.set_window_size(1280, 1000)
                yield driver
        finally:
            server.terminate()


def find(webkit, selector):
    element = until(webkit, lambda: webkit.find_element("css selector", selector))
    script = "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})"
    webkit.execute_script(script, element)
    return element


def text(webkit, selector):
    script = "return document.querySelector(arguments[0])?.textContent ?? ''"
    return webkit.execute_script(script, selector)


def until(webkit, condition):
    return WebDriverWait(webkit, timeout=180).until(lambda _: condition())


def is_idle(webkit):
    return not webkit.find_elements("css selector", ".lab-outdated, .lab-activity:not([hidden])")


def is_computing(webkit):
    """Return whether the browser's pages are using a good part of a processor."""
    processes = psutil.Process(webkit.service.process.pid).children(recursive=True)
    pages = [process for process in processes if process.name().startswith("WebKitWebProc")]
    assert pages
    return any(page.cpu_percent(interval=1) > 20 for page in pages)


def run(webkit, cell, code):
    editor = find(webkit, f"{cell} [role=textbox]")
    editor.click()
    editor.send_keys(webdriver.Keys.CONTROL, "a")
    webkit.execute_script("document.execCommand('insertText', false, arguments[0])", code)
    find(webkit, f"{cell} .lab-primary").click()


def test_drag_a_point_and_follow_the_link(webkit, served):
    webkit.get(f"{served}/book/playground.html")
    point = find(webkit, '[data-point="3"]')
    box = webkit.execute_script("return arguments[0].getBoundingClientRect().toJSON()", point)
    x = round(box["x"] + box["width"] / 2)
    y = round(box["y"] + box["height"] / 2)
    actions = webdriver.ActionChains(webkit).w3c_actions
    mouse = actions.pointer_action
    mouse.move_to_location(x, y).pointer_down().move_to_location(x + 10, y + 50).pointer_up()
    actions.perform()
    until(webkit, lambda: text(webkit, "[data-readout]") != OPENING and is_idle(webkit))
    readout = text(webkit, "[data-readout]")
    assert readout == printed_by(text(webkit, "[data-code]"))[0]
    webkit.refresh()
    until(webkit, lambda: text(webkit, "[data-readout]") == readout)


def test_stop_a_loop_solve_an_exercise_and_plot(webkit, served):
    webkit.get(f"{served}/book/practice/regularizers.html")
    run(webkit, CELL, TV.format("print('going')\n    while True: pass"))
    until(webkit, lambda: "going" in text(webkit, f"{CELL} .lab-output"))
    find(webkit, f"{CELL} .lab-activity button").click()
    until(webkit, lambda: not is_computing(webkit))
    run(webkit, CELL, f"{PLOT}\n{RIGHT}")
    until(webkit, lambda: text(webkit, f"{CELL} [role=status]").startswith("Correct"))
    until(webkit, lambda: is_idle(webkit))
    webkit.refresh()
    assert text(webkit, ".lab-solved") == "total-variation ✓"
    assert find(webkit, "[data-plot] img").is_displayed()


def test_a_link_refits_a_figure(webkit, served):
    webkit.get(f"{served}/book/example_11_14.html#v=1&figure=example-11-14&refit.degree=5")
    expected = readout_in_python(degree=5)
    until(webkit, lambda: text(webkit, "#figure-example-11-14 .regcv-readout") == expected)
