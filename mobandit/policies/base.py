"""A policy is a frozen description. Its learner holds the state of a batch of runs."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from mobandit.checks import FloatArray, IntArray
from mobandit.pareto import undominated
from mobandit.randomness import Draws


@dataclass(frozen=True)
class Setting:
    """All that a policy is told before it plays: the numbers of features and objectives."""

    n_features: int
    n_objectives: int


class Learner(ABC):
    """The state of a policy in many runs at once. Every array has a leading run axis.

    A learner may also offer ``estimates``, (runs, M, d), and ``targets``, the objective that
    each run last served, for :func:`simulate` to record.
    """

    @abstractmethod
    def select(self, arms: FloatArray) -> IntArray:
        """Return each run's choice among ``arms``, (runs, K, d)."""

    @abstractmethod
    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        """Learn that pulling ``actions``, (runs,), among ``arms`` gave ``rewards``, (runs, M)."""

    @property
    def start_rounds(self) -> IntArray | int:
        """How many rounds each run has spent in a forced start."""
        return 0


class RowLearner(Learner):
    """A learner that keeps statistics for each arm, and so knows an arm by its row."""

    n_arms = 0

    def meet(self, arms: FloatArray) -> None:
        """Make room for the arms when they are first seen, and insist on as many afterwards."""
        if not self.n_arms:
            self.n_arms = arms.shape[1]
            self.make_room()
        if arms.shape[1] != self.n_arms:
            raise ValueError(
                f"arms has {arms.shape[1]} rows, but this policy keeps statistics for each of "
                f"{self.n_arms} arms. Offer the same arms in the same order, or use a policy that "
                "learns from features."
            )

    @abstractmethod
    def make_room(self) -> None:
        """Set up the statistics of ``n_arms`` arms."""


class Policy(ABC):
    """The base of the built-in policies. A reader's own policy needs no base class."""

    @abstractmethod
    def learner(self, setting: Setting, draws: Draws) -> Learner:
        """Return a fresh learner for ``draws.n_runs`` runs."""

    @property
    def name(self) -> str:
        """The name in reports, which also fixes the policy's colour in figures."""
        return type(self).__name__

    def floats_per_arm(self, n_features: int) -> int:
        """Return how many numbers a run stores for each arm, if that is many, to size batches."""
        return 0

    def _freeze(self, field: str, values: np.ndarray[Any, Any]) -> None:
        """Store an array argument as tuples, so that the policy is hashable and cannot change."""
        rows = values.tolist()
        object.__setattr__(self, field, tuple(map(tuple, rows) if values.ndim == 2 else rows))


def pulled(rows: FloatArray, actions: IntArray) -> FloatArray:
    """Return each run's chosen entry, (runs, ...), from ``rows``, (runs, K, ...)."""
    if len(actions) == 1:  # for an agent, a view is several times quicker
        return rows[:, actions.item()]
    return rows[np.arange(len(actions)), actions]


def first_best(scores: FloatArray) -> IntArray:
    """Return each run's argmax of ``scores``, (runs, K), taking the first of tied arms.

    A matrix product may round equal rows differently, so the last few digits are ignored.
    """
    top = pulled(scores, scores.argmax(axis=1))
    return (scores >= (top - 1e-12 * np.abs(top))[:, None]).argmax(axis=1)


def draw_from_front(scores: FloatArray, draws: Draws) -> IntArray:
    """Return each run's uniform draw from the front of ``scores``, (runs, K, M)."""
    return draws.index(np.array([undominated(run) for run in scores]))
