"""Input checks. Values are checked once, where they enter, and trusted afterwards."""

import inspect
import numbers
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

FloatArray = NDArray[np.float64]
IntArray = NDArray[np.integer[Any]]
BoolArray = NDArray[np.bool_]

LARGEST = 1e50  # products and squares of such numbers still fit a float


def array(name: str, value: ArrayLike, *axes: str, copy: bool = True) -> FloatArray:
    """Return a read-only copy of ``value``: finite, not empty, and with the named axes.

    With ``copy=False`` it may be ``value`` itself, which suits large arrays that are used at once.
    """
    if type(value) is not np.ndarray:
        for row in value if isinstance(value, (list, tuple)) else [value]:
            if isinstance(row, np.ndarray) and np.ma.is_masked(row):
                raise ValueError(f"{name} has masked entries. Remove or fill them.")
    try:
        found = np.asarray(value)
        if found.dtype.kind in "cmM":
            raise TypeError(f"found {found.dtype}")
        result = found.astype(float, order="C" if copy else "K", copy=copy)
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(
            f"{name} must be an array of real numbers with shape ({', '.join(axes)}), "
            f"in rows of equal length ({error})."
        ) from None
    if result.ndim != len(axes):
        raise ValueError(f"{name} must have shape ({', '.join(axes)}), but has {result.shape}.")
    if result.size == 0:
        raise ValueError(f"{name} is empty, with shape {result.shape}. Give at least one entry.")
    # The sum of squares is the quickest way to see that all is well.
    flat = result.ravel("K")
    if not np.vdot(flat, flat) <= LARGEST**2 and not np.abs(result).max() <= LARGEST:
        index = tuple(np.argwhere(~(np.abs(result) <= LARGEST))[0].tolist())
        raise ValueError(
            f"{name}{list(index)} is {result[index]}. Every entry must be finite and at most "
            f"{LARGEST:g} in size: remove, fill or rescale it."
        )
    return read_only(result) if copy else result


def read_only(values: NDArray[Any]) -> NDArray[Any]:
    """Return ``values``, which can no longer be changed in place."""
    values.setflags(write=False)
    return values


def width(name: str, matrix: FloatArray, expected: int, source: str) -> None:
    """Require one column for each of the ``expected`` features that ``source`` has."""
    if matrix.shape[-1] != expected:
        advice = "Transpose it." if len(matrix) == expected else "Give one column per feature."
        raise ValueError(
            f"{name} has shape {matrix.shape}, but {source} has {expected} features. {advice}"
        )


def scalar(value: Any) -> Any:
    """Return a NumPy scalar, or an array with no axes, as the Python value that it holds."""
    return value.item() if getattr(value, "shape", None) == () else value


def count(name: str, value: Any, least: int = 1) -> int:
    """Return ``value`` as a whole number of at least ``least``."""
    value = scalar(value)
    if isinstance(value, bool) or not isinstance(value, int):
        raise TypeError(f"{name} must be a whole number (an int), but is {value!r}.")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, but is {value}.")
    return value


def number(name: str, value: Any, *, positive: bool = False) -> float:
    """Return ``value`` as a finite number that is not negative (or, if asked, is positive)."""
    value = scalar(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, but is {value!r}.")
    if not 0 <= float(value) <= LARGEST or (positive and value == 0):
        bound = "above 0" if positive else "0 or more"
        raise ValueError(f"{name} must be finite and {bound}, but is {value}.")
    return float(value)


def distribution(name: str, value: ArrayLike, *axes: str) -> FloatArray:
    """Return an array whose last axis holds probabilities that sum to 1."""
    weights = array(name, value, *axes)
    if (weights < 0).any() or not np.allclose(weights.sum(axis=-1), 1, rtol=0, atol=1e-6):
        raise ValueError(
            f"{name} must be 0 or more and sum to 1, but found {weights.tolist()}. "
            "Divide non-negative weights by their sum."
        )
    return weights


def per_objective(name: str, found: int, n_objectives: int) -> None:
    """Require one entry for each objective."""
    if found != n_objectives:
        raise ValueError(
            f"{name} covers {found} objectives, but there are {n_objectives}. "
            "Give one entry per objective."
        )


def room(what: str, size: float, max_bytes: float, advice: str) -> None:
    """Refuse something whose ``size`` in bytes is too large, before it is allocated."""
    if size > max_bytes:
        raise ValueError(
            f"{what} would take {size / 1e9:.3g} GB, more than max_bytes "
            f"({max_bytes / 1e9:.3g} GB). {advice}, or simulate with a larger max_bytes."
        )


def choice(name: str, value: object, options: Collection[str]) -> str:
    """Return one of the given words."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {list(options)}, but is {value!r}.")
    return value


def arguments(name: str, function: Any, example: str, *wanted: str) -> None:
    """Require that ``function`` can be called with the ``wanted`` arguments, by position."""
    try:
        inspect.signature(function).bind(*(argument for argument in wanted if argument != "self"))
    except ValueError:
        if hasattr(function, "func"):  # a functools.partial, whose options do not fit
            raise TypeError(
                f"{name} takes {inspect.signature(function.func)}, which does not fit the "
                f"options {function.keywords or function.args}. Check their names."
            ) from None
    except TypeError:
        found = f"takes {inspect.signature(function)}" if callable(function) else "is missing"
        raise TypeError(
            f"{name} {found}. Define it as def {example}({', '.join(wanted)})."
        ) from None


def action(name: str, value: object, n_arms: int) -> int:
    """Return ``value`` as the index of one of ``n_arms`` arms."""
    index = count(name, value, least=0)
    if index >= n_arms:
        raise ValueError(f"{name} is {index}, but the {n_arms} arms are rows 0 to {n_arms - 1}.")
    return index


@cache
def installed(library: str) -> Any:
    """Return a library that the core can do without, or None where it is missing: a browser."""
    with suppress(ImportError):
        return import_module(library)
