"""What the playground teaches: each preset's words, and the picture after any one change."""

import runpy
from urllib.parse import parse_qsl

import numpy as np
import pytest

from regcv_page.playground import play
from regcv_page.settings import FORMER_DEFAULTS, SETTINGS, suited
from tests.helpers import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::mlrefined_regcv.SweepWarning")

QUESTIONS = runpy.run_path(str(ROOT / "book/_web/questions.py"))["questions"]()


def sweep_of(settings, points=None):
    exec("".join(play(settings, points)["code"]), names := {})
    return names["sweep"]


def opened(link, **changes):
    fields = dict(parse_qsl(link[1:]))
    settings = {
        name: (str if not s.span else int if s.span[2] == 1 else float)(fields[name])
        for name, s in SETTINGS.items()
        if name in fields
    }
    listed = fields["points"].split(";") if "points" in fields else None
    points = listed and [[float(part) for part in point.split(",")] for point in listed]
    return sweep_of(settings | changes, points)


def overfitting(sweep):
    return sweep.validation_error[-1] / sweep.validation_error.min()


def outlier(link):
    sweep, before = opened(link), sweep_of({})
    assert 3.5 < sweep.best_setting / before.best_setting < 4
    points = np.array(play({})["points"])
    points[7, 1] = 1.8
    assert sweep_of({}, points.tolist()).best_setting < before.best_setting / 10


def more_points(link):
    flat = [overfitting(opened(link, seed=seed)) < 1.2 for seed in range(100)]
    assert flat[0] and sum(flat) >= 90


def network(link):
    [free] = [question.free for question in QUESTIONS if question.link == link]
    first = opened(link)
    slower = [opened(link, **dict([choice.split("=")])) for choice in free]
    for sweep in first, *slower:
        assert overfitting(sweep) > 1.5 and sweep.train_error[-1] < 0.3**2 / 2  # below the noise
    assert min(sweep.best_setting for sweep in slower) > 2 * first.best_setting


def steps(link):
    for draw in {}, {"seed": 1}, {"seed": 2}, {"seed": 3}:
        ours, *others = (
            opened(link, method=method, values=25, **draw).validation_error.min()
            for method in ("tv", "l2", "l1", "elastic")
        )
        assert 1.5 * ours < min(others)


def lasso(link):
    sweep = opened(link)
    first, best, last = (np.count_nonzero(sweep.weights(k)) for k in (0, None, -1))
    assert first < best == 5 < last and len(sweep.weights()) == 15


def boundary(link):
    sweep = opened(link)
    assert (
        overfitting(sweep) > 5 and sweep.train_error[-1] < sweep.train_error[sweep.best_index] / 3
    )


LESSONS = [outlier, more_points, network, steps, lasso, boundary]


@pytest.mark.parametrize("question, lesson", [*zip(QUESTIONS, LESSONS, strict=True)])
def test_each_preset_shows_its_lesson(question, lesson):
    assert opened(question.link).doubts == ()
    lesson(question.link)


def single_changes():
    """Each control of the opening page. Then each optimizer and model, after early stopping."""
    for name, setting in SETTINGS.items():
        if all(SETTINGS[other].default in values for other, values in setting.when.items()):
            yield from ({name: value} for value in setting.choices or setting.span[:2])
    for name in "optimizer", "model":
        yield from ({"method": "stopping", name: value} for value in SETTINGS[name].choices)
    for optimizer in "GradientDescent", "Newton":
        yield {"method": "stopping", "model": "network", "optimizer": optimizer}


@pytest.mark.parametrize("change", [*single_changes()], ids=str)
def test_one_change_gives_a_best_model_between_underfitting_and_overfitting(change):
    reply = play(suited(change))
    drawn = reply["figure"]
    errors, best = drawn["frames"]["validation"], drawn["best"]
    assert None not in errors and drawn["dial"]["sides"][1] == "overfitting"
    if change in ({"noise": 0}, {"units": 2}):  # no noise to overfit, or no capacity to do it
        assert best == len(errors) - 1 and reply["notes"]
    else:
        assert 0 < best < len(errors) - 1 and reply["notes"] == ()
    if "data" in change or list(change) == ["method"]:
        assert errors[best] < 0.9 * errors[0] and errors[-1] > 1.05 * errors[best]


def test_early_stopping_has_something_to_stop_before():
    assert overfitting(sweep_of(suited({"method": "stopping"}))) > 1.3


@pytest.mark.parametrize(
    "chosen",
    [{}, pytest.param({"model": "network", "method": "stopping"}, marks=pytest.mark.slow)],
    ids=["bells", "network"],
)
def test_nine_draws_in_ten_show_a_clear_u(chosen):
    clear = 0
    for seed in range(100):
        drawn = play(suited(chosen | {"seed": seed}), only=[])["figure"]
        errors = drawn["curves"]["validation"]
        clear += min(errors[0], errors[-1]) > 1.2 * min(errors)
    assert clear >= 90


def test_a_run_that_blows_up_is_not_called_overfitting():
    drawn = play(FORMER_DEFAULTS[1] | {"method": "stopping", "optimizer": "GradientDescent"})[
        "figure"
    ]
    assert drawn["dial"]["sides"] == ["underfitting", "diverging"]
