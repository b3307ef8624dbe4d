"""The optimizers, against scikit-learn and values worked by hand."""

import autograd.numpy as anp
import numpy as np
import pytest
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

import mlrefined_regcv as rc
from tests.helpers import any_warning

pytestmark = any_warning


@pytest.mark.parametrize("size", [1, 1000])
def test_decay_shrinks_weights_apart_from_the_gradient_and_spares_biases(toy, size):
    data = rc.split(toy.x, size * (toy.y + 3))
    plain, decayed = (
        rc.early_stopping(rc.Network(), data, optimizer=rc.Adam(0.01, weight_decay=d), steps=1)
        for d in (0, 2)
    )
    assert decayed.weights(1) == pytest.approx(plain.weights(1) - 0.02 * plain.weights(0))
    assert decayed.bias(1) == pytest.approx(plain.bias(1))


def test_a_shared_divisor_steps_along_the_gradient_by_the_learning_rate():
    adam = rc.Adam(0.5, shared_divisor=True)
    steps = adam.run(lambda w: 3 * w[0] + 4 * w[1], [0, 0], steps=2)
    assert steps == pytest.approx(np.array([[0, 0], [-0.3, -0.4], [-0.6, -0.8]]))


def test_damping_begins_as_gradient_descent_and_fades():
    steps = rc.Adam(0.5, momentum=0, damping=1e3).run(lambda w: 3 * w, 0.0, steps=3000)
    assert steps[1] == pytest.approx(-3 * 0.5 / 1e3, rel=0.01)
    assert steps[-1] - steps[-2] == pytest.approx(-0.5)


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
