"""How a sweep was made, and the words for its settings."""

from dataclasses import dataclass
from typing import ClassVar

from .penalty import Penalty


@dataclass(frozen=True)
class Stopping:
    """`pace` is the steplength, by which different runs are lined up."""

    title: str
    pace: float

    name: ClassVar = "early stopping"
    setting_name: ClassVar = "step"
    axis_label: ClassVar = "step"
    ends: ClassVar = "few steps", "many steps"
    penalty: Penalty | None = None

    def label(self, setting: float) -> str:
        return f"step {setting}"


@dataclass(frozen=True)
class Penalizing:
    """`penalty` is None only if a pickle could not carry it."""

    title: str
    penalty: Penalty | None

    name: ClassVar = "regularization path"
    setting_name: ClassVar = "λ"
    axis_label: ClassVar = "λ, from large to small"
    ends: ClassVar = "large λ", "small λ"
    pace: ClassVar = 1.0

    def label(self, setting: float) -> str:
        return f"λ = {setting:.4g}"
