"""What each release computed and pickled, against today's code."""

import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import mlrefined_regcv as rc
from tests.released import NETWORK_PATHS, STORED, WORK, bags, numbers, penalized_costs
from tests.released_models import ESTIMATORS, SWEEPS, answers

pytestmark = pytest.mark.filterwarnings("ignore::mlrefined_regcv.SweepWarning")
RECORDS = {file.stem: json.loads(file.read_text()) for file in sorted(STORED.glob("*[0-9].json"))}
PICKLES = {
    (version, name): stored
    for version in RECORDS
    for name, stored in pickle.loads((STORED / f"{version}.named.pkl").read_bytes()).items()
}


def is_multiclass(sweep):
    return sweep.classes is not None and len(sweep.classes) == 3 and sweep.weights().ndim == 2


def less_common_level(values):
    """Adding the same to every class's score changes nothing, so rounding settles that level."""
    table = np.reshape(values, (-1, 3))
    return (table - table.mean(axis=1, keepdims=True)).ravel().tolist()


def recorded(name):
    """By the first release that could do this work."""
    return next(record[name] for record in RECORDS.values() if name in record)


def assert_as_recorded(record, result, tolerance):
    for what, values in numbers(result).items():
        expected = record[what]
        if np.array(expected).dtype.kind == "f":
            if what in ("weights", "bias") and is_multiclass(result):
                values, expected = (less_common_level(each) for each in (values, expected))
            expected = pytest.approx(expected, rel=tolerance, abs=tolerance)
        assert values == expected, what


@pytest.mark.parametrize("name", WORK)
def test_seeded_results_have_not_moved(name):
    stops_at_a_tolerance = name.startswith(("own", "absolute")) or "classes" in name
    assert_as_recorded(recorded(name), WORK[name](), 1e-5 if stops_at_a_tolerance else 1e-8)


def test_bags_have_not_moved():
    for name, bag in bags().items():
        assert_as_recorded(recorded(name), bag, 1e-8)


@pytest.mark.parametrize("h", NETWORK_PATHS, ids=repr)
def test_a_networks_path_finds_minima_as_low(h):
    costs = penalized_costs(NETWORK_PATHS[h](), h)
    assert (costs <= np.multiply(recorded(f"network {h}"), 1 + 1e-4)).all()


@pytest.mark.parametrize(("version", "name"), PICKLES)
@pytest.mark.slow
def test_pickles_open_predict_draw_and_pickle_again(version, name):
    opened = PICKLES[version, name]
    for stored in opened, pickle.loads(pickle.dumps(opened)):
        assert_as_recorded(RECORDS[version][name], stored, 1e-12)
    sweep = stored.sweeps[0] if isinstance(stored, rc.Bag) else stored
    _, (a, b, c) = rc.plots.panels(3)
    assert rc.plots.fit(a, sweep)(-1) and rc.plots.dial(b, sweep)(-1)
    rc.plots.errors(c, sweep)
    assert np.array_equal(c.lines[1].get_ydata(), sweep.validation_error)


MODELS = {
    (file.name, name): stored
    for file in STORED.glob("*.models.pkl")
    for name, stored in pickle.loads(file.read_bytes()).items()
}


def assert_same_answers(model, x, expected, tolerance):
    for what, values in answers(model, pd.DataFrame(x) if isinstance(x, dict) else x).items():
        is_number = np.array(expected[what]).dtype.kind == "f"
        close = pytest.approx(expected[what], tolerance, tolerance) if is_number else expected[what]
        assert values == close, what


@pytest.mark.parametrize(("file", "name"), MODELS)
def test_trained_models_and_estimators_open_whole(file, name):
    opened, x, expected = MODELS[file, name]
    for stored in opened, pickle.loads(pickle.dumps(opened)):
        assert_same_answers(stored, x, expected, 1e-12)
    if name in ESTIMATORS:
        assert repr(clone(stored)) == repr(stored)
    if work := (SWEEPS | ESTIMATORS).get(name):
        assert_same_answers(work(), x, expected, 1e-5 if "lass" in name else 1e-8)


class Naming(pickle.Unpickler):
    """Notes the modules that a pickle names."""

    modules = set()

    def find_class(self, module, name):
        self.modules.add(module)
        return super().find_class(module, name)


def test_a_new_pickle_names_no_private_module():
    fresh = [work() for work in SWEEPS.values()]
    everything = [*PICKLES.values(), *MODELS.values(), *fresh, *(each.best() for each in fresh)]
    Naming(io.BytesIO(pickle.dumps(everything))).load()
    ours = {name.partition(".")[2] for name in Naming.modules if name.startswith("mlrefined")}
    public = {getattr(getattr(rc, name), "__module__", "") for name in rc.__all__}
    assert "sweep" in ours and ours <= {name.partition(".")[2] for name in public} | {"estimators"}
    assert not any("." in name for name in ours)


def test_a_pickle_from_a_later_release_says_so():
    model = SWEEPS["table"]().best()
    with pytest.raises(ValueError, match="later release"):
        model.__setstate__(model.__getstate__() | {"version": 99})
