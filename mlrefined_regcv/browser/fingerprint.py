"""Telling whether a notebook's variables have been changed in place."""

import hashlib
import io
import pickle
import random
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np


class Contents(pickle.Pickler):
    """Writes out all that can change, in a form that is only compared, and never read back."""

    def persistent_id(self, value: Any) -> int | None:
        is_code = isinstance(value, FunctionType | type)
        in_library = is_code and value.__module__ not in ("__main__", "builtins")
        return id(value) if in_library or isinstance(value, ModuleType | CodeType) else None

    def reducer_override(self, value: Any) -> Any:
        """A cell's own functions and classes can hold things too."""
        if isinstance(value, FunctionType):
            enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
            return tuple, (), [value.__code__, value.__defaults__, enclosed, vars(value)]
        if isinstance(value, type) and value.__module__ == "__main__":
            return tuple, (), {k: v for k, v in vars(value).items() if not k.startswith("__")}
        return NotImplemented


def fingerprint(variables: dict[str, Any]) -> object:
    """Equal for the same variables later on, only if nothing in them has changed."""
    own = {name: value for name, value in variables.items() if name != "__builtins__"}
    shared = np.random.get_state(), random.getstate(), np.get_printoptions()
    try:
        Contents(file := io.BytesIO()).dump((own, shared))
    except Exception:  # a generator, for one, cannot be looked into
        return object()
    return hashlib.sha256(file.getbuffer()).digest()
