"""What the first chapters claim, held on the numbers behind their figures and cells."""

import numpy as np
import pytest

import mlrefined_regcv as rc
from mlrefined_regcv.plots import AMBER, BLUE, GREY
from mlrefined_regcv.views.scales import good_range, places


@pytest.fixture
def drawn(monkeypatch):
    """Make one of the figures, and return its Axes and the sweeps that it computed, in order."""

    def draw(make):
        sweeps = []
        for name in "early_stopping", "regularization_path":

            def spy(*arguments, method=getattr(rc, name), **options):  # noqa: B008
                sweeps.append(method(*arguments, **options))
                return sweeps[-1]

            monkeypatch.setattr(rc, name, spy)
        return make().figure.axes, sweeps

    return draw


def mark(ax, color):
    """Where a × of this colour stands: its x, and its heights."""
    line = next(m for m in ax.lines if m.get_marker() == "X" and m.get_mec() == color)
    return line.get_xdata()[0], line.get_ydata()


def is_u_shaped(sweep, factor=10):
    errors = sweep.validation_error
    return min(errors[0], errors[-1]) > factor * errors.min()


@pytest.mark.filterwarnings("ignore::mlrefined_regcv.SweepWarning")
def test_most_seeds_tell_the_same_story():
    lambdas = [*np.geomspace(1e3, 1e-8, 50), 0]
    splits = [rc.split(*rc.noisy_sinusoid(seed=seed)) for seed in range(100)]
    paths = [rc.regularization_path(rc.Polynomial(10), data, lambdas) for data in splits]
    assert sum(is_u_shaped(path, factor=1.5) for path in paths) > 60


def test_capacity(chapter):
    errors = chapter("big_picture").errors
    assert errors[1][0] > 4 * errors[3][0] > 4 * errors[10][0]
    assert errors[10][1] > 10 * errors[1][1] > 100 * errors[3][1]


def test_11_37(chapter, drawn):
    (_, cost, _, _), [path] = drawn(chapter("big_picture").figure_11_37)
    (blue_x, [blue]), (yellow_x, [yellow]) = mark(cost, BLUE), mark(cost, AMBER)
    assert blue == pytest.approx(cost.lines[0].get_ydata().min())
    assert [blue, yellow] == pytest.approx(path.train_error[[-1, path.best_index]])
    assert blue < yellow < 0.15 * path.train_error[0] and 0.6 < yellow_x / blue_x < 1
    assert path.validation_error[-1] > 100 * path.validation_error.min()


def test_11_38(chapter, drawn):
    (left, right), (run, path) = drawn(chapter("big_picture").figure_11_38)
    assert mark(left, AMBER)[1] == pytest.approx([run.train_error[run.best_index]])
    assert mark(left, BLUE)[1][0] == pytest.approx(left.lines[0].get_ydata().min(), abs=5e-4)
    curves = [line for line in right.lines[1:] if len(line.get_xdata()) > 10]
    lowest = {line: line.get_xydata()[line.get_ydata().argmin()] for line in curves}
    drops = [line.get_xydata()[1] for line in right.lines if len(line.get_xdata()) == 2]
    assert sorted(line.get_color() for line in curves).count(GREY) == 3 and len(curves) == 5
    assert all(any(np.array_equal(point, drop) for drop in drops) for point in lowest.values())

    g, h = path.train_error, np.array([rc.L2()(path.weights(k)) for k in range(len(path))])
    assert [np.argmin(g + lam * h) for lam in path.settings] == list(range(len(path)))


def test_the_early_stopping_loop_agrees_with_the_library(chapter):
    book = chapter("early_stopping")
    assert book.run.validation_error == pytest.approx(book.validation)
    assert is_u_shaped(book.run) and np.diff(book.run.train_error).max() < 0
    assert book.start.size == 91


def test_11_39(chapter, drawn):
    _, [run] = drawn(chapter("early_stopping").figure_11_39)
    assert is_u_shaped(run) and run.best_setting < run.settings[-1] / 10
    assert np.abs(run.weights(-1)).max() > np.abs(run.weights()).max()


def skips(coarse, fine):
    first, last = places(fine)[list(good_range(fine))]
    where = places(coarse, fine)
    worse = coarse.validation_error.min() > 3 * fine.validation_error.min()
    return worse and not np.any((where >= first) & (where <= last))


def test_11_40(chapter, drawn):
    book = chapter("early_stopping_in_practice")
    (cost, *_), (green, red, *coarse) = drawn(book.figure_11_40)
    assert cost.lines[0].get_ydata().max() > 20 * max(green.train_error[-1], red.train_error[-1])
    assert red.validation_error.min() == pytest.approx(green.validation_error.min(), rel=0.25)
    assert np.abs(green.predict(book.grid) - red.predict(book.grid)).max() > 0.1
    assert skips(coarse[5], green) and not skips(coarse[0], green)


def test_the_practical_points_of_early_stopping(chapter):
    book = chapter("early_stopping_in_practice")
    assert min(book.singles) < book.miss(rc.bag(book.runs)) < np.mean(book.singles)
    for hidden, (best, last) in book.by_size.items():
        assert (
            (best > 0.08 and last < 1.01 * best) if sum(hidden) < 10 else best < 0.025 < 0.5 < last
        )
    assert book.newton.validation_error.min() > 30 * book.adam.validation_error.min()
    assert book.newton.train_error[1] == pytest.approx(book.newton.train_error[2])
    assert book.by_interval[2] < 1.02 * book.floor < book.by_interval[50] - 0.03
    hasty, enough, whole = (book.patient[p] for p in (5, 50, None))
    assert hasty.validation_error.min() > 3 * whole.validation_error.min()
    assert enough.best_index == whole.best_index and len(enough) < len(whole) / 20


def test_the_ridge_loop_agrees_with_the_library(chapter):
    book = chapter("regularizers")
    assert book.path.validation_error == pytest.approx(book.validation)
    assert is_u_shaped(book.network_path) and book.network_path.converged.all()


def test_11_41(chapter, drawn):
    _, paths = drawn(chapter("regularizers").figure_11_41)
    assert len(paths) == 3 and all(is_u_shaped(path) for path in paths)


def test_11_42(chapter, drawn):
    _, (l2, l1, tv, *grids) = drawn(chapter("regularizers_in_practice").figure_11_42)
    assert (l2.weights(33) > 0).all() and (l2.weights(33) < l2.weights(-1)).all()
    assert l1.weights(33)[0] > l1.weights(33)[1] == 0
    assert tv.weights(33)[0] == tv.weights(33)[1] > 0
    assert len(grids[0]) == 4 and skips(grids[0], grids[-1])


def test_the_practical_points_of_regularizers(chapter):
    book = chapter("regularizers_in_practice")
    table = [[book.paths[k, n].validation_error.min() for n in book.penalties] for k in book.truths]
    assert np.argmin(table, axis=1).tolist() == [0, 1, 2]
    assert book.first_four.tolist() == [4, 11, 25, 33]
    assert set(book.first_four) < set(book.in_use[book.sparse.best_index])

    plain, free, tied = (book.shifted[key] for key in [(False, 0), (False, 100), (True, 100)])
    assert plain.best_index == 47 and free.validation_error == pytest.approx(plain.validation_error)
    assert tied.validation_error[47] > 1 and tied.best_setting < plain.best_setting
    assert tied.validation_error.min() > 1.3 * plain.validation_error.min()
    fine, coarse, misplaced = book.by_grid.values()
    assert misplaced.doubts and not coarse.doubts
    assert (
        min(p.validation_error.min() for p in (coarse, misplaced)) > 5 * fine.validation_error.min()
    )


def test_example_11_14(chapter):
    path = chapter("example_11_14").path
    assert 14 * path.best_setting == pytest.approx(0.3, abs=0.05)
    assert path.validation_error[-2] < path.validation_error[-1] / 20
    assert np.diff(path.train_error).max() < 0
    assert path.predict([1]) < -1 and path.data.x_validation.max() < 0.85
