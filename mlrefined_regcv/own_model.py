"""A user's own model, given the same flat parameter vector θ as the built-in ones."""

from typing import Any

import autograd.numpy as anp
import numpy as np

from .checks import Array


class OwnModel:
    """Wraps an object with `initial_weights(n_inputs, n_outputs, rng)` and `predict(w, b, x)`."""

    def __init__(self, model: Any, n_inputs: int, n_outputs: int) -> None:
        self.model, self.n_inputs, self.n_outputs = model, n_inputs, n_outputs
        weights, bias = self._draw(np.random.RandomState(0))
        self.weight_shape, self.bias_shape = weights.shape, bias.shape
        self.n_weights, self.size = weights.size, weights.size + bias.size

    def _draw(self, rng: np.random.RandomState) -> tuple[Array, Array]:
        drawn = self.model.initial_weights(self.n_inputs, self.n_outputs, rng)
        if not isinstance(drawn, tuple) or len(drawn) != 2:
            raise TypeError("model.initial_weights must return a pair: (weights, bias).")
        return np.asarray(drawn[0], dtype=float), np.asarray(drawn[1], dtype=float)

    def start(self, rng: np.random.RandomState, output_bias: Array) -> Array:
        """The model's own start. We cannot know which of its biases is the output's."""
        return np.concatenate([part.ravel() for part in self._draw(rng)])

    def unpack(self, theta: Array) -> tuple[Array, Array]:
        weights, bias = theta[: self.n_weights], theta[self.n_weights :]
        return anp.reshape(weights, self.weight_shape), anp.reshape(bias, self.bias_shape)

    def scores(self, theta: Array, x: Array) -> Array:
        scores = self.model.predict(*self.unpack(theta), x)
        wanted = (len(x), self.n_outputs)
        if anp.shape(scores) != wanted and (anp.shape(scores), 1) != (wanted[:1], wanted[1]):
            raise ValueError(
                f"model.predict returned shape {anp.shape(scores)}, but {wanted} is needed: "
                "one row per point, one column per output."
            )
        return anp.reshape(scores, wanted)
