"""The figure that suits any sweep."""

from .. import plots
from ..sweep import Sweep, require_sweep
from ..views.fits import picture
from .player import Player
from .slider import Slider

CAPTION = (
    "The model on the left is the one at the red line on the right. The diamond marks the lowest "
    "validation error, and the band the models around it that are within 25% of that."
)


def explore(sweep: Sweep, *, label: str = "", caption: str | None = None) -> Player:
    """The fit beside both error curves, with a slider over the sweep's models.

    `plots.fit` says which picture is used for which data. With no `caption`, a general one says
    how to read the figure.

    >>> data = rc.split(*rc.noisy_sinusoid())
    >>> rc.explore(rc.regularization_path(rc.Polynomial(10), data, np.geomspace(10, 1e-6, 50)))
    Player('', sliders: λ)
    """
    require_sweep(sweep)
    figure, (left, right) = plots.panels(2)
    moves = [plots.fit(left, sweep), plots.errors(right, sweep)]
    simple = picture(sweep) == "curve"  # other frames are much larger
    slider = Slider.over(sweep, moves, frames=100 if simple else 40)
    return Player(figure, slider, label=label, caption=CAPTION if caption is None else caption)
