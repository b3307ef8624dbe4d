"""Where a default run starts, and how well it learns."""

import numpy as np
import pytest
from sklearn.linear_model import RidgeCV
from sklearn.metrics import log_loss, mean_squared_error

import mlrefined_regcv as rc
from tests.helpers import any_warning
from tests.samples import SOFTMAX

pytestmark = any_warning


@pytest.mark.parametrize("model", [rc.Linear(), rc.Network()], ids=repr)
@pytest.mark.parametrize("shares", [[0.95, 0.05], [0.7, 0.2, 0.1]], ids=str)
def test_a_classifier_starts_at_the_shares_and_is_no_worse_than_them(model, shares):
    rng = np.random.RandomState(0)
    x = rng.randn(3300, 50)
    y = rng.choice(len(shares), 3300, p=shares)
    data = rc.split(x, y, validation=range(100), test=range(300, 3300))
    run = rc.early_stopping(model, data, steps=100, **SOFTMAX)
    constant = np.tile(np.bincount(data.y_train) / 200, (3000, 1))
    assert run.probabilities(data.x_test, 0) == pytest.approx(constant)
    assert run.test_error() < 1.05 * log_loss(data.y_test, constant)


def test_a_wide_run_is_as_good_as_ridge():
    rng = np.random.RandomState(0)
    x = rng.randn(650, 5) @ rng.randn(5, 1000) + rng.randn(650, 1000)
    y = x[:, :20].mean(axis=1) + 0.2 * rng.randn(650)
    data = rc.split(x, y, validation=range(100, 150), test=range(150, 650))
    ridge = RidgeCV(np.geomspace(1e-2, 1e6, 50)).fit(data.x_train, data.y_train)
    theirs = mean_squared_error(data.y_test, ridge.predict(data.x_test))
    assert rc.early_stopping(rc.Linear(), data).test_error() < 1.1 * theirs


@pytest.mark.parametrize("method", [rc.k_fold, rc.early_stopping])
def test_rare_levels_are_not_overfitted(method):
    rng = np.random.RandomState(0)
    x = {name: [f"v{k}" for k in np.minimum(rng.zipf(1.4, 1000), 200)] for name in "bcde"}
    x["a"] = rng.randn(1000)
    data = rc.split(x, 3 * x["a"] + rng.randn(1000), test=0.5, validation=0.15)
    assert method(rc.Linear(), data).test_error() < 1.12


def test_a_run_still_learns_many_levels_that_matter():
    rng = np.random.RandomState(0)
    town = rng.randint(300, size=3000)
    y = rng.randn(300)[town] + 0.1 * rng.randn(3000)
    run = rc.early_stopping(rc.Linear(), rc.split({"town": [f"t{k}" for k in town]}, y))
    assert run.validation_error.min() < 0.03


def test_a_run_reaches_a_large_weight_without_overfitting_rare_levels():
    """The classes are nearly separable along a skewed input, so its best weight is far from 0."""
    errors = []
    for seed in range(8):
        rng = np.random.RandomState(seed)
        size = rng.exponential(size=1200) ** 2
        kind = [f"v{k}" for k in rng.zipf(1.6, 1200).clip(max=30)]
        y = size > 0.5 + 0.1 * rng.logistic(size=1200)
        rows = {"validation": range(200), "test": range(400, 1200)}
        data = rc.split({"size": size, "kind": kind}, y, **rows)
        methods = rc.early_stopping, rc.regularization_path
        errors.append([method(rc.Linear(), data, **SOFTMAX).test_error() for method in methods])
    run, ridge = np.mean(errors, axis=0)
    assert run < 1.25 * ridge


@pytest.mark.parametrize(
    "model, units, options",
    [
        (rc.Linear(), [1, 1], {"batch_size": 1}),
        (rc.Linear(), [1, 1000], {"standardize": False}),
        (rc.Polynomial(8), [1], {}),
    ],
    ids=["mini-batches", "unscaled inputs", "powers"],
)
def test_a_run_ends_near_the_minimum_despite_noise_or_uneven_features(model, units, options):
    rng = np.random.RandomState(0)
    x = rng.randn(200, len(units))
    data = rc.split(x * units, x.sum(axis=1) + 0.5 * rng.randn(200))
    run = rc.early_stopping(model, data, **options)
    assert run.train_error[-200:].mean() < 1.5 * 0.5**2
