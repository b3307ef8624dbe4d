"""The tables on which the defaults are judged, and the others on which they were tuned."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import distribution
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn import datasets

MOST_ROWS = 1000  # to fit on. Up to as many again are for the test


class Table(NamedTuple):
    x: pd.DataFrame
    y: pd.Series
    classifies: bool
    fitted_rows: int

    @property
    def test_rows(self) -> int:
        return min(len(self.y) - self.fitted_rows, MOST_ROWS)


def halved(x: pd.DataFrame, y: pd.Series, classifies: bool) -> Table:
    return Table(x, y, classifies, min(len(y) // 2, MOST_ROWS))


def islp_file(name: str) -> pd.DataFrame:
    return pd.read_csv(str(distribution("ISLP").locate_file(f"ISLP/data/{name}.csv")))


def islp(name: str, target: str, leave_out: str, seed: int) -> Table:
    """`leave_out` names the columns that give the target away, or only name the row."""
    table = islp_file(name).dropna(subset=target)
    y = table[target]
    return halved(table.drop(columns=[target, *leave_out.split()]), y, y.nunique() == 2)


def khan(seed: int) -> Table:
    x = pd.concat([islp_file("Khan_xtrain"), islp_file("Khan_xtest")], ignore_index=True)
    y = pd.concat([islp_file("Khan_ytrain"), islp_file("Khan_ytest")], ignore_index=True)
    return halved(x, y["x"], classifies=True)


def bundled(name: str, seed: int) -> Table:
    x, y = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
    return halved(x, y, classifies=name != "diabetes")


def made_up(x: np.ndarray | pd.DataFrame, y: np.ndarray, fitted_rows: int) -> Table:
    return Table(pd.DataFrame(x).add_prefix("x"), pd.Series(y), y.dtype == bool, fitted_rows)


def wide(seed: int) -> Table:
    rng = np.random.RandomState(seed)
    x = rng.randn(1000, 5) @ rng.randn(5, 1000) + rng.randn(1000, 1000)
    return made_up(x, x[:, :20].mean(axis=1) + 0.2 * rng.randn(1000), 100)


def tiny(seed: int) -> Table:
    rng = np.random.RandomState(seed)
    x = rng.randn(1000, 3)
    return made_up(x, x @ [2, -1, 0] + rng.randn(1000), 20)


def skewed(seed: int) -> Table:
    rng = np.random.RandomState(seed)
    x = rng.randn(1400, 6)
    return made_up(np.exp(x), 1e4 * np.exp(x[:, :3].mean(axis=1) + 0.3 * rng.randn(1400)), 400)


def rare_levels(seed: int) -> Table:
    rng = np.random.RandomState(seed)
    x = "level " + pd.DataFrame(np.minimum(rng.zipf(1.4, (1000, 4)), 200)).astype(str)
    x[4] = rng.randn(1000)
    return made_up(x, 3 * x[4].to_numpy() + rng.randn(1000), 500)


def rare_class(seed: int) -> Table:
    rng = np.random.RandomState(seed)
    x = rng.randn(1300, 50)
    return made_up(x, rng.rand(1300) < 1 / (1 + np.exp(3.3 - x[:, 0])), 300)


Tables = dict[str, Callable[[int], Table]]


def from_islp(*rows: tuple[str, str, str]) -> Tables:
    return {row[0]: partial(islp, *row) for row in rows}


def from_scikit_learn(*names: str) -> Tables:
    return {name.replace("_", " ").capitalize(): partial(bundled, name) for name in names}


TUNING: Tables = from_scikit_learn("diabetes", "wine") | from_islp(
    ("Auto", "mpg", "name"),
    ("Bikeshare", "bikers", "casual registered"),
    ("Hitters", "Salary", ""),
    ("Smarket", "Direction", "Today"),
    ("NYSE", "log_volume", "date train"),
)
REAL: Tables = from_islp(
    ("Boston", "medv", ""),
    ("BrainCancer", "status", ""),
    ("Caravan", "Purchase", ""),
    ("Carseats", "Sales", ""),
    ("College", "Outstate", ""),
    ("Credit", "Balance", "ID"),
    ("Default", "default", ""),
    ("OJ", "Purchase", ""),
    ("Portfolio", "Y", ""),
    ("Publication", "status", ""),
    ("Wage", "wage", "logwage"),
    ("Weekly", "Direction", "Today"),
)
REAL |= {"Khan": khan} | from_scikit_learn("breast_cancer", "digits", "iris")
MADE_UP: Tables = {
    "Wide": wide,
    "Tiny": tiny,
    "Skewed": skewed,
    "Rare levels": rare_levels,
    "Rare class": rare_class,
}
