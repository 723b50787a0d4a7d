"""Means with confidence intervals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import FloatArray


@dataclass(frozen=True)
class Interval:
    """A mean with its standard error and the half-width of its 95% Student interval.

    One value alone says nothing about its error, so both are then infinite.
    """

    mean: FloatArray
    standard_error: FloatArray
    half_width: FloatArray

    @property
    def low(self) -> FloatArray:
        """The lower end."""
        return self.mean - self.half_width

    @property
    def high(self) -> FloatArray:
        """The upper end."""
        return self.mean + self.half_width

    def __format__(self, spec: str) -> str:
        pairs = zip(np.ravel(self.mean), np.ravel(self.half_width), strict=True)
        return ", ".join(f"{mean:{spec or '.3g'}} ± {half:{spec or '.2g'}}" for mean, half in pairs)

    def __str__(self) -> str:
        return format(self)


def interval(values: ArrayLike) -> Interval:
    """Return the mean of independent ``values`` along their first axis, with its interval.

    >>> print(f"{interval([1, 2, 3]):.2f}")
    2.00 ± 2.48
    """
    from scipy.special import stdtrit

    values = checks.array("values", values, "units", *["..."] * (np.ndim(values) - 1))
    n, mean = len(values), values.mean(axis=0)
    if n == 1:
        return Interval(mean, mean + np.inf, mean + np.inf)
    error = values.std(axis=0, ddof=1) / np.sqrt(n)
    return Interval(mean, error, stdtrit(n - 1, 0.975) * error)
