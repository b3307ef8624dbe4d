"""Test errors with nothing but defaults, beside the constant and scikit-learn's usual pipeline.

The error is the mean squared error, or for labels the mean log loss. The peers fit every row that
they are given, so ours choose by folds and do the same.
"""

import math
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.compose import (
    TransformedTargetRegressor,
    make_column_selector,
    make_column_transformer,
)
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LassoCV, LogisticRegressionCV, RidgeCV
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import mlrefined_regcv as rc
from benchmarks.quality_tables import MADE_UP, REAL, Table

# A few test rows give a noisy error, so a small table is split more often.
FEWEST_SEEDS = 5
FEWEST_TEST_ROWS = 2000  # over all the seeds


class Method(NamedTuple):
    """Our call, and scikit-learn's models of the same kind. Each is given the seed."""

    ours: Callable[..., rc.Sweep]
    regressor: Callable[[int], Any]
    classifier: Callable[[int], Any] | None


def ridge(seed: int) -> RidgeCV:
    return RidgeCV(np.geomspace(1e-4, 1e5, 100))


def logistic(seed: int) -> LogisticRegressionCV:
    options = {"l1_ratios": (0,), "use_legacy_attributes": False, "max_iter": 1000}
    return LogisticRegressionCV(scoring="neg_log_loss", **options)


def network_regressor(seed: int) -> TransformedTargetRegressor:
    return TransformedTargetRegressor(MLPRegressor(random_state=seed), transformer=StandardScaler())


METHODS = {
    "Ridge": Method(lambda data, **loss: rc.k_fold(rc.Linear(), data, **loss), ridge, logistic),
    "Lasso": Method(
        lambda data: rc.k_fold(rc.Linear(), data, regularizer=rc.L1()), lambda _: LassoCV(), None
    ),
    "Linear, stopped": Method(
        lambda data, **loss: rc.k_fold_stopping(rc.Linear(), data, **loss), ridge, logistic
    ),
    "Network, stopped": Method(
        lambda data, **loss: rc.k_fold_stopping(rc.Network(), data, **loss),
        network_regressor,
        lambda seed: MLPClassifier(random_state=seed),
    ),
}


def pipeline(model: Any) -> Any:
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    words = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    is_number = make_column_selector(dtype_include="number")
    return make_pipeline(make_column_transformer((numbers, is_number), remainder=words), model)


def errors_on_new_rows(table: Table, method: Method, seed: int) -> list[float]:
    """Return our error, the peer's and the constant's. All three are given the same rows."""
    x, new_x, y, new_y = train_test_split(
        table.x,
        table.y,
        train_size=table.fitted_rows,
        test_size=table.test_rows,
        stratify=table.y if table.classifies else None,
        random_state=seed,
    )
    data = rc.split(x, y, seed=seed)
    if table.classifies and method.classifier:
        peers = [pipeline(method.classifier(seed)), DummyClassifier()]
        answers = [method.ours(data, loss=rc.Softmax()).probabilities(new_x)]
        answers += [peer.fit(x, y).predict_proba(new_x) for peer in peers]
        return [log_loss(new_y, probabilities) for probabilities in answers]
    peers = [pipeline(method.regressor(seed)), DummyRegressor()]
    answers = [method.ours(data).predict(new_x)]
    answers += [peer.fit(x, y).predict(new_x) for peer in peers]
    return [mean_squared_error(new_y, predictions) for predictions in answers]


def seeds_for(table: Table) -> range:
    return range(max(FEWEST_SEEDS, math.ceil(FEWEST_TEST_ROWS / table.test_rows)))


def ratios(make: Callable[[int], Table], method: Method, seeds: range) -> tuple[float, ...]:
    """Return our mean error over the peer's, and over the constant's. NaN if there is no peer."""
    if make(0).classifies and method.classifier is None:
        return np.nan, np.nan
    with warnings.catch_warnings(action="ignore"):
        errors = [errors_on_new_rows(make(seed), method, seed) for seed in seeds]
    ours, peer, constant = np.mean(errors, axis=0)
    return ours / peer, ours / constant


def report_quality() -> None:
    print("\nOur test error ÷ the peer's (and ÷ the constant's)\n")
    print(f"| Table | {' | '.join(METHODS)} |\n" + "|---" * (len(METHODS) + 1) + "|")
    rows = []
    for name, make in (REAL | MADE_UP).items():
        seeds = seeds_for(make(0))
        rows.append([ratios(make, method, seeds) for method in METHODS.values()])
        _print_row(name, rows[-1])
    _print_row("Median", np.nanmedian(rows, axis=0))
    _print_row("Worst", np.nanmax(rows, axis=0))
    print("\nThe targets are a median of 1, and a worst of 1.25 (1.05).")


def _print_row(name: str, pairs: Any) -> None:
    cells = ("" if np.isnan(peer) else f"{peer:.2f} ({constant:.2f})" for peer, constant in pairs)
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    report_quality()
