"""The rounds before a greedy policy trusts its estimates."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import BoolArray, FloatArray, IntArray
from mobandit.policies.base import Setting, first_best, pulled
from mobandit.regression import TOLERANCE, Gram, Span


class Start(ABC):
    """Overrules greedy's choice in the runs whose data are still too thin.

    ``seen`` is the span of the arms whose rewards have arrived; the estimator keeps it current.
    """

    def __init__(self, seen: Span, threshold: float | None) -> None:
        n_runs, self.d, _ = seen.complement.shape
        self.seen, self.threshold = seen, threshold or 0.0
        self.gram = Gram(n_runs, self.d)
        self.rounds = np.zeros(n_runs, dtype=int)
        self.finished = np.zeros(n_runs, dtype=bool)  # λ_min > threshold in all of ℝ^d
        self.all_finished = False
        self.enough_for: FloatArray | None = None  # the last offer on which no run was waiting

    def overrule(self, greedy: IntArray, arms: FloatArray, targets: IntArray | int) -> IntArray:
        """Return the actions to play: the start's own where a run is waiting, else ``greedy``."""
        if self.all_finished or arms is self.enough_for:
            return greedy
        waiting = self.waiting(arms)
        if not waiting.any():
            self.enough_for = arms
            return greedy
        self.rounds += waiting
        return np.where(waiting, self.choose(arms, targets, waiting), greedy)

    def update(self, x: FloatArray) -> None:
        """Note one more pull in each run."""
        if self.all_finished:
            return
        ready = ~self.finished & (self.seen.rank == self.d)
        if self.threshold:
            self.gram.update(x)
            ready[ready] = np.linalg.eigvalsh(self.gram.matrix[ready])[:, 0] > self.threshold
        self.finished |= ready
        self.all_finished = bool(self.finished.all())

    @abstractmethod
    def waiting(self, arms: FloatArray) -> BoolArray:
        """Return which runs are in the start, given this offer."""

    @abstractmethod
    def choose(self, arms: FloatArray, targets: IntArray | int, waiting: BoolArray) -> IntArray:
        """Return the start's choice in each run."""


class PrintedStart(Start):
    """Be greedy for a guess β_m until λ_min(V) exceeds the threshold, which may be never."""

    def __init__(
        self, seen: Span, threshold: float | None, initial: ArrayLike, setting: Setting
    ) -> None:
        super().__init__(seen, threshold)
        self.initial = np.array(initial)
        checks.width("initial", self.initial, setting.n_features, "each arm")
        checks.per_objective("initial", len(self.initial), setting.n_objectives)

    def waiting(self, arms: FloatArray) -> BoolArray:
        return ~self.finished

    def choose(self, arms: FloatArray, targets: IntArray | int, waiting: BoolArray) -> IntArray:
        return first_best(np.matvec(arms, self.initial[targets]))


class SpanningStart(Start):
    """Cycle through arms that span the offer, until enough is known about that span.

    Each pull is the arm that sticks out furthest from the earlier pulls of its cycle, as in a
    pivoted QR factorisation. That needs no rewards, so they may arrive late.
    """

    def __init__(self, seen: Span, threshold: float | None) -> None:
        super().__init__(seen, threshold)
        self.cycle = Span(len(self.rounds), self.d)

    def waiting(self, arms: FloatArray) -> BoolArray:
        waiting = self.seen.outside(arms[:, -1:])[1][:, 0] > 0  # one arm usually settles it
        if not waiting.all():
            waiting = self.seen.outside(arms)[1].max(axis=1) > 0
        if self.threshold:
            # Only an offer that leaves out a direction can be satisfied before all of ℝ^d is.
            unsure = ~waiting & ~self.finished
            waiting[unsure] = self._below_threshold(arms[unsure], self.gram.matrix[unsure])
        return waiting

    def choose(self, arms: FloatArray, targets: IntArray | int, waiting: BoolArray) -> IntArray:
        _, reach = self.cycle.outside(arms)
        exhausted = waiting & (reach.max(axis=1) == 0)
        self.cycle.clear(exhausted)
        reach[exhausted] = np.vecdot(arms[exhausted], arms[exhausted])
        actions = first_best(reach)
        self.cycle.add(pulled(arms, actions) * waiting[:, None])
        return actions

    def _below_threshold(self, arms: FloatArray, gram: FloatArray) -> BoolArray:
        """Return whether λ_min of ``gram`` on the span of ``arms`` is at most the threshold."""
        _, sizes, basis = np.linalg.svd(np.linalg.qr(arms, mode="r"), full_matrices=False)
        offered = sizes > TOLERANCE * sizes[:, :1]
        basis = basis * offered[..., None]
        excess = basis @ (gram - self.threshold * np.eye(self.d)) @ basis.mT
        excess += self.threshold * np.eye(offered.shape[1]) * ~offered[..., None]
        return np.linalg.eigvalsh(excess)[:, 0] <= TOLERANCE * self.threshold
