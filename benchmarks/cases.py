"""The work to be timed. Both sides get the same scaled, split data and the same 100 λ.

An iterative peer runs at its loosest tolerance that brings every cost within ACCURACY of ours.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from timeit import timeit
from typing import Any, NamedTuple

import cvxpy as cp
import numpy as np
from sklearn import linear_model as sk
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import PolynomialFeatures, scale

import mlrefined_regcv as rc

ACCURACY = 1e-6


class Peer(NamedTuple):
    name: str
    work: Callable[[], Any]
    target: float


@dataclass
class Case:
    name: str
    ours: Callable[[], Any]
    peers: list[Peer]
    excess: Callable[[Any, Any], str]
    rounds: int = 15


class Paths:
    """One data set, one penalty and one grid. Peers return weights, biases and both errors."""

    def __init__(self, data: rc.Split, lambdas: np.ndarray, regularizer: Any, loss: Any) -> None:
        self.x, self.y, self.lambdas = data.x_train, data.y_train, lambdas
        self.parts = (self.x, self.y), (data.x_validation, data.y_validation)
        self.regularizer, self.classifies = regularizer, loss == rc.Softmax()
        self.ours = partial(
            rc.regularization_path, rc.Linear(), data, lambdas,
            regularizer=regularizer, loss=loss, standardize=False, progress=False,
        )  # fmt: skip

    def centred(self) -> tuple[np.ndarray, np.ndarray]:
        return self.x - self.x.mean(axis=0), self.y - self.y.mean()

    def scored(self, weights: np.ndarray, bias: np.ndarray | None = None) -> tuple:
        bias = self.y.mean() - weights @ self.x.mean(axis=0) if bias is None else bias
        errors = []
        for x, y in self.parts:
            scores = weights @ x.T + bias[:, None]
            each = np.logaddexp(0, (1 - 2 * y) * scores) if self.classifies else (scores - y) ** 2
            errors.append(each.mean(axis=1))
        return weights, *errors

    def gap(self, theirs: tuple, ours: rc.Sweep) -> float:
        cost = theirs[1] + self.lambdas * [self.regularizer(w) for w in theirs[0]]
        penalties = [self.regularizer(ours.weights(k)) for k in range(len(ours))]
        return np.max(cost / (ours.train_error + self.lambdas * penalties) - 1)

    def loosest(self, work: Callable[[float], tuple]) -> Callable[[], tuple]:
        ours = self.ours()
        for tolerance in 10.0 ** -np.arange(2, 11):
            if self.gap(work(tolerance), ours) <= ACCURACY:
                break
        return partial(work, tolerance)

    def case(self, name: str, peers: list[Peer], rounds: int = 15) -> Case:
        return Case(name, self.ours, peers, lambda *both: f"{self.gap(*both):.0e}", rounds)


def synthetic(rows: int, columns: int) -> rc.Split:
    """`rows` training points and half as many for validation; a fifth of the inputs matter."""
    rng = np.random.RandomState(0)
    x = rng.normal(size=(rows * 3 // 2, columns))
    weights = rng.normal(size=columns) * (rng.uniform(size=columns) < 0.2)
    return rc.split(x, x @ weights + 3 * rng.normal(size=len(x)))


def ridge() -> Case:
    paths = Paths(synthetic(2000, 100), np.geomspace(100, 1e-4, 100), rc.L2(), rc.LeastSquares())
    alphas = 2000 * paths.lambdas

    def loop() -> tuple:
        return paths.scored(np.array([sk.Ridge(a).fit(paths.x, paths.y).coef_ for a in alphas]))

    def multi_alpha() -> tuple:
        x, y = paths.centred()
        return paths.scored(sk.ridge_regression(x, np.tile(y[:, None], 100), alphas))

    peers = [Peer("`Ridge` loop", loop, 30), Peer("`ridge_regression`", multi_alpha, 2)]
    return paths.case("Ridge, 2000 × 100", peers)


def lasso(name: str, data: rc.Split, targets: tuple[float, float]) -> Case:
    """The grid is scikit-learn's default: three decades down from where the first weight enters."""
    x, y = data.x_train, data.y_train
    largest = 2 * np.abs(x.T @ (y - y.mean())).max() / len(y)
    paths = Paths(data, largest * np.geomspace(1, 1e-3, 100), rc.L1(), rc.LeastSquares())
    alphas = paths.lambdas / 2

    def descent(tolerance: float) -> tuple:
        found = sk.lasso_path(*paths.centred(), alphas=alphas, tol=tolerance, max_iter=10**5)
        return paths.scored(found[1].T)

    def lars() -> tuple:
        kinks, _, weights = sk.lars_path(
            *paths.centred(), Gram="auto", method="lasso", alpha_min=alphas[-1]
        )
        return paths.scored(np.array([np.interp(-alphas, -kinks, w) for w in weights]).T)

    peers = [Peer("`lasso_path`", paths.loosest(descent), targets[0])]
    return paths.case(name, [*peers, Peer("`lars_path`", lars, targets[1])], rounds=31)


def lasso_diabetes() -> Case:
    x, y = load_diabetes(return_X_y=True)
    units = PolynomialFeatures(2, include_bias=False).fit_transform(scale(x))
    return lasso("ℓ₁, diabetes, degree 2", rc.split(units, y), (10, 1.5))


def lasso_tall() -> Case:
    return lasso("ℓ₁, 2000 × 100", synthetic(2000, 100), (1, 1))


def total_variation() -> Case:
    rng = np.random.RandomState(0)
    x = rng.normal(size=(450, 200))
    data = rc.split(x, x @ np.repeat(rng.normal(size=8), 25) + rng.normal(size=450))
    paths = Paths(data, np.geomspace(50, 5e-3, 100), rc.TotalVariation(), rc.LeastSquares())

    def convex() -> tuple:
        (x, y), w, lam = paths.centred(), cp.Variable(200), cp.Parameter(nonneg=True)
        problem = cp.Problem(cp.Minimize(cp.sum_squares(x @ w - y) / 300 + lam * cp.tv(w)))
        weights = []
        for lam.value in paths.lambdas:  # noqa: B020
            problem.solve(cp.CLARABEL)
            weights.append(w.value)
        return paths.scored(np.array(weights))

    return paths.case("Total variation, 300 × 200", [Peer("cvxpy", convex, 20)], rounds=3)


def softmax() -> Case:
    x, y = load_breast_cancer(return_X_y=True)
    data = rc.split(scale(x), y, stratify=True)
    paths = Paths(data, np.geomspace(10, 1e-5, 100), rc.L2(), rc.Softmax())

    def logistic(solver: str, tolerance: float) -> tuple:
        search = sk.LogisticRegressionCV(
            Cs=1 / (2 * len(paths.y) * paths.lambdas), cv=[(data.train_rows, data.validation_rows)],
            solver=solver, tol=tolerance, max_iter=10**4, refit=False, scoring="neg_log_loss",
            l1_ratios=(0,), use_legacy_attributes=False,
        ).fit(data.x, data.y)  # fmt: skip
        found = search.coefs_paths_.reshape(100, -1)
        return paths.scored(found[:, :-1], found[:, -1])

    solvers = ("newton-cholesky", "newton-cg", "lbfgs")
    works = {solver: paths.loosest(partial(logistic, solver)) for solver in solvers}
    best = min(works, key=lambda solver: timeit(works[solver], number=3))
    peer = Peer(f"`LogisticRegressionCV`, {best}", works[best], 5)
    return paths.case("Softmax + ℓ₂, breast cancer", [peer])


def networks(count: int, target: float) -> Case:
    data = rc.split(*rc.noisy_sinusoid())
    x = scale(data.x_train[:, None])
    options = {"optimizer": rc.Adam(0.03), "steps": 5000, "progress": False}

    def ours() -> list[rc.Sweep]:
        if count == 1:
            return [rc.early_stopping(rc.Network((30,)), data, **options)]
        return rc.restarts(rc.Network((30,)), data, count, **options)

    def fits() -> list[MLPRegressor]:
        make = partial(
            MLPRegressor, hidden_layer_sizes=(30,), activation="tanh", alpha=0, shuffle=False,
            learning_rate_init=0.03, max_iter=5000, n_iter_no_change=5000,
        )  # fmt: skip
        return [make(random_state=seed).fit(x, data.y_train) for seed in range(count)]

    def same_steps(theirs: list[MLPRegressor], runs: list[rc.Sweep]) -> str:
        assert {fit.n_iter_ for fit in theirs} == {run.settings[-1] for run in runs} == {5000}
        return "same steps"

    name = "1-30-1 network, 5000 Adam steps" if count == 1 else f"{count} restarts of that"
    return Case(name, ours, [Peer("`MLPRegressor.fit`", fits, target)], same_steps, rounds=3)


CASES = [
    ridge, lasso_diabetes, lasso_tall, total_variation, softmax,
    partial(networks, 1, 1), partial(networks, 20, 5),
]  # fmt: skip


def path_work(regularizer: Any, loss: Any, rows: int) -> Callable[[], rc.Sweep]:
    data = synthetic(rows, 50)
    if loss == rc.Softmax():
        data = rc.split(data.x, data.y > 0)
    return Paths(data, np.geomspace(10, 1e-3, 100), regularizer, loss).ours


def run_work(rows: int) -> Callable[[], rc.Sweep]:
    return partial(rc.early_stopping, rc.Network(), synthetic(rows, 50), steps=20, progress=False)


SCALING = {
    "Ridge": partial(path_work, rc.L2(), rc.LeastSquares()),
    "ℓ₁": partial(path_work, rc.L1(), rc.LeastSquares()),
    "Total variation": partial(path_work, rc.TotalVariation(), rc.LeastSquares()),
    "Softmax + ℓ₂": partial(path_work, rc.L2(), rc.Softmax()),
    "Early stopping": run_work,
}
