"""A policy is a frozen description. Its learner holds the state of a batch of runs."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from mobandit.checks import BoolArray, FloatArray, IntArray
from mobandit.pareto import undominated
from mobandit.randomness import Draws

NO_TURN = -1  # the target of a run that served no one objective
TIE = 1e-12  # scores this close, relatively, are equal: a product may round equal rows differently


@dataclass(frozen=True)
class Setting:
    """All that a policy is told before it plays: the numbers of features and objectives."""

    n_features: int
    n_objectives: int


class Policy(ABC):
    """The base of the built-in policies. A reader's own policy needs no base class."""

    ties_by_row = False  # if the first of tied rows wins, a simulation varies a table's order

    @abstractmethod
    def learner(self, setting: Setting, draws: Draws) -> "Learner":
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


class Learner(ABC):
    """The state of a policy in many runs at once. Every array has a leading run axis.

    A learner may also have ``estimates``, (runs, M, d), for :func:`simulate` to record.
    """

    targets: IntArray | int | None = None  # whose turn it last was, if the policy takes turns
    busy: int | None = None  # the run that is being worked on, if they are done one by one
    name: object = None  # what a reader's object calls itself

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

    @property
    def starting(self) -> BoolArray | bool:
        """Whether each run's next round would belong to that start."""
        return False


class RowLearner(Learner):
    """A learner that keeps statistics for each arm, and so knows an arm by its row."""

    n_arms = 0

    def require_same_rows(self, arms: FloatArray) -> None:
        """Allocate for the arms when they are first seen, and insist on as many afterwards."""
        if not self.n_arms:
            self.n_arms = arms.shape[1]
            self.allocate()
        if arms.shape[1] != self.n_arms:
            raise ValueError(
                f"arms has {arms.shape[1]} rows, but this policy keeps statistics for each of "
                f"{self.n_arms} arms. Offer the same arms in the same order, or use a policy that "
                "learns from features."
            )

    @abstractmethod
    def allocate(self) -> None:
        """Set up the statistics of ``n_arms`` arms."""


def ratings(arms: FloatArray, theta: FloatArray) -> FloatArray:
    """Return x·θ for each arm, (runs, K), from ``arms``, (runs, K, d), and ``theta``, (runs, d)."""
    if arms.strides[0] == 0:  # the runs share one copy of the arms, so one product serves all
        return theta @ arms[0].T
    return np.matvec(arms, theta)


def pulled(rows: FloatArray, actions: IntArray) -> FloatArray:
    """Return ``rows[run, actions[run]]`` for each run. The shortcuts are several times quicker."""
    if len(actions) == 1:
        return rows[:, actions.item()]
    if rows.strides[0] == 0:
        return rows[0].take(actions, axis=0)
    if rows.flags.c_contiguous:
        firsts = np.arange(0, len(rows) * rows.shape[1], rows.shape[1])
        return rows.reshape(-1, *rows.shape[2:]).take(firsts + actions, axis=0)
    return rows[np.arange(len(actions)), actions]


def first_best(scores: FloatArray) -> IntArray:
    """Return each run's argmax of ``scores``, (runs, K), taking the first of tied arms."""
    if len(scores) == 1:  # an agent; a plain number is quicker than an array of one
        top: Any = scores.item(scores.argmax())
    else:
        top = pulled(scores, scores.argmax(axis=1))[:, None]
    return (scores >= top - TIE * abs(top)).argmax(axis=1)


def rounded(scores: FloatArray) -> FloatArray:
    """Return ``scores`` to about twelve digits, so that equal rows tie on a front too."""
    large = scores * (1 + 2.0**13)
    return large - (large - scores)  # Veltkamp's split, which drops the last 13 bits


def draw_from_front(scores: FloatArray, draws: Draws) -> IntArray:
    """Return each run's uniform draw from the front of ``scores``, (runs, K, M)."""
    return draws.index(undominated(scores))
