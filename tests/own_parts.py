"""Parts as a user writes them. Stored pickles name this module, so it must stay where it is."""

import autograd.numpy as np
from autograd import grad


class Hills:
    def units(self, x):
        return np.exp(-2 * (x - np.linspace(-2, 2, 8)) ** 2)

    def __repr__(self):
        return "Hills()"


class Waves:
    def initial_weights(self, n_inputs, n_outputs, rng):
        return rng.normal(size=(2, 5)) * [[3], [0.01]], rng.normal(size=5)

    def predict(self, weights, bias, x):
        return np.sin(x * weights[0] + bias) @ weights[1]

    def __repr__(self):
        return "Waves()"


class PlainDescent:
    def iterate(self, cost, w):
        while True:
            w = w - 0.02 * grad(cost)(w)
            yield w

    def __repr__(self):
        return "PlainDescent()"


def rising(w):
    return np.sum(np.arange(1, len(w) + 1) * w**2)


def log_cosh(y_true, y_predicted):
    miss = y_predicted - y_true
    return np.mean(np.logaddexp(miss, -miss) - np.log(2))
