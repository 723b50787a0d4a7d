"""The policy that learns nothing."""

from dataclasses import dataclass

from mobandit.checks import FloatArray, IntArray
from mobandit.policies.base import Learner, Policy, Setting
from mobandit.randomness import Draws


@dataclass(frozen=True)
class Uniform(Policy):
    """Pull an arm uniformly at random."""

    def learner(self, setting: Setting, draws: Draws) -> Learner:
        return UniformLearner(draws)


class UniformLearner(Learner):
    def __init__(self, draws: Draws) -> None:
        self.draws = draws

    def select(self, arms: FloatArray) -> IntArray:
        return (self.draws.uniform() * arms.shape[1]).astype(int)

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        """Ignore the rewards."""
