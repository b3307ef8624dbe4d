import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlrefined_regcv as rc
from tests.helpers import any_best, interrupting
from tests.own_parts import PlainDescent


class Scripted:
    """Moves the bias so that the validation errors are the given ones, changing w in place."""

    step_size = 0.7

    def __init__(self, errors):
        self.errors = errors

    def iterate(self, cost, w):
        level = np.sqrt(self.errors[0])  # the bias is counted from the training mean
        for error in self.errors[1:]:
            if error == "interrupt":
                raise KeyboardInterrupt
            w[-1] = np.sqrt(error) - level
            yield w


def replay(errors, **options):
    data = rc.split([0, 0], [np.sqrt(errors[0]), 0], validation=[1])
    return rc.early_stopping(
        rc.Linear(), data, optimizer=Scripted(errors), steps=len(errors) - 1, **options
    )


def test_best_is_kept_when_steps_run_out_before_patience():
    run = replay([3, 1, 2], patience=5)
    assert (run.best_index, run.bias(), run.doubts) == (1, 1, ())


def test_patience_one_stops_at_the_first_rise():
    run = replay([3, 2, 2.5, 1], patience=1)
    assert (run.settings.tolist(), run.best_index) == ([0, 1, 2], 1)


@pytest.mark.filterwarnings("ignore::mlrefined_regcv.SweepWarning")
@given(st.lists(st.sampled_from([1, 4, 9, 16]), min_size=2, max_size=15), st.integers(1, 5))
def test_patience_against_its_definition(errors, patience):
    stops = [k for k in range(len(errors)) if k - np.argmin(errors[: k + 1]) >= patience]
    seen = errors[: min(stops, default=len(errors)) + 1]
    run = replay(errors, patience=patience)
    assert run.validation_error.tolist() == seen
    assert run.bias() ** 2 == min(seen) and run.best_index == np.argmin(seen)


def test_patience_on_the_fast_path_cuts_the_same_run(toy):
    whole = rc.early_stopping(rc.Network(), toy, steps=500)
    cut = rc.early_stopping(rc.Network(), toy, steps=500, patience=70)
    assert np.array_equal(cut.validation_error, whole.validation_error[: cut.best_index + 71])
    assert len(cut) < len(whole)


@any_best
@pytest.mark.parametrize("model", [rc.Network(), rc.Linear()])
@pytest.mark.parametrize("measure_every", [1, 10, 100])
def test_few_steps_are_taken_after_patience_has_run_out(toy, model, measure_every):
    taken = []

    class Standing:
        def iterate(self, cost, w):
            while True:
                taken.append(w)
                yield w

    options = {"steps": 10_000, "patience": 2, "measure_every": measure_every}
    run = rc.early_stopping(model, toy, optimizer=Standing(), **options)
    assert run.settings[-1] == 2 * measure_every <= len(taken) < run.settings[-1] + 64


@pytest.mark.parametrize("name", ["patience", "steps", "batch_size", "measure_every"])
@pytest.mark.parametrize("value", [0, -1])
def test_counts_must_be_positive(toy, name, value):
    with pytest.raises(ValueError, match=name):
        rc.early_stopping(rc.Linear(), toy, **{name: value})


def test_divergence_keeps_the_best_and_names_the_learning_rate(toy):
    with pytest.warns(rc.SweepWarning, match=r"diverged.*learning rate \(step_size=0.7\)"):
        assert replay([2, 1, np.nan]).best_index == 1
    with pytest.warns(rc.SweepWarning, match="diverged") as caught:
        run = rc.early_stopping(rc.Polynomial(10), toy, optimizer=rc.GradientDescent(1))
    assert np.isfinite(run.predict([0.5])).all() and caught[0].filename == __file__


@pytest.mark.parametrize("errors, advice", [([3, 2, 1], "more steps"), ([1, 2, 3], "smaller")])
def test_best_at_an_end_says_what_to_do(errors, advice):
    with pytest.warns(rc.SweepWarning, match=advice):
        replay(errors)


def test_an_interrupt_returns_the_run_so_far():
    with pytest.warns(rc.SweepWarning, match="Interrupted at step 2 of 4"):
        run = replay([4, 1, 9, "interrupt", 0])
    assert (run.validation_error.tolist(), run.bias()) == ([4, 1, 9], 1)


@any_best
def test_interrupted_restarts_say_how_many_were_never_begun(toy):
    metric = interrupting(rc.LeastSquares(), at_call=2 + 2 * 2 * 11 + 7)
    with pytest.warns(rc.SweepWarning):
        runs = rc.restarts(rc.Network(), toy, 50, optimizer=PlainDescent(), steps=10, metric=metric)
    assert [len(run) for run in runs] == [11, 11, 3]
    assert ["Interrupted" in " ".join(run.doubts) for run in runs] == [False, False, True]
    assert "after 3 of 50 runs" in runs[-1].doubts[-1]


@pytest.mark.parametrize(
    "optimizer", [rc.Adam(0.03), rc.RMSprop(), rc.GradientDescent(0.02, momentum=0.9)]
)
def test_best_model_scores_exactly_the_recorded_minimum(toy, optimizer):
    runs = rc.restarts(rc.Network(), toy, 2, optimizer=optimizer, snapshot_megabytes=0)
    for run in [*runs, rc.early_stopping(rc.Network(), toy, optimizer=optimizer)]:
        error = np.mean((run.predict(toy.x_validation) - toy.y_validation) ** 2)
        assert error == run.validation_error.min()


@any_best
@pytest.mark.parametrize("options", [{}, {"batch_size": 4}, {"patience": 5}])
def test_restarts_equal_single_runs(toy, options):
    runs = rc.restarts(rc.Network((5,)), toy, 3, steps=60, seed=4, **options)
    for seed, run in enumerate(runs, start=4):
        alone = rc.early_stopping(rc.Network((5,)), toy, steps=60, seed=seed, **options)
        assert run.validation_error == pytest.approx(alone.validation_error)


@any_best
def test_an_epoch_uses_each_row_once_and_can_be_measured_within():
    batches = []

    class Spy:
        def iterate(self, cost, w):
            while True:
                batches.append(cost.batch.x.ravel().tolist())
                yield w

    data = rc.split(np.arange(11), np.arange(11), validation=[10])
    run = rc.early_stopping(
        rc.Linear(),
        data,
        optimizer=Spy(),
        steps=7,
        batch_size=4,
        measure_every=2,
        standardize=False,
    )
    assert sorted(sum(batches[:3], [])) == sorted(sum(batches[3:6], [])) == list(range(10))
    assert batches[0] != batches[3]
    assert run.settings.tolist() == [0, 2, 4, 6, 7]


def test_memory_does_not_grow_as_steps_times_weights(toy):
    tracemalloc.start()
    run = rc.early_stopping(
        rc.Network((100, 100)), toy, optimizer=rc.Adam(0.001), steps=2000, snapshot_megabytes=2
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * run.weights().nbytes / 5
    assert len(run.train_error) == 2001 and len(run.kept) * run.weights().nbytes <= 2e6
    assert {0, run.best_index, 2000} <= set(run.kept)
    with pytest.raises(ValueError, match="not kept; the nearest"):
        run.weights(1998)


@any_best
def test_a_bar_shows_only_when_work_is_long_and_it_is_wanted(toy, monkeypatch, capsys):
    rc.early_stopping(rc.Linear(), toy, steps=5)
    monkeypatch.setattr("mlrefined_regcv.engine.progress.DELAY", -1)
    rc.early_stopping(rc.Linear(), toy, steps=5, progress=False)
    assert capsys.readouterr().out == ""
    assert len(rc.early_stopping(rc.Linear(), toy, steps=5)) == 6
    assert "1/6" in capsys.readouterr().out


def test_bags(toy):
    runs = rc.restarts(rc.Network(), toy, 3)
    each = [run.predict(toy.x) for run in runs]
    assert rc.bag(runs).predict(toy.x) == pytest.approx(sum(each) / 3)
    assert rc.bag(runs, combine=np.median).predict(toy.x) == pytest.approx(np.sort(each, 0)[1])
    x, y = rc.noisy_rings()
    rings = rc.split(x, np.array(["in", "out"])[y])
    votes = rc.restarts(rc.Network(), rings, 3, loss=rc.Softmax())
    assert rc.bag(votes).predict([[0, 0], [0, 1.7]]).tolist() == ["in", "out"]
    with pytest.raises(ValueError, match="same inputs"):
        rc.bag(runs + votes)
