"""Right answers that are reached by another route than the printed solution's."""

import copy

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import ElasticNet, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

import mlrefined_regcv as rc
from mlrefined_regcv.exercises import EXERCISES
from mlrefined_regcv.exercises.exercise import cases_of


def test_a_tree_of_depth_one_is_the_best_stump():
    def by_tree(x, y):
        tree = DecisionTreeRegressor(max_depth=1).fit(x[:, None], y)
        return np.mean((tree.predict(x[:, None]) - y) ** 2)

    assert rc.check("best-stump", by_tree)


def test_boosting_may_compute_its_residuals_afresh():
    def afresh(f, y, alpha, rounds):
        f, w = f - f.mean(axis=0), np.zeros(f.shape[1])
        for _ in range(rounds):
            steps = (y - f @ w) @ f / np.sum(f**2, axis=0)
            best = np.var((y - f @ w)[:, None] - f * steps, axis=0).argmin()
            w[best] += alpha * steps[best]
        return w

    assert rc.check("boosting-residuals", afresh)


def test_kernel_ridge_is_the_dual_form():
    def by_kernel(k, new, y, lam):
        return KernelRidge(alpha=len(y) * lam, kernel="precomputed").fit(k, y).predict(new)

    assert rc.check("dual-ridge", by_kernel)


def test_the_converted_elastic_net_minimizes_our_cost():
    x, y = np.array([[-1.0], [1.0]]), np.array([-2.0, 2.0])
    alpha, ratio = EXERCISES["convert-elastic-net"].solution(0.6, 0.5)
    [w] = ElasticNet(alpha=alpha, l1_ratio=ratio).fit(x, y).coef_
    assert abs(2 * (w - 2) + 0.6 + 2 * 0.5 * w) < 1e-9


def test_the_best_parameters_may_be_deep_copied_and_loaded_again():
    def loading(parameters, step, error, steps, patience):
        saved = [copy.deepcopy(parameters)]
        while len(saved) <= min(steps, np.argmin([error(p) for p in saved]) + patience):
            step(parameters)
            saved.append(copy.deepcopy(parameters))
        for live, best in zip(parameters, min(saved, key=error), strict=True):
            live[:] = best
        return parameters

    assert rc.check("restore-best", loading)


def test_the_pipeline_search_gives_the_scores_of_the_real_one():
    exercise = EXERCISES["pipeline-search"]
    for x, y, folds, alphas in cases_of(exercise)[:10]:
        search = GridSearchCV(
            make_pipeline(StandardScaler(), Ridge()),
            {"ridge__alpha": alphas},
            cv=[(np.delete(np.arange(len(y)), rows), rows) for rows in folds],
            scoring="neg_mean_squared_error",
        )
        scores = search.fit(x, y).cv_results_["mean_test_score"]
        assert np.allclose(scores, exercise.solution(x, y, folds, alphas), rtol=1e-6)
