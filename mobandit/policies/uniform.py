"""The policy that learns nothing."""

from dataclasses import dataclass

from mobandit.checks import FloatArray, IntArray
from mobandit.policies.base import Learner, Policy, Setting
from mobandit.randomness import Draws


@dataclass(frozen=True)
class Uniform(Policy):
    """Pull each of the K arms with chance 1/K. It is the yardstick of Chapters 1 to 3.

    >>> import mobandit as mb
    >>> result = mb.simulate(mb.FixedMeans([[1], [0]]), mb.Uniform(), 10_000)
    >>> (result.pulls / 10_000).round(1).tolist()
    [[0.5, 0.5]]
    """

    def learner(self, setting: Setting, draws: Draws) -> Learner:
        return UniformLearner(draws)


class UniformLearner(Learner):
    def __init__(self, draws: Draws) -> None:
        self.draws = draws

    def select(self, arms: FloatArray) -> IntArray:
        return (self.draws.uniform() * arms.shape[1]).astype(int)

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        """Ignore the rewards."""
