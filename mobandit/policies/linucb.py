"""LinUCB and LinUCB-d (Wu, Yang and Shen, 2020): one objective, and a parameter for each arm."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mobandit import checks
from mobandit.checks import FloatArray, IntArray
from mobandit.policies.base import Learner, Policy, RowLearner, Setting, first_best, pulled
from mobandit.policies.noise import NoiseEstimate
from mobandit.randomness import Draws
from mobandit.regression import ROUNDING, LeastSquares, Span

MAX_CONTEXTS = 1000  # for one arm of LinUCB-d


@dataclass(frozen=True, kw_only=True)
class PerArmUCB(Policy):
    """What the two policies share: their settings."""

    alpha: float | Literal["schedule"] | None = None
    ridge: float | None = None

    def __post_init__(self) -> None:
        if isinstance(self.alpha, str):
            checks.choice("alpha", self.alpha, ["schedule"])
        elif self.alpha is not None:
            checks.number("alpha", self.alpha)
        if self.ridge is not None:
            checks.number("ridge", self.ridge, positive=True)

    def floats_per_arm(self, n_features: int) -> int:
        return 8 * n_features**2


@dataclass(frozen=True, kw_only=True)
class LinUCB(PerArmUCB):
    """Fit a ridge regression for each arm, and pull the largest rating plus ρ widths.

    This is the policy of Chapter 11. With V_a = ridge·I + Σ x xᵀ and θ̂_a = V_a⁻¹ Σ x y, both
    summed over the pulls of arm a, it pulls

    argmax_a x_a·θ̂_a + ρ √(x_aᵀ V_a⁻¹ x_a).

    The ridge and ρ presume units. With no arguments it does without them, in a variant of our
    own: the ridge is 0, and ρ_t = σ̂ √((2 + d)·log(1 + t·log² t)), for the noise σ̂ seen so far.
    An arm's width is then infinite until its pulls span the features that it is offered with.

    Args:
        alpha: a constant ρ, or ``"schedule"`` for the published one, which suits features,
            parameters and noise of size 1: ρ_t = 1 + √((2 + d)·log(1 + t·log² t)).
        ridge: the penalty, l² in the source. If only ``alpha`` is given it is 1, and if only the
            ridge is given ρ follows the schedule.

    >>> import mobandit as mb
    >>> agent = mb.Agent(mb.LinUCB(ridge=3), n_features=1, n_objectives=1)
    >>> agent.update([[1], [1]], action=0, reward=2)
    >>> [values.round(2).tolist() for values in agent.rate([[1], [1]])]
    [[0.5, 0.0], [0.5, 0.58]]
    """

    def learner(self, setting: Setting, draws: Draws) -> Learner:
        return RidgeLearner(self, setting, draws.n_runs)


@dataclass(frozen=True, kw_only=True)
class LinUCBd(PerArmUCB):
    """Rate each arm by the least-variance mix of its average rewards in past contexts.

    This is Algorithm 11.1, in Chapter 11. For each arm, the weights b minimise Σ b_c²/N_c subject
    to Σ b_c x_c = x. With ȳ_c the arm's average reward in context c, it pulls the largest

    Σ b_c ȳ_c + ρ √(Σ b_c²/N_c).

    The ratings equal those of :class:`LinUCB`, but no parameter is ever estimated. A round costs
    time in proportion to the distinct contexts, of which an arm may have 1,000.
    :meth:`Agent.mix` shows the weights.

    Args:
        alpha: as for :class:`LinUCB`.
        ridge: l², where the d dummy contexts have features l·e_j. With no arguments l is 0, so
            an arm's mix matches x only once its width is finite.

    >>> import mobandit as mb
    >>> agent = mb.Agent(mb.LinUCBd(ridge=1), n_features=1, n_objectives=1)
    >>> agent.update([[1]], action=0, reward=2)
    >>> agent.mix([[1]], action=0).weights.round(2).tolist()
    [0.5, 0.5]
    """

    name = "LinUCB-d"

    def learner(self, setting: Setting, draws: Draws) -> Learner:
        return MixingLearner(self, setting, draws.n_runs)


@dataclass(frozen=True)
class Mix:
    """How LinUCB-d rates one arm. The first d entries belong to the dummy contexts.

    Attributes:
        contexts: the features of each context, (n, d).
        counts: N_c, the arm's pulls in each.
        averages: its average reward in each.
        weights: b, which minimises Σ b_c²/N_c subject to Σ b_c x_c = x.
    """

    contexts: FloatArray
    counts: FloatArray
    averages: FloatArray
    weights: FloatArray


class PerArmLearner(RowLearner):
    """The optimistic rule. A subclass says how the arms are rated.

    A ridge of 0 marks the variant that needs no units. Only that has ``noise``, and uses ``span``.
    """

    span: Span  # of each arm's pulls, with a row for each run and arm

    def __init__(self, policy: PerArmUCB, setting: Setting, n_runs: int) -> None:
        if setting.n_objectives != 1:
            raise ValueError(
                f"{policy.name} plays one objective, but there are {setting.n_objectives}. "
                "For several, use RoundRobinUCB."
            )
        self.policy, self.d, self.runs = policy, setting.n_features, np.arange(n_runs)
        self.round = 0
        self.ridge = policy.ridge or (0.0 if policy.alpha is None else 1.0)

    def allocate(self) -> None:
        if not self.ridge:
            self.noise = NoiseEstimate(len(self.runs), self.n_arms, 1)

    def select(self, arms: FloatArray) -> IntArray:
        ratings, widths = self.rate(arms)
        t = self.round = self.round + 1
        alpha = self.policy.alpha
        if alpha is not None and alpha != "schedule":
            return first_best(ratings + alpha * widths)
        growth = math.sqrt((2 + self.d) * math.log(1 + t * math.log(t) ** 2))
        if self.ridge:
            return first_best(ratings + (1 + growth) * widths)
        unknown = np.isinf(widths)
        scores = ratings + self.noise.sigma * growth * np.where(unknown, 0, widths)
        return first_best(np.where(unknown.any(axis=1, keepdims=True), unknown, scores))

    def rate(self, arms: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return each arm's estimated mean and its width, both (runs, K)."""
        self.require_same_rows(arms)
        ratings, widths = self.predict(arms)
        if not self.ridge and not self.span.full:
            self.span.watch(rows := arms.reshape(-1, 1, self.d))
            widths[self.span.outside(rows)[1].reshape(widths.shape) > 0] = np.inf
        return ratings, widths

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        if self.ridge:
            self.require_same_rows(arms)
            self.learn(arms, actions, rewards)
            return
        rating, width = (pulled(values, actions)[:, None] for values in self.rate(arms))
        self.learn(arms, actions, rewards)
        residuals = (rewards - rating) / np.hypot(1, width)
        self.noise.add(actions, rewards, residuals, first=np.isinf(width[:, 0]))

    def only_pulled(self, values: FloatArray, actions: IntArray) -> FloatArray:
        """Return a row for each run and arm: the run's ``values`` if it was pulled, or else 0."""
        chosen = np.arange(self.n_arms) == actions[:, None]
        return (chosen[..., None] * values[:, None]).reshape(chosen.size, -1)

    @abstractmethod
    def predict(self, arms: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the ratings and widths, trusting that each arm's pulls span its features."""

    @abstractmethod
    def learn(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        """Add each run's pull to its arm's statistics."""


class RidgeLearner(PerArmLearner):
    def allocate(self) -> None:
        super().allocate()
        self.fit = LeastSquares(len(self.runs) * self.n_arms, self.d, 1, self.ridge)
        self.span, self.first_rows = self.fit.span, self.runs * self.n_arms

    def predict(self, arms: FloatArray) -> tuple[FloatArray, FloatArray]:
        ratings, widths = self.fit.predict(arms.reshape(-1, self.d))
        return ratings.reshape(-1, self.n_arms), widths.reshape(-1, self.n_arms)

    def learn(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        if not self.fit.span.full:
            x = self.only_pulled(pulled(arms, actions), actions)
            self.fit.update(x, self.only_pulled(rewards, actions))
        elif len(actions) == 1:  # an agent; without the run axis, each step is quicker
            self.fit.update(arms[0, actions.item()], rewards[0], actions.item())
        else:
            self.fit.update(pulled(arms, actions), rewards, self.first_rows + actions)

    @property
    def estimates(self) -> FloatArray:
        return self.fit.estimates.reshape(-1, self.n_arms, self.d)


class MixingLearner(PerArmLearner):
    """Arrays are (runs, K, contexts, ...). An unused slot has count 0, and so gets weight 0."""

    def allocate(self) -> None:
        super().allocate()
        self.span = Span(len(self.runs) * self.n_arms, self.d)
        dummies = math.sqrt(self.ridge) * np.eye(self.d)
        self.contexts = np.tile(dummies, (len(self.runs), self.n_arms, 1, 1))
        self.counts = np.ones(self.contexts.shape[:3])
        self.averages = np.zeros_like(self.counts)
        self.mixing = self.contexts / (self.ridge or 1)  # the dummies alone have weights x/l

    def predict(self, arms: FloatArray) -> tuple[FloatArray, FloatArray]:
        weights = np.matvec(self.mixing, arms)
        variances = np.vecdot(weights, weights / np.maximum(self.counts, 1))
        return np.vecdot(weights, self.averages), np.sqrt(variances)

    def learn(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        x, arm = pulled(arms, actions), (self.runs, actions)
        entry = (*arm, self.slots(x, actions))
        self.contexts[entry] = x
        self.counts[entry] += 1
        self.averages[entry] += (rewards[:, 0] - self.averages[entry]) / self.counts[entry]
        if self.ridge:
            self.mixing[arm] = least_variance(self.contexts[arm], self.counts[arm])
            return
        if not self.span.full:
            self.span.add(self.only_pulled(x, actions))
        # With no dummies the contexts need not span, so a pseudo-inverse stands in for the QR.
        units = self.span.units[self.runs * self.n_arms + actions, None]
        root = np.sqrt(self.counts[arm])[..., None]
        inverse = np.linalg.pinv(root * self.contexts[arm] / units, rcond=ROUNDING / 100)
        self.mixing[arm] = root * inverse.mT / units

    def slots(self, x: FloatArray, actions: IntArray) -> IntArray:
        """Return where the pulled arms keep context ``x``, making room if it is new."""
        used = np.count_nonzero(pulled(self.counts, actions), axis=1)
        same = np.all(pulled(self.contexts, actions) == x[:, None], axis=2)
        same[:, : self.d] = False  # a real context is never merged with a dummy
        slots = np.where(same.any(axis=1), same.argmax(axis=1), used)
        if slots.max() >= self.d + MAX_CONTEXTS:
            raise ValueError(
                f"LinUCBd has met more than {MAX_CONTEXTS} distinct contexts for one arm. "
                "Use LinUCB, which makes the same choices at a fixed cost."
            )
        if (size := same.shape[1]) == slots.max():
            more = [(0, 0), (0, 0), (0, size // 2 + 1), (0, 0)]
            self.contexts, self.mixing = np.pad(self.contexts, more), np.pad(self.mixing, more)
            self.counts = np.pad(self.counts, more[:3])
            self.averages = np.pad(self.averages, more[:3])
        return slots

    def mix(self, arms: FloatArray, action: int) -> Mix:
        """Return how the first run rates one of ``arms``."""
        self.require_same_rows(arms)
        used = (0, action, self.counts[0, action] > 0)
        weights = self.mixing[used] @ arms[0, action]
        return Mix(self.contexts[used], self.counts[used], self.averages[used], weights)


def least_variance(contexts: FloatArray, counts: FloatArray) -> FloatArray:
    """Return the matrices that take a query x to its least-variance weights b.

    With b = √N·u, the problem is to find the shortest u with (√N·contexts)ᵀ u = x. A QR
    factorisation of √N·contexts gives it as u = Q R⁻ᵀ x.
    """
    root = np.sqrt(counts)[..., None]
    q, r = np.linalg.qr(root * contexts)
    return root * (q @ np.linalg.inv(r).mT)
