"""Cross-validation by regularization: early stopping and penalties, computed and drawn."""

from importlib import import_module as _import
from typing import TYPE_CHECKING

from .bagging import Bag, bag
from .checks import SweepWarning
from .data import Split, split
from .datasets import noisy_rings, noisy_sinusoid
from .folds import KFoldSweep, k_fold
from .losses import LeastAbsolute, LeastSquares, Softmax, misclassification
from .networks import Autoencoder, Network
from .optimizers import Adam, GradientDescent, Newton, RMSprop
from .path import regularization_path
from .regularizers import L1, L2, TotalVariation
from .stopping import early_stopping, restarts
from .sweep import Sweep
from .units import Bumps, Linear, Polynomial, Sines, Stumps

if TYPE_CHECKING:
    from . import plots
    from .csv_files import load_csv
    from .exercises import check
    from .widgets.controls import Live, live
    from .widgets.explore import explore
    from .widgets.player import Player
    from .widgets.slider import Slider

__all__ = [
    "noisy_sinusoid", "noisy_rings", "load_csv", "split", "Split",
    "early_stopping", "regularization_path", "Sweep", "SweepWarning",
    "restarts", "bag", "Bag", "k_fold", "KFoldSweep",
    "Linear", "Polynomial", "Sines", "Stumps", "Bumps", "Network", "Autoencoder",
    "LeastSquares", "LeastAbsolute", "Softmax", "misclassification",
    "L2", "L1", "TotalVariation",
    "GradientDescent", "RMSprop", "Adam", "Newton",
    "explore", "Player", "Slider", "live", "Live", "plots",
    "check",
]  # fmt: skip

# These bring in matplotlib, ipywidgets or pandas, so they are loaded on first use.
_ON_DEMAND = {
    "load_csv": "csv_files",
    "check": "exercises",
    "explore": "widgets.explore",
    "Player": "widgets.player",
    "Slider": "widgets.slider",
    "live": "widgets.controls",
    "Live": "widgets.controls",
}


def __getattr__(name: str) -> object:
    if name == "plots":
        return _import(".plots", __name__)
    if name in _ON_DEMAND:
        return getattr(_import(f".{_ON_DEMAND[name]}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
