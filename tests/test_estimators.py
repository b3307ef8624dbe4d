import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import (
    LogisticRegression,
)
from sklearn.model_selection import (
    GridSearchCV,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.utils.estimator_checks import check_estimator

import mlrefined_regcv as rc
from mlrefined_regcv import estimators
from mlrefined_regcv.estimators import EarlyStoppingRegressor, PathRegressor
from tests.helpers import any_warning, interrupting, said_by
from tests.samples import SHORT_WAVE, SIX_X, SIX_Y, THREE_X, THREE_Y, WAVE_X, WAVE_Y, messy

pytestmark = any_warning


@pytest.mark.parametrize("name", estimators.__all__)
@pytest.mark.slow
def test_scikit_learns_own_checks(name, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or one check is skipped
    results = check_estimator(getattr(estimators, name)(), on_fail=None)
    assert len(results) > 40
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] != "passed"] == []


def test_an_estimator_is_the_function_behind_it():
    x, y = messy()
    fitted = estimators.PathRegressor(regularizer=rc.L1(), folds=4).fit(x, y)
    direct = rc.k_fold(rc.Linear(), rc.split(x, y), regularizer=rc.L1(), folds=4)
    assert np.array_equal(fitted.predict(x), direct.predict(x))
    assert fitted.sweep_.coefficients() == direct.coefficients()
    assert cross_val_score(estimators.EarlyStoppingRegressor(steps=100), x, y, cv=3).min() > 0.6


def test_in_a_pipeline_and_a_search():
    x, y = rc.noisy_rings(90)
    steps = make_pipeline(PolynomialFeatures(), estimators.PathClassifier(folds=3))
    grid = {"polynomialfeatures__degree": [1, 2], "pathclassifier__regularizer": [rc.L2(), rc.L1()]}
    search = GridSearchCV(steps, grid, cv=2).fit(x, np.array(["in", "out"])[y])
    assert search.best_params_["polynomialfeatures__degree"] == 2
    assert search.predict([[0, 0], [0, 2]]).tolist() == ["in", "out"]
    by_folds = estimators.EarlyStoppingClassifier(folds=3, steps=50).fit(x, y, np.arange(90) // 9)
    assert by_folds.sweep_.fold_errors.shape == (3, 51)


@pytest.mark.parametrize("cuts", [[0], [-1, 1]])
def test_a_classifiers_coefficients_have_scikit_learns_shapes(cuts):
    labels = np.digitize(SIX_Y, cuts)
    ours = estimators.PathClassifier(lambdas=[0.01], standardize=False).fit(SIX_X, labels)
    peer = LogisticRegression(C=1 / (2 * 120 * 0.01), tol=1e-10).fit(SIX_X, labels)
    assert ours.coef_ == pytest.approx(peer.coef_, abs=1e-4)
    assert ours.intercept_ == pytest.approx(peer.intercept_, abs=1e-4)
    assert not hasattr(estimators.EarlyStoppingRegressor(steps=2).fit(SIX_X, SIX_Y), "coef_")


def test_a_grid_search_over_a_parts_settings():
    estimator = estimators.PathRegressor(rc.Polynomial(2))
    search = GridSearchCV(estimator, {"model__degree": [1, 5]}).fit(
        SHORT_WAVE.x[:, None], SHORT_WAVE.y
    )
    assert search.best_estimator_.model == rc.Polynomial(5) and estimator.model == rc.Polynomial(2)
    with pytest.raises(ValueError, match="no 'degree' to set"):
        estimators.PathRegressor().set_params(model__degree=2)


def test_estimators_pair_rows_by_position_and_split_says_when_it_does_not():
    table = pd.DataFrame(
        {"a": THREE_X[:, 0], "y": 2 * THREE_X[:, 0], "g": np.arange(120) // 5}
    ).sort_values("a")
    x = pd.DataFrame(table[["a"]].to_numpy(), columns=["a"])
    fitted = PathRegressor().fit(x, table.y, table.g)
    assert fitted.coef_ == pytest.approx([2], abs=1e-3)
    assert np.array_equal(fitted.sweep_.data.groups, table.g)
    assert "paired with them by label" in said_by(lambda: rc.split(x, table.y))[0]
    assert said_by(lambda: rc.split(table[["a"]], table.y)) == []


@pytest.mark.parametrize("folds", [None, 3])
def test_an_estimator_passes_an_interrupt_on(folds):
    metric = interrupting(rc.LeastSquares(), at_call=40)
    with pytest.raises(KeyboardInterrupt):
        cross_val_score(
            EarlyStoppingRegressor(steps=12 if folds else 50, metric=metric, folds=folds),
            THREE_X,
            THREE_Y,
        )


@pytest.mark.parametrize("kind", [PathRegressor, EarlyStoppingRegressor])
def test_an_estimator_with_no_seed_draws_a_new_one(kind):
    fits = [kind(seed=None).fit(WAVE_X[:, None], WAVE_Y) for _ in range(2)]
    assert not np.array_equal(*(fit.sweep_.validation_error for fit in fits))
