"""Units, losses and optimizers, against scikit-learn, scipy and values worked by hand."""

import autograd.numpy as anp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.metrics import log_loss
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer
from sklearn.preprocessing import PolynomialFeatures

import mlrefined_regcv as rc


def units(model, x, train=None):
    return model.place_units(x if train is None else train)(x)


@given(st.integers(1, 4), st.integers(1, 5))
def test_polynomial_units(inputs, degree):
    x = np.random.RandomState(0).normal(size=(6, inputs))
    expected = PolynomialFeatures(degree, include_bias=False).fit_transform(x)
    assert units(rc.Polynomial(degree), x) == pytest.approx(expected)
    assert rc.Polynomial(degree).count_units(inputs) == expected.shape[1]


def test_sines_stumps_and_bumps():
    train = np.arange(4.0)[:, None]
    assert units(rc.Sines(2), np.array([[np.pi / 2]]))[0] == pytest.approx([1, 0, 0, -1])
    assert units(rc.Stumps(1), train).ravel().tolist() == [0, 0, 1, 1]
    far = np.array([[-50.0], [1.2], [50.0]])
    assert units(rc.Bumps(3), far, train).tolist() == np.eye(3).tolist()


@given(st.integers(0, 99), st.integers(3, 6))
def test_softmax_loss(seed, classes):
    scores = np.random.RandomState(seed).normal(size=(classes, classes))
    expected = log_loss(range(classes), softmax(scores, axis=1))
    assert rc.Softmax()(np.eye(classes), scores) == pytest.approx(expected)


def test_softmax_does_not_overflow():
    assert rc.Softmax()(np.array([1, 1]), np.array([1000.0, -1000])) == 500
    assert rc.Softmax()(np.eye(3)[:1], np.array([[1000.0, -1000, 0]])) == 0


@pytest.mark.parametrize("loss", [rc.LeastSquares(), rc.LeastAbsolute(), rc.misclassification])
def test_losses_refuse_to_broadcast(loss):
    with pytest.raises(ValueError, match="shape"):
        loss(np.zeros(3), np.zeros((3, 1)))


@pytest.mark.parametrize(
    "ours, make_peer",
    [
        (rc.Adam(0.05), lambda w: AdamOptimizer(w, 0.05, epsilon=1e-12)),
        (
            rc.GradientDescent(0.01, momentum=0.8),
            lambda w: SGDOptimizer(w, 0.01, "constant", 0.8, False),
        ),
    ],
)
def test_optimizers_follow_scikit_learn(ours, make_peer):
    w = [np.array([1.0, -2.0])]
    end, peer = ours.run(lambda w: anp.sum(w**4), w[0], 30)[-1], make_peer(w)
    for _ in range(30):
        peer.update_params(w, [4 * w[0] ** 3])
    assert end == pytest.approx(w[0], rel=1e-6)


def test_rmsprop_by_hand():
    first = 1 - 0.1 * 2 / np.sqrt(0.5 * 4)
    second = first - 0.1 * 2 * first / np.sqrt(0.25 * 4 + 0.5 * 4 * first**2)
    assert rc.RMSprop(0.1, decay=0.5).run(lambda w: w**2, 1, 2) == pytest.approx([1, first, second])


def test_newton_solves_least_squares_in_one_step():
    a, b = np.random.RandomState(0).normal(size=(8, 3)), np.arange(8)
    end = rc.Newton().run(lambda w: anp.sum((a @ w - b) ** 2), np.zeros(3), 1)[-1]
    assert end == pytest.approx(np.linalg.lstsq(a, b, rcond=None)[0])


@pytest.mark.parametrize(
    "make, error",
    [
        (lambda: rc.Polynomial(0), ValueError),
        (lambda: rc.Polynomial(2.5), TypeError),
        (lambda: rc.Network(30), TypeError),
        (lambda: rc.Network(activation="sigmoid"), ValueError),
        (lambda: rc.Adam(-1), ValueError),
        (lambda: rc.Adam(np.nan), ValueError),
        (lambda: rc.GradientDescent(0.1, momentum=1), ValueError),
    ],
)
def test_bad_settings(make, error):
    with pytest.raises(error, match="must"):
        make()
