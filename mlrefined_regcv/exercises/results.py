"""When two functions gave the same result."""

from collections.abc import Mapping
from typing import Any

import numpy as np

MOST_NUMBERS = 100_000  # in one array


def plain(result: Any) -> Any:
    """A copy in Python's own types. What cannot be compared is a TypeError that names it."""
    if result is None or result is ...:
        return None
    if isinstance(result, str):
        return str(result)
    if isinstance(result, Mapping):
        return {plain(key): plain(value) for key, value in result.items()}
    if isinstance(result, list | tuple):
        parts = [plain(part) for part in result]
        return tuple(parts) if isinstance(result, tuple) else parts
    array = np.real_if_close(result)
    if array.size > MOST_NUMBERS:
        raise TypeError(f"an array of over {MOST_NUMBERS:,} numbers")
    if array.dtype.kind in "biufU":
        return array.tolist()
    if array.dtype.kind == "c":
        raise TypeError("complex numbers")
    if array.dtype.kind == "O" and array.ndim:
        return plain(array.tolist())
    try:
        return float(result)  # such as a Fraction
    except (TypeError, ValueError, OverflowError):
        raise TypeError(f"an object of type {type(result).__name__}") from None


def numbers(result: Any) -> Any:
    """A plain result as an array with no axes of length one, or None if it is not an array."""
    try:
        array = np.asarray(result)
    except ValueError:  # parts of different shapes
        return None
    return array.astype(float).squeeze() if array.dtype.kind in "biuf" else None


def agree(result: Any, expected: Any, tolerance: float) -> bool:
    """Whether two plain results are the same, part by part. A tuple is as good as a list."""
    if result == expected:
        return True
    a, b = numbers(result), numbers(expected)
    if a is not None and b is not None:
        return a.shape == b.shape and np.allclose(a, b, rtol=tolerance, atol=1e-9, equal_nan=True)
    if isinstance(result, dict) and isinstance(expected, dict) and set(result) == set(expected):
        result, expected = [result[key] for key in expected], list(expected.values())
    return (
        isinstance(result, list | tuple)
        and isinstance(expected, list | tuple)
        and all_agree(result, expected, tolerance)
    )


def all_agree(results: Any, expected: Any, tolerance: float) -> bool:
    return len(results) == len(expected) and all(
        agree(*pair, tolerance) for pair in zip(results, expected, strict=True)
    )
