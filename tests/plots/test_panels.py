import warnings
from types import SimpleNamespace

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

import mlrefined_regcv as rc
from mlrefined_regcv import plots
from mlrefined_regcv.views.dials import dial
from mlrefined_regcv.views.landscape import route
from mlrefined_regcv.views.scales import good_range, notches
from tests.plots.sweeps import GRID, SWEEPS, TOY, path


@pytest.mark.parametrize("kind", SWEEPS)
@pytest.mark.slow
def test_every_panel_takes_every_sweep_on_plain_axes_and_holds_still(kind):
    make, title = SWEEPS[kind]
    with warnings.catch_warnings(action="ignore"):
        sweep = make()
    settings = dict(matplotlib.rcParams)
    panels = plots.fit, plots.errors, plots.dial, plots.cost, plots.weight_paths, plots.weight_bars
    axes = Figure(figsize=(12, 7)).subplots(2, 3).ravel()
    with warnings.catch_warnings(action="error", category=UserWarning):
        for ax, panel in zip(axes, panels, strict=True):
            move = panel(ax, sweep)
            limits = ax.axis()
            for index in notches(sweep, 3):
                assert move(index) and ax.axis() == limits and np.isfinite(limits).all()
        axes[0].figure.draw_without_rendering()
        assert "<figure" in rc.explore(sweep)._html()
    assert axes[0].get_title() == title and dict(matplotlib.rcParams) == settings


def test_the_curves_drawn_are_the_sweeps():
    sweep, (_, (left, right)) = path(), plots.panels(2)
    [curve] = plots.fit(left, sweep)(7)
    assert curve.get_ydata() == pytest.approx(sweep.predict(curve.get_xdata(), 7))
    plots.errors(right, sweep)
    assert np.array_equal(right.lines[0].get_ydata(), sweep.train_error)
    assert np.array_equal(right.lines[1].get_ydata(), sweep.validation_error)
    assert np.abs(left.get_ylim()).max() < 2.5 < np.abs(sweep.predict(TOY.x, -1)).max()


def test_the_good_range_follows_its_rule():
    sweep = path(lambdas=np.geomspace(10, 1e-5, 200))
    first, last = good_range(sweep)
    good = sweep.validation_error <= 1.25 * sweep.validation_error.min()
    assert first < last and good[first : last + 1].all() and not good[[first - 1, last + 1]].any()


def test_a_route_carries_the_real_cost_through_both_runs():
    runs = rc.restarts(rc.Network(), TOY, 2, steps=300)
    steps = np.array([0, 10, 300])
    found = route(runs, [steps, steps])
    for run, stops in zip(runs, found.stops, strict=True):
        assert np.interp(stops, found.position, found.cost) == pytest.approx(run.train_error[steps])
    assert (found.stops[0][0], found.stops[1][0]) == (0, 1)


def test_confusion_counts():
    with pytest.warns(rc.SweepWarning):
        sweep = path(
            rc.split([0, 9, 0, 0, 9], list("abaaa"), validation=[2, 3, 4]),
            rc.Linear(),
            [1, 0],
            loss=rc.Softmax(),
        )
    _, (ax,) = plots.panels(1)
    plots.fit(ax, sweep)
    assert {text.get_position(): text.get_text() for text in ax.texts} == {(0, 0): "2", (1, 0): "1"}


def test_the_rings_at_both_starts_are_whole():
    runs = rc.restarts(rc.Network(), TOY, 2, steps=500)
    figure, axes = plots.panels(3)
    plots.two_runs(axes, *runs)[0](0)
    figure.draw_without_rendering()
    rings = [line.get_window_extent() for line in axes[0].lines if line.get_mfc() == "none"]
    assert len(rings) == 2
    assert all(axes[0].bbox.x0 < ring.x0 and ring.x1 < axes[0].bbox.x1 for ring in rings)


@pytest.mark.filterwarnings("ignore:The validation error is lowest")
def test_validation_points_of_every_class_are_mostly_yellow_and_are_in_the_key():
    data = rc.split(*rc.noisy_rings(120, classes=6))
    _, (ax,) = rc.plots.panels(1)
    rc.plots.fit(ax, path(data, rc.Polynomial(2), GRID[:2], loss=rc.Softmax()))
    key = ax.get_legend()
    assert "validation" in key.get_texts()[-1].get_text()
    assert key.legend_handles[-1].get_mfc() == rc.plots.YELLOW
    marks = [
        line for line in ax.lines if line.get_mfc() == rc.plots.YELLOW and line.get_xdata().size
    ]
    assert len(marks) == 6
    for mark in marks:
        alone = Figure(figsize=(0.2, 0.2), dpi=720)
        point = Line2D([0.5], [0.5])
        point.update_from(mark)
        point.set(transform=alone.transFigure, clip_on=False)
        alone.add_artist(point)
        canvas = FigureCanvasAgg(alone)
        canvas.draw()
        colours = [to_hex(pixel / 255) for pixel in np.reshape(canvas.buffer_rgba(), (-1, 4))]
        assert colours.count(rc.plots.YELLOW) > 1.2 * colours.count(mark.get_mec())


@pytest.mark.parametrize(
    "chosen", [{"best_index": 4}, {"best_index": 1, "choices": {"min": 4, "1se": 1}}], ids=str
)
def test_the_good_range_holds_the_model_that_wins_a_tie(chosen):
    tied = SimpleNamespace(validation_error=np.array([0.5, 0.1, 0.3, 0.1, 0.1, 0.4]), **chosen)
    assert good_range(tied) == (3, 4)


@pytest.mark.filterwarnings("ignore::mlrefined_regcv.SweepWarning")
def test_a_run_on_anothers_dial_has_notches_all_the_way_round(toy):
    """Its learning rate is far smaller, but its momentum takes it just as far."""
    fine, other = (
        rc.early_stopping(rc.Linear(), toy, optimizer=optimizer, steps=400)
        for optimizer in (rc.GradientDescent(0.002), rc.GradientDescent(2e-5, momentum=0.99))
    )
    places, _, shown, _ = dial(other, fine)
    gaps = np.diff(places[shown])
    assert gaps.min() > 0.6 / 33 and gaps[-10:].max() < 2 / 33


@pytest.mark.filterwarnings("ignore::mlrefined_regcv.SweepWarning")
def test_a_penalized_cost_that_starts_above_the_panel_is_drawn_without_its_label():
    data = rc.split(np.arange(12), 2 * np.arange(12))
    _, (ax,) = rc.plots.panels(1)
    rc.plots.penalized_cost(ax, rc.regularization_path(rc.Linear(), data, [0.1, 0.05]))
    labels = [text.get_text() for text in ax.texts]
    assert "g" in labels and "g + λh" not in labels
