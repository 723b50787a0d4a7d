"""What a policy plays against: arms, their true means, and the law of the rewards."""

from mobandit.problems.base import Problem
from mobandit.problems.contexts import FiniteContexts, RandomContexts
from mobandit.problems.fixed import FixedArms, FixedMeans

__all__ = ["FiniteContexts", "FixedArms", "FixedMeans", "Problem", "RandomContexts"]
