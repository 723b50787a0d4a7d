"""An increasing map of an objective's means, under which they look more nearly Gaussian.

Real means are skewed. A few dreadful arms make a Gaussian model expect equally splendid ones, and
it searches for them in vain. Yeo and Johnson's map takes a standardised mean t to

    ((1 + t)^p − 1)/p  if t ≥ 0,    −((1 − t)^(2−p) − 1)/(2 − p)  if not.

A power p above 1 pulls in the poor arms and spreads out the good ones, and p = 1 changes nothing.
"""

from typing import NamedTuple

import numpy as np

from mobandit.checks import FloatArray
from mobandit.policies.measurements import Measurements

MAX_POWER = 2  # above this the map has a floor, which no Gaussian has, and the likelihood misleads


class Warped(NamedTuple):
    """Some means after the map. The last two are slopes in log p, for learning it."""

    values: FloatArray
    stretch: FloatArray  # the map's slope, by which it multiplies a small error
    values_slope: FloatArray
    log_stretch_slope: FloatArray


class Warp:
    """The map for each objective, standardised over the arms that ``data`` have measured."""

    def __init__(self, data: Measurements) -> None:
        self.centre, measured = data.centre(), data.counts > 0
        self.averages = np.where(measured, data.averages, self.centre)
        squares = ((self.averages - self.centre) ** 2).sum(axis=1, keepdims=True)
        self.unit = np.where(
            squares > 0, np.sqrt(squares / measured.sum(axis=1)[:, None].clip(1)), 1
        )

    def __call__(self, means: FloatArray, power: FloatArray) -> Warped:
        """Map ``means``, (M, k), with a ``power`` for each objective, (M, 1).

        The values keep the rewards' unit, and are counted from ``centre``.
        """
        t = (means - self.centre) / self.unit
        side, log = np.where(t < 0, -1, 1), np.log1p(np.abs(t))
        exponent = 1 + side * (power - 1)
        exponent[np.abs(exponent) < 1e-6] = 1e-6  # at 0, the map is a logarithm
        size = np.expm1(exponent * log) / exponent
        return Warped(
            side * self.unit * size,
            np.exp((exponent - 1) * log),
            power * self.unit * (log * np.exp(exponent * log) - size) / exponent,
            power * side * log,
        )
