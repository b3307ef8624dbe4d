"""Exercises on the three terms of the error."""

import numpy as np

from ..protocols import Array
from .exercise import Exercise


def _terms(fits: Array, truth: Array, ddof: int = 0) -> tuple[float, float]:
    return np.mean((fits.mean(axis=0) - truth) ** 2), fits.var(axis=0, ddof=ddof).mean()


EXERCISES = [
    Exercise(
        "shrunk-mean",
        lambda dice: (
            dice.between(0, 1),
            dice.between(-3, 3),
            dice.between(0.1, 3),
            dice.count(1, 20),
        ),
        lambda c, mu, sigma, points: (1 - c) ** 2 * mu**2 + c**2 * sigma**2 / points,
        {
            "That is the variance alone. Shrinking also makes the estimate biased.": (
                lambda c, mu, sigma, points: c**2 * sigma**2 / points
            ),
            "That is the squared bias alone. The mean of a few points also scatters.": (
                lambda c, mu, sigma, points: (1 - c) ** 2 * mu**2
            ),
            "Multiplying by c multiplies a variance by c².": (
                lambda c, mu, sigma, points: (1 - c) ** 2 * mu**2 + c * sigma**2 / points
            ),
            "Shrinking the estimate shrinks its variance too.": (
                lambda c, mu, sigma, points: (1 - c) ** 2 * mu**2 + sigma**2 / points
            ),
            "The number of points has no effect, but a mean of many is steadier than one.": (
                lambda c, mu, sigma, points: (1 - c) ** 2 * mu**2 + c**2 * sigma**2
            ),
            "You added a new point's noise. The distance here is to μ itself.": (
                lambda c, mu, sigma, points: (1 - c) ** 2 * mu**2 + (c**2 / points + 1) * sigma**2
            ),
        },
    ),
    Exercise(
        "split-the-error",
        lambda dice: (dice.numbers(dice.count(2, 4), n := dice.count(1, 4)), dice.numbers(n)),
        _terms,
        {
            "Your first number is the whole error. Average the fits before you square.": (
                lambda fits, truth: (
                    np.mean((fits - truth) ** 2),
                    _terms(fits, truth)[1],
                )
            ),
            "Biases at different inputs cancel. Square at each input, and then average.": (
                lambda fits, truth: (
                    (fits.mean() - truth.mean()) ** 2,
                    _terms(fits, truth)[1],
                )
            ),
            "Your variance mixes the inputs together. Take it over the draws, at each input.": (
                lambda fits, truth: (
                    _terms(fits, truth)[0],
                    fits.var(),
                )
            ),
            "Your variance runs along each curve. Take it over the draws, at each input.": (
                lambda fits, truth: (
                    _terms(fits, truth)[0],
                    fits.var(axis=1).mean(),
                )
            ),
            "Nearly. Keep numpy's default divisor, so that the two add up to the error.": (
                lambda fits, truth: _terms(fits, truth, ddof=1)
            ),
            "The two are in the wrong order.": lambda fits, truth: _terms(fits, truth)[::-1],
        },
    ),
    Exercise(
        "blend-variance",
        lambda dice: (dice.numbers(dice.count(1, 3), dice.count(2, 4)), dice.between(0.1, 3)),
        lambda blend, noise: noise**2 * np.sum(blend**2, axis=1).mean(),
        {
            "`noise` is a standard deviation, and a variance is in squared units.": (
                lambda blend, noise: noise * np.sum(blend**2, axis=1).mean()
            ),
            "Every target adds to a prediction's variance. Sum over them; do not average.": (
                lambda blend, noise: noise**2 * np.mean(blend**2)
            ),
            "You added over the predictions too. Average over those.": (
                lambda blend, noise: noise**2 * np.sum(blend**2)
            ),
            "You summed over the predictions, and averaged over the targets. Swap them.": (
                lambda blend, noise: noise**2 * np.sum(blend**2, axis=0).mean()
            ),
        },
        bug=(
            "a mean of many targets gets the same variance as a single target.",
            lambda blend, noise: noise**2 * np.mean(blend.sum(axis=1) ** 2),
        ),
    ),
]
