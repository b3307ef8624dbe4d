"""What the later chapters claim."""

import datetime

import numpy as np
import pytest

import mlrefined_regcv as rc


def test_one_split(chapter):
    book = chapter("one_split")
    assert np.histogram(book.chosen[:40], 4, (0, 1.001))[0].min() > 0
    assert book.chosen[0] == pytest.approx(14 * chapter("example_11_14").path.best_setting)
    assert np.mean(book.curves, axis=0) == pytest.approx(book.folded.validation_error)
    single, folded = (np.ptp(np.quantile(np.log(v), [0.25, 0.75])) for v in book.choices.values())
    assert folded < 0.7 * single
    assert book.cautious < book.best
    assert np.std(book.folded.predict(book.x) - book.folded.predict(book.x, book.cautious)) < 0.1
    assert np.mean(np.greater(book.tested, book.reported)) > 0.6


def test_two_dials(chapter):
    book = chapter("two_dials")
    assert book.by_descent == pytest.approx(
        1 - (1 - 2 * book.alpha * book.d) ** book.steps[:, None]
    )
    assert book.by_ridge == pytest.approx(book.d / (book.d + book.lambdas[:, None]))
    assert 0.5 < book.path.best_setting * 2 * book.alpha * book.run.best_setting < 2
    assert book.run.validation_error.min() == pytest.approx(book.path.validation_error.min(), 0.05)
    assert (book.by_descent > book.by_ridge).all() and 0.15 < book.gap < 0.25
    assert book.distance["Adam"] > 3 * book.distance["gradient descent"]


def test_classification_and_the_autoencoder(chapter):
    book = chapter("classification")
    for sweep in *book.runs.values(), *book.paths.values(), book.coder:
        errors = sweep.validation_error
        assert errors[0] > 1.7 * errors.min() and errors[-1] > 2 * errors.min()
    for name, sweep in {"early stopping": book.runs[2], "penalty": book.paths[2]}.items():
        growth = sweep.validation_error[-1] / sweep.validation_error.min()
        assert growth > book.wrong[name, "last"] / book.wrong[name, "best"]
    assert book.nearest["last"] == pytest.approx(book.nearest["best"], rel=0.3)


def test_real_data(chapter):
    book = chapter("real_data")
    methods = ["early stopping", "squared ℓ₂", "ℓ₁"]
    means = [book.diabetes[name].mean() for name in methods]
    assert max(means) < 0.8 * book.diabetes["none"].mean()
    assert np.ptp(means) < min(book.diabetes[name].std() for name in methods)
    assert min(means) > 0.98 * book.diabetes["linear model"].mean()
    assert len(set(np.argmin([book.diabetes[name] for name in methods], axis=0))) > 1
    for table in book.diabetes, book.digit_loss:
        assert np.mean([table[name] < table["none"] for name in methods]) >= 0.9
    assert min(book.digit_loss, key=lambda name: book.digit_loss[name].mean()) == "squared ℓ₂"
    stop, l2, l1 = (np.mean(book.digit_wrong["none"] - book.digit_wrong[name]) for name in methods)
    assert abs(stop) < 0.2 < l1 < l2 == pytest.approx(1, abs=0.3)

    ours = book.ours
    assert ours.weights() == pytest.approx(book.peer.coef_.T, abs=1e-3)
    assert ours.validation_error[0] > 5 * ours.validation_error.min()
    assert (
        rc.misclassification(ours.data.y_validation, ours.predict(ours.data.x_validation, 0)) < 0.25
    )
    assert (book.x.shape, book.images.shape, ours.weights().size) == ((442, 10), (1797, 64), 640)


def test_your_own_data_by_upload_and_by_path(chapter, tmp_path):
    book = chapter("your_own_data")
    controls, latest = book.own.controls, book.latest
    x, y = rc.noisy_rings(300)
    rows = "".join(f"\n{['in', 'out'][k]},{a},{b}" for k, (a, b) in zip(y, x, strict=True))
    content, now = memoryview(f"Ring,a,b{rows}".encode()), datetime.datetime.now(datetime.UTC)
    controls["upload"].value = [
        {"name": "a.csv", "type": "text/csv", "size": 1, "content": content, "last_modified": now}
    ]
    assert "Predicting b" in book.own.player.caption
    controls["target"].value = "ring"
    assert latest["sweep"].predict([[0, 0], [1.6, 0]]).tolist() == ["in", "out"]

    prices = "".join(f"\n{size},{3000 * size + 900 * (size % 7)}" for size in range(40, 140))
    (tmp_path / "houses.csv").write_text(f"size,ring{prices}")
    controls["file"].value = str(tmp_path / "houses.csv")
    for model, method in [
        ("network", "early stopping"),
        ("linear", "ℓ₁"),
        ("stumps", "squared ℓ₂"),
    ]:
        controls["model"].value, controls["method"].value = model, method
        assert book.own._status.value == ""
        assert latest["sweep"].predict([100]) == pytest.approx([303_000], rel=0.05)
    controls["classes"].value = True
    assert "untick the box" in book.own._status.value


def test_the_flats_coefficients_are_in_the_files_units(chapter):
    slopes = chapter("your_own_data").fit.coefficients()
    assert slopes["Area"] == pytest.approx(3000, rel=0.1)
    assert slopes["District=centre"] - slopes["District=port"] == pytest.approx(80_000, rel=0.25)
