"""Tables as they are: from words, gaps and names to coefficients and a model."""

import pickle
import warnings
from decimal import Decimal
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import (
    LogisticRegressionCV,
    Ridge,
    RidgeCV,
)
from sklearn.metrics import accuracy_score, r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import mlrefined_regcv as rc
from tests.helpers import any_warning, said_by
from tests.samples import THREE_X, THREE_Y, messy

pytestmark = any_warning


def pipeline(last):
    scaled = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    numbers = scaled, make_column_selector(dtype_include="number")
    words = OneHotEncoder(drop="if_binary", handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(numbers, remainder=words)
    return make_pipeline(columns, last)


def test_each_fold_is_coded_as_scikit_learn_would_from_its_own_rows():
    x, y = messy()
    x.loc[5, "kind"] = "rare"
    fit = rc.k_fold(rc.Linear(), rc.split(x, y), [0.1])
    x = x.astype({"ripe": float})
    for rows, [error] in zip(fit.fold_rows, fit.fold_errors, strict=True):
        peer = pipeline(Ridge(0.1 * (90 - len(rows)))).fit(x.drop(rows), y.drop(rows))
        with warnings.catch_warnings(action="ignore"):  # about the rare level
            predicted = peer.predict(x.iloc[rows])
        assert error == pytest.approx(np.mean((predicted - y[rows]) ** 2))


def test_one_warning_names_all_that_was_done():
    x, y = messy()
    x["who"], x["day"] = [f"n{k}" for k in range(90)], pd.date_range("2024-01-01", periods=90)
    x["text day"], x["Unnamed: 0"], x["blank"] = x["day"].astype(str), range(90), np.nan
    y[[1, 2]] = np.nan
    with warnings.catch_warnings(record=True, action="always") as caught:
        data = rc.split(x, y, test=0.2)
        rc.explore(fit := rc.k_fold(rc.Linear(), data)), fit.test_error()
    [said] = [str(warning.message) for warning in caught]
    for words in ["2 rows with no target", "'who' (names)", "'day' (dates)", "'text day' (dates)"]:
        assert words in said
    assert "'Unnamed: 0' (counts the rows), 'blank' (empty)" in said and "'size' (10)" in said
    assert list(fit.coefficients()) == ["size", "kind=a", "kind=b", "kind=c", "ripe"]
    assert {1, 2}.isdisjoint([*data.train_rows, *data.validation_rows, *data.test_rows])
    assert np.mean((fit.predict(data.x_test) - data.y_test) ** 2) == pytest.approx(fit.test_error())


def test_missing_can_drop_or_refuse():
    x, y = messy()
    dropped, by_hand = rc.split(x, y, missing="drop"), rc.split(x.dropna(), y[x["size"].notna()])
    assert np.array_equal(dropped.y_validation, by_hand.y_validation)
    with pytest.raises(ValueError, match="row 0 of 'size'"):
        rc.split(x, y, missing="refuse")


ROW = {"size": 55.0, "kind": "b", "ripe": True}


@pytest.mark.parametrize(
    "row",
    [ROW, pd.Series(ROW), pd.DataFrame([ROW | {"extra": "x"}]).iloc[:, ::-1], [[55, "b", True]]],
    ids=type,
)
def test_one_new_row_is_intercept_plus_coefficients(row):
    fit = rc.k_fold(rc.Linear(), rc.split(*messy()))
    slopes, model = fit.coefficients(), pickle.loads(pickle.dumps(fit.best()))
    expected = fit.intercept() + 55 * slopes["size"] + slopes["kind=b"] + slopes["ripe"]
    assert model.predict(row) == pytest.approx([expected]) and abs(expected - 124) < 4


def test_a_new_level_and_a_gap_in_a_new_row():
    x, y = messy()
    fit = rc.regularization_path(rc.Linear(), data := rc.split(x, y))
    with pytest.warns(rc.SweepWarning, match="median in 'size'.*none of them: 'kind' \\('z'\\)"):
        predicted = fit.predict({"size": None, "kind": "z", "ripe": False})
    median = x["size"][data.train_rows].median()
    assert predicted == pytest.approx([fit.intercept() + median * fit.coefficients()["size"]])


def test_the_best_model_holds_no_row():
    sizes = [
        len(pickle.dumps(rc.early_stopping(rc.Network(), rc.split(*messy(n)), steps=5).best()))
        for n in (90, 9000)
    ]
    assert sizes[0] == pytest.approx(sizes[1], abs=5) and sizes[0] < 5000


def test_coefficients_of_classes_give_the_probabilities():
    x, y = rc.noisy_rings(classes=3)
    fit = rc.regularization_path(rc.Linear(), rc.split(x**2, y), [0.01], loss=rc.Softmax())
    powers = np.exp(fit.intercept() + x**2 @ np.array(list(fit.coefficients().values())))
    assert fit.probabilities(x**2) == pytest.approx(powers / powers.sum(axis=1, keepdims=True))
    with pytest.raises(ValueError, match="no one slope"):
        rc.regularization_path(rc.Sines(2), fit.data, [1]).coefficients()


def test_weight_panels_use_the_names():
    fit, (_, (bars, paths)) = rc.k_fold(rc.Linear(), rc.split(*messy())), rc.plots.panels(2)
    rc.plots.weight_bars(bars, fit), rc.plots.weight_paths(paths, fit)
    assert [label.get_text() for label in bars.get_xticklabels()] == list(fit.coefficients())
    assert "size" in [text.get_text() for text in paths.texts]


def test_rows_are_paired_by_label():
    x, y = messy()
    assert np.array_equal(rc.split(x, y.sort_values()).y, y)
    mask = (x["kind"] == "a").sort_values()
    assert set(rc.split(x, y, validation=mask).x_validation[:, 1]) == {"a"}


@pytest.mark.parametrize("wrap", [np.asarray, pd.Series, lambda t: pd.DataFrame({"wait": t})])
def test_durations_in_any_unit(wrap):
    waits = np.arange(12).astype("timedelta64[s]")
    fit = rc.regularization_path(rc.Linear(), rc.split(wrap(waits), np.arange(12)), [0])
    assert fit.predict(wrap(waits.astype("timedelta64[ns]"))) == pytest.approx(np.arange(12))
    waits[3] = np.timedelta64("NaT", "s")
    assert rc.split(pd.Series(waits), np.arange(12)).x[3] is None
    with pytest.raises(ValueError, match="nan at row 3"):
        rc.split(waits, np.arange(12))


def test_decimals_are_numbers():
    values = [Decimal(k) / 4 for k in range(8)]
    for x in values, pd.DataFrame({"a": values}):
        fit = rc.regularization_path(rc.Linear(), rc.split(x, values), [0])
        assert fit.predict([3]) == pytest.approx([3])


def test_what_would_be_silently_wrong_is_refused():
    a = pd.Series(np.arange(9.0), name="a")
    fit = rc.regularization_path(rc.Linear(), rc.split(a, 2 * a), [0])
    for wrong, message in [
        (lambda: fit.predict(a.rename("b")), "no column 'a'"),
        (lambda: fit.predict(pd.concat([a, a], axis=1)), "more than one column named"),
        (lambda: fit.predict(np.array([np.nan])), "x is nan"),
        (lambda: rc.split(pd.concat([a, a], axis=1), a), "more than one column named"),
        (lambda: rc.split(pd.DataFrame({"a": [1, 2, "3o", 4]}), a[:4]), "'3o' at row 2 of 'a'"),
        (lambda: rc.split(scipy.sparse.eye(9), a), r"use \.toarray\(\)"),
        (lambda: rc.early_stopping(rc.Linear(), fit.data, steps=10**20), "far too large"),
        (lambda: rc.k_fold(rc.Linear(), fit.data, metric=r2_score), "must be an error"),
        (
            lambda: rc.k_fold(
                rc.Linear(), rc.split(a, a > 4), loss=rc.Softmax(), metric=accuracy_score
            ),
            "must be an error",
        ),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            wrong()


@pytest.mark.parametrize("lam", [0.01, 0])
def test_a_column_that_is_constant_up_to_rounding_is_constant(lam):
    x = np.c_[np.arange(12), [0.3, 0.1 + 0.2] * 6]
    fit = rc.regularization_path(rc.Linear(), rc.split(x, x[:, 0] + [0, 0.1] * 6), [lam])
    assert fit.predict([[6, 0.31]]) == pytest.approx([6], abs=0.1)


PUBLISHED = {
    "Hitters.csv": ("Salary", [], 263),
    "Auto.data": ("mpg", [], 397),
    "Bikeshare.csv": ("bikers", ["casual", "registered"], 8645),
    "penguins.csv": ("species", [], 344),
    "penguins_raw.csv": ("Body Mass (g)", [], 342),
    "prostate.data": ("lpsa", [], 97),
    "housing.csv": ("median_house_value", [], 20_640),
}


@pytest.mark.parametrize("file", PUBLISHED)
@pytest.mark.slow
def test_a_published_table_scores_as_a_scikit_learn_pipeline_does(textbook, file):
    target, drop, rows = PUBLISHED[file]
    classifies = target == "species"
    x, y = rc.load_csv(textbook / "tables" / file, target=target, drop=drop)
    data = rc.split(x, y, test=0.2)
    fit = rc.k_fold(rc.Linear(), data, loss=rc.Softmax() if classifies else rc.LeastSquares())
    ours = fit.best().predict(x.iloc[data.test_rows])

    pool = fit.data.train_rows
    assert len(pool) + len(data.test_rows) == rows and len(fit.predict(x.iloc[0])) == 1
    assert {name.split("=")[0] for name in fit.coefficients()} == set(data.input_names)
    assert set(x) - set(data.input_names) <= {"name", "Individual ID", "Date Egg", "row_names"}
    # On a small table another deal of the folds can move the score by 0.1, so both get the same.
    folds = [
        (np.flatnonzero(~held), np.flatnonzero(held))
        for held in (np.isin(pool, rows) for rows in fit.fold_rows)
    ]
    ridge = RidgeCV(np.geomspace(1e-3, 1e4, 30), cv=folds, scoring="neg_mean_squared_error")
    last = LogisticRegressionCV(max_iter=1000, cv=folds) if classifies else ridge
    kept = x[list(data.input_names)]
    with warnings.catch_warnings(action="ignore"):
        theirs = pipeline(last).fit(kept.iloc[pool], y[pool]).predict(kept.iloc[data.test_rows])
    score = accuracy_score if classifies else r2_score
    assert score(y[data.test_rows], ours) == pytest.approx(
        score(y[data.test_rows], theirs), abs=0.02
    )


def test_the_prostate_figures(textbook):
    x, y = rc.load_csv(textbook / "tables/prostate.data", target="lpsa")
    held_out = ~x.pop("train")
    fit = rc.regularization_path(rc.Linear(), rc.split(x, y, validation=held_out), [0])
    slopes = pd.Series(fit.coefficients())
    weights = [0.680, 0.263, -0.141, 0.210, 0.305, -0.288, -0.021, 0.267]
    assert (slopes * x[slopes.index].std()).tolist() == pytest.approx(weights, abs=5e-4)
    assert fit.intercept() + slopes @ x[slopes.index].mean() == pytest.approx(2.465, abs=5e-4)
    assert fit.validation_error[0] == pytest.approx(0.521, abs=5e-4)


@pytest.mark.slow
def test_a_network_learns_house_prices(textbook):
    x, y = rc.load_csv(textbook / "tables/housing.csv", target="median_house_value")
    runs = [
        rc.early_stopping(rc.Network(), rc.split(x, target), steps=500, measure_every=20)
        for target in (y, y / y.std())
    ]
    raw, by_hand = (1 - run.validation_error.min() / run.data.y_validation.var() for run in runs)
    assert raw == pytest.approx(by_hand, abs=0.01) and raw > 0.72


def test_keep_makes_an_input_of_a_count_or_of_names():
    x = {"day": np.arange(1, 31), "who": [f"p{k}" for k in range(30)], "a": np.sin(range(30))}
    assert rc.split(x, x["a"]).input_names == ("a",)
    assert rc.split(x, x["a"], keep=["day", "who"]).input_names == ("day", "who", "a")
    assert rc.split(x, x["a"], keep="day").input_names == ("day", "a")
    with pytest.raises(ValueError, match="keep names 'Day'"):
        rc.split(x, x["a"], keep=["Day"])


def test_a_long_list_of_gaps_is_short_in_the_warning_and_whole_on_the_split():
    x = (
        pd.DataFrame(np.random.RandomState(1).normal(size=(90, 80)))
        .mask(np.eye(90, 80, dtype=bool))
        .add_prefix("column ")
    )
    [said] = said_by(lambda: rc.split(x, THREE_Y[:90]))
    assert (
        len(said) < 250
        and "75 more" in said
        and "'column 79' (1)" in rc.split(x, THREE_Y[:90]).notes[0]
    )


def test_a_new_level_is_pointed_out_only_where_it_counts():
    x = {"a": THREE_X[:, 0], "w": ["rare"] + ["p", "q"] * 59 + ["p"]}
    data = []
    assert said_by(lambda: data.append(rc.split(x, THREE_Y, validation=range(40)))) == []
    assert not any("level" in said for said in said_by(lambda: rc.k_fold(rc.Linear(), data[0])))
    assert "'w' ('rare')" in said_by(lambda: rc.regularization_path(rc.Linear(), data[0]))[0]
    assert (
        "'w' ('rare')"
        in said_by(rc.k_fold(rc.Linear(), rc.split(x, THREE_Y, test=[0])).test_error)[0]
    )


def test_any_name_gives_an_svg_that_is_xml(tmp_path):
    data = rc.split(pd.DataFrame({"a\x0bb": THREE_X[:, 0]}), pd.Series(THREE_Y, name="c\x01\x1cd"))
    rc.explore(rc.regularization_path(rc.Linear(), data, [1])).save(tmp_path / "a.svg")
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize(
    "name, counter",
    [
        ("PassengerNo", np.arange(1, 121)),
        ("Lot", np.arange(1001, 1121)[::-1]),
        ("Lot", np.random.RandomState(0).permutation(150)[:120]),
        ("customerId", np.arange(120) * 977),
    ],
)
def test_a_column_that_counts_the_rows_is_no_input(name, counter):
    x = {name: counter, "size": (1000 * THREE_X[:, 0]).round(), "rooms": counter % 5}
    assert rc.split(x, np.sort(THREE_Y)).input_names == ("size", "rooms")
    assert rc.split({name: counter}, THREE_Y).input_names == (name,)


@pytest.mark.parametrize("rising", [np.arange(1901, 2021), np.arange(18, 138), np.arange(120) * 50])
def test_a_quantity_that_rises_with_the_rows_is_kept_and_pointed_out(rising):
    x = {"when": rising, "size": THREE_X[:, 0]}
    assert rc.split(x, THREE_Y).input_names == ("when", "size")
    [said] = said_by(lambda: rc.split(x, THREE_Y))
    assert "rises with every row" in said and "'when'" in said and "size" not in said


def test_many_levels_are_not_names():
    rng = np.random.RandomState(0)
    town = rng.randint(80, size=200)
    y = 5 * rng.normal(size=80)[town] + rng.normal(size=200)
    x = {"town": [f"t{k}" for k in town], "who": [f"p{k % 195}" for k in range(200)]}
    data = rc.split(x, y)
    assert data.input_names == ("town",)
    many = {"who": [f"p{k % 1200}" for k in range(2000)], "size": rng.normal(size=2000)}
    assert rc.split(many, many["size"]).input_names == ("size",)
    assert rc.k_fold(rc.Linear(), data).validation_error.min() < 0.4 * y.var()


def test_a_few_numbers_that_were_made_text_are_levels():
    x = pd.DataFrame({"cylinders": [4, 6, 8] * 10}).astype(str)
    fit = rc.regularization_path(rc.Linear(), rc.split(x, [1, 5, 2] * 10), [0])
    assert fit.predict(x[:3]) == pytest.approx([1, 5, 2])
