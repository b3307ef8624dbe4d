"""The search finds the chapter from a student's words, and lands on the passage."""

import re

import pytest
from playwright.sync_api import expect

from tests.helpers import SITE

QUERIES = {
    "big_picture": ["what is overfitting", "underfitting vs overfitting", "MSE"],
    "early_stopping": [
        "Fig 11.39",
        "fig.11.39",
        "learning rate",
        "step size",
        "what is patience",
        "gradient decent",
    ],
    "regularizers": ["regularisation path", "L2 regularization", "Tikhonov", "L1 vs L2"],
    "cross_validation": [
        "kfold",
        "LOOCV",
        "1se rule",
        "why do we need a test set",
        "stratified",
        "noise floor",
    ],
    "bias_and_variance": [
        "bias variance tradeoff",
        "how many folds",
        "learning curves",
        "high variance model",
    ],
    "bootstrap": ["bagging", "bootstrap standard error"],
    "when_validation_lies": ["data leakage", "time series cross validation", "nested cv"],
    "ridge": ["SVD ridge", "ridge closed form", "PCR", "gauss markov", "degrees of freedom"],
    "lasso": ["lasso", "why does lasso give zero weights", "forward stepwise", "elastic net"],
    "ridge_in_disguise": ["bayesian interpretation of ridge", "what does dropout do"],
    "information_criteria": ["AIC vs BIC", "GCV", "how to choose λ"],
    "boosting": ["gradient boosting"],
    "classification": ["cross entropy loss"],
    "networks": ["auto encoder", "dropout in a network", "data augmentation"],
    "double_descent": ["double descent", "interpolation treshold", "overparameterized"],
    "real_data": ["label noise", "kernel trick"],
    "backpropagation": ["backprop", "momentum"],
    "your_own_data": ["dummy variables", "missing values"],
    "in_other_libraries": ["sklearn alpha vs lambda", "pytorch early stopping"],
    "reference/setup": ["how do I install"],
    "reference/api": ["rc.k_fold"],
}
SETTLED = """async () => {
    await MathJax.startup.promise;
    await document.fonts.ready;
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
}"""


def search(page, words):
    page.locator('input[name="q"]:visible').fill(words)
    return page.locator("#search-results li")


def top_of_target(page):
    page.wait_for_load_state()
    page.evaluate(SETTLED)
    return page.locator(":target").bounding_box()["y"]


def test_a_students_words_find_the_chapter_first(visit):
    page = visit(SITE / "search.html")
    wanted = {words: f"book/{name}.html" for name, each in QUERIES.items() for words in each}
    links = {
        words: search(page, words).locator("a").first.get_attribute("href") for words in wanted
    }
    assert {words: link.partition("?")[0] for words, link in links.items()} == wanted


@pytest.mark.parametrize(
    "words, marked, width, from_disk",
    [
        ("irreducible error", "irreducible", 390, True),
        ("double descent", "double", 1280, False),
        ("Fig 11.39", "11.39", 390, False),
    ],
)
def test_the_first_result_opens_at_its_passage(visit, served, words, marked, width, from_disk):
    page = visit(f"{SITE.as_uri() if from_disk else served}/search.html", width=width)
    first, mark = search(page, words).first, re.compile(marked, re.I)
    expect(first.locator(".context mark", has_text=mark).first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    first.locator("a").click()
    page.wait_for_url("**/book/*")
    assert 0 <= top_of_target(page) < 200
    expect(page.locator(":target mark", has_text=mark).first).to_be_visible()
    page.go_back()
    expect(first.locator(".context mark", has_text=mark).first).to_be_visible()


def test_a_linked_figure_is_held_in_view_until_the_reader_moves(visit, served):
    page = visit(f"{served}/book/early_stopping.html#figure-11-39")
    top = top_of_target(page)
    assert 0 <= top < 200
    page.add_style_tag(content="html { overflow-anchor: none } h1 { padding-top: 900px }")
    assert top_of_target(page) == pytest.approx(top, abs=2)
    page.keyboard.press("Shift")
    page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    page.add_style_tag(content="h1 { padding-top: 0 }")
    assert top_of_target(page) > 1000


def test_formulas_in_results_are_set(visit):
    page = visit(f"{SITE.as_uri()}/search.html?q=shrinkage+factor")
    results = page.locator("#search-results")
    expect(results.locator("li").first.locator("mjx-container").first).to_be_visible()
    for words in "lasso", "gradient step", "shrinkage factor":
        search(page, words)
        expect(results).not_to_contain_text(re.compile(r"\\|_\{"))
        assert results.locator("mjx-container").count() > 3
        assert results.locator("mjx-merror").count() == 0


def test_a_query_stays_text_and_has_a_limit(visit):
    page = visit(f"{SITE.as_uri()}/search.html?q=<b>qqq</b>")
    assert page.locator("#search-results b").count() == 0
    for words, answer in ("<qqq>", "No passages found."), ("a " * 101, "up to 200 characters"):
        assert search(page, words).count() == 0
        expect(page.locator("#search-results")).to_contain_text(answer)


def test_the_magnifier_does_not_cover_what_is_typed(visit):
    page = visit(SITE / "search.html", width=390)
    page.locator(".search-button:visible").click()
    form = page.locator("form.bd-search:visible").first
    icon = form.locator(".fa-magnifying-glass").bounding_box()
    assert icon["x"] + icon["width"] <= form.locator("input").bounding_box()["x"]
