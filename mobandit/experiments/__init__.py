"""The paper's experiments and two of our own. ``python -m mobandit.experiments`` reruns them."""

from mobandit.experiments.design import FIGURES, FULL, SIZES, Scale, beta_set, instances
from mobandit.experiments.pictures import draw
from mobandit.experiments.runner import run
from mobandit.experiments.summary import select, stored

__all__ = [
    "FIGURES",
    "FULL",
    "SIZES",
    "Scale",
    "beta_set",
    "draw",
    "instances",
    "run",
    "select",
    "stored",
]
