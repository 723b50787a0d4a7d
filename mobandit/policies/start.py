"""Step 1 of Algorithm 5.1: the rounds before a greedy policy trusts its estimates."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import BoolArray, FloatArray, IntArray
from mobandit.policies.base import Setting, first_best, pulled, ratings
from mobandit.regression import TOLERANCE, Gram, Span


class Start(ABC):
    """Runs while λ_min(V) ≤ λ, the ``threshold``.

    Rounding blurs an eigenvalue of 0, so λ_min(V) > 0 is tested as "the pulls span". ``seen`` is
    their span, which the least-squares fit keeps current.
    """

    def __init__(self, seen: Span, threshold: float | None) -> None:
        n_runs, self.d, _ = seen.complement.shape
        self.seen, self.threshold = seen, threshold or 0.0
        self.gram = Gram(n_runs, self.d)
        self.rounds = np.zeros(n_runs, dtype=int)  # T0, so far
        self.finished = np.zeros(n_runs, dtype=bool)  # λ_min(V) > λ in all of ℝ^d, so for good
        self.all_finished = False

    def running(self, arms: FloatArray) -> BoolArray:
        """Return which runs still have λ_min(V) ≤ λ, which ``update`` tests after each pull."""
        return ~self.finished

    @abstractmethod
    def select(self, arms: FloatArray, m: IntArray | int, running: BoolArray) -> IntArray:
        """Return the start's choice in each run that is ``running``, on objective ``m``'s turn."""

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


class PrintedStart(Start):
    """The paper's start: be greedy for a guess β_m. It may never end."""

    def __init__(
        self, seen: Span, threshold: float | None, initial: ArrayLike, setting: Setting
    ) -> None:
        super().__init__(seen, threshold)
        self.initial = np.array(initial)
        checks.width("initial", self.initial, setting.n_features, "each arm")
        checks.per_objective("initial", len(self.initial), setting.n_objectives)

    def select(self, arms: FloatArray, m: IntArray | int, running: BoolArray) -> IntArray:
        guesses = self.initial[np.broadcast_to(m, len(arms))]
        return first_best(ratings(arms, guesses))[running]


class SpanningStart(Start):
    """The book's start: cycle through arms that span the offer, and measure λ_min on that span.

    Each pull is the arm that sticks out furthest from the earlier pulls of its cycle, as in a
    pivoted QR factorisation. That needs no rewards, so they may arrive late. Plainly:

        reach = norm(arms − their projections on this cycle's pulls)²
        pull argmax(reach), and begin a new cycle when every reach is 0
        run while λ_min(B V Bᵀ) ≤ λ, where the rows of B are a basis of the arms' span

    The four attributes below only save redoing that work while the offer stays the same.
    """

    enough_for: FloatArray | None = None  # the last offer for which every run had seen enough
    watched: FloatArray | None = None  # the last offer whose sizes the spans were shown
    reach_of: FloatArray | None = None  # the offer that ``reach`` describes
    basis_of: FloatArray | None = None  # the offer whose span ``basis`` has as rows

    def __init__(self, seen: Span, threshold: float | None) -> None:
        super().__init__(seen, threshold)
        self.cycle = Span(len(self.rounds), self.d)

    def running(self, arms: FloatArray) -> BoolArray:
        if self.all_finished or arms is self.enough_for:
            return np.zeros(len(arms), dtype=bool)
        if arms is not self.watched:
            self.watched = arms
            self.seen.watch(arms)
            self.cycle.watch(arms)
        running = self.seen.outside(arms[:, -1:])[1][:, 0] > 0  # one arm usually settles it
        if (unsure := ~running & (self.seen.rank < self.d)).any():
            running |= unsure & (self.seen.outside(arms)[1].max(axis=1) > 0)
        if self.threshold and (unsure := ~running & ~self.finished).any():
            running |= unsure & self._below_threshold(arms)
        self.enough_for = None if running.any() else arms
        return running

    def select(self, arms: FloatArray, m: IntArray | int, running: BoolArray) -> IntArray:
        # An arm's reach is the squared length of its part outside the cycle's span. Each pull
        # lowers it by a subtraction, so it is measured afresh before that has cost many digits.
        if arms is not self.reach_of or (self.reach.max(axis=1) <= self.trusted)[running].any():
            self._measure_reach(arms, running)
        actions = first_best(self.reach)
        self.reach -= (
            ratings(arms, self.cycle.add(pulled(arms, actions) * running[:, None])[0]) ** 2
        )
        return actions[running]

    def _measure_reach(self, arms: FloatArray, running: BoolArray) -> None:
        reach = self.cycle.outside(arms)[1]
        exhausted = running & (reach.max(axis=1) == 0)  # those runs begin a new cycle
        self.cycle.clear(exhausted)
        whole = arms[exhausted] / self.cycle.units[exhausted, None]
        reach[exhausted] = np.vecdot(whole, whole)
        self.reach_of = arms
        self.reach: FloatArray = reach
        self.trusted: FloatArray = reach.max(axis=1) / 100  # by then two digits are lost

    def _below_threshold(self, arms: FloatArray) -> BoolArray | bool:
        """Return whether λ_min(V) ≤ λ on the span of ``arms``, for runs that have not finished."""
        if arms is not self.basis_of:
            _, sizes, basis = np.linalg.svd(np.linalg.qr(arms, mode="r"), full_matrices=False)
            self.offered = sizes > TOLERANCE * sizes[:, :1]
            self.basis_of, self.basis = arms, basis * self.offered[..., None]
        if self.offered.sum() == len(arms) * self.d:  # the span is all of ℝ^d
            return True
        # B(V − λI)Bᵀ, with a positive entry in place of each direction that is not on offer.
        excess = self.basis @ (self.gram.matrix - self.threshold * np.eye(self.d)) @ self.basis.mT
        excess += self.threshold * np.eye(self.offered.shape[1]) * ~self.offered[..., None]
        return np.linalg.eigvalsh(excess)[:, 0] <= TOLERANCE * self.threshold
