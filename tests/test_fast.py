"""The hand-written gradients, against autograd and finite differences."""

import numpy as np
import pytest
from autograd import grad

import mlrefined_regcv as rc
from mlrefined_regcv.cost import TrainingCost
from mlrefined_regcv.fast.cost import FastCost, training_cost
from mlrefined_regcv.problem import Problem

RNG = np.random.RandomState(0)
X = RNG.normal(size=(30, 2))
TASKS = [
    (rc.LeastSquares(), RNG.normal(size=30)),
    (rc.LeastSquares(), RNG.normal(size=(30, 2))),
    (rc.LeastAbsolute(), RNG.normal(size=(30, 2))),
    (rc.Softmax(), np.arange(30) % 2),
    (rc.Softmax(), np.arange(30) % 3),
]
MODELS = [rc.Polynomial(2), rc.Network((4,)), rc.Network((4, 3, 2), activation="relu")]
CASES = [(model, *task) for model in MODELS for task in TASKS]


@pytest.mark.parametrize("model, loss, y", [*CASES, (rc.Autoencoder((3,)), rc.LeastSquares(), X)])
def test_gradients(model, loss, y):
    problem = Problem(model, rc.split(X, y), loss, None, True)
    fast, plain = training_cost(problem), TrainingCost(problem)
    assert isinstance(fast, FastCost)
    stack = np.random.RandomState(1).normal(size=(3, problem.form.size))
    theta = stack[0]
    differences = [(plain(theta + d) - plain(theta - d)) / 2e-6 for d in 1e-6 * np.eye(len(theta))]
    assert fast.gradient(theta) == pytest.approx(differences, abs=1e-6)
    assert fast.gradient(stack) == pytest.approx(np.array([grad(plain)(t) for t in stack]))
    assert np.array(fast.errors(stack)) == pytest.approx(np.array(plain.errors(stack)))
