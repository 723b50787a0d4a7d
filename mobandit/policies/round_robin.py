"""The book's own policies: MORR-Greedy's turns, on ridge estimates, with a little exploration."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import FloatArray, IntArray
from mobandit.policies.base import Learner, Policy, Setting, first_best, pulled
from mobandit.policies.turns import RoundRobin, whole_frequencies
from mobandit.randomness import Draws
from mobandit.regression import Gram, RidgeFit, ridge_fit


@dataclass(frozen=True, kw_only=True)
class RidgeTurns(Policy):
    """What the two policies share: their settings."""

    ridge: float = 1 / 4
    frequencies: ArrayLike | None = None

    def __post_init__(self) -> None:
        checks.number("ridge", self.ridge, positive=True)
        if self.frequencies is not None:
            self._freeze("frequencies", whole_frequencies(self.frequencies))


@dataclass(frozen=True, kw_only=True)
class RoundRobinUCB(RidgeTurns):
    """Take the objectives in turn, and favour arms that the data have neglected.

    This is the policy that the book recommends. It needs no start, no tuning, no units and no
    noise level. After n rewards, it pulls the arm with the largest

    x·θ̂ + optimism · s · w · (n·w²/d)^¼,

    where θ̂ is the ridge estimate for this turn's objective, s² is its penalised squared error
    per reward, and w is the arm's width. Chapter 13 gives the reason for each term.

    Args:
        optimism: the size of the bonus.
        ridge: each feature's penalty, as a share of its variance over the arms on offer. So
            units cancel, and an intercept is not penalised. It fades like 1/(1 + n/(30·d)).
        frequencies: as for :class:`MORRGreedy`.
    """

    optimism: float = 1 / 2
    name = "Round-robin UCB"

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.number("optimism", self.optimism)

    def learner(self, setting: Setting, draws: Draws) -> Learner:
        return OptimisticLearner(self, self.optimism, setting, draws)


@dataclass(frozen=True, kw_only=True)
class RoundRobinTS(RidgeTurns):
    """Take the objectives in turn, and be greedy for a parameter drawn around the estimate.

    The draw is Gaussian, and gives an arm's rating the standard deviation spread · s · w, with s
    and w as in :class:`RoundRobinUCB`.

    Args:
        spread: the size of the draw.
        ridge: as for :class:`RoundRobinUCB`.
        frequencies: as for :class:`MORRGreedy`.
    """

    spread: float = 1.0
    name = "Round-robin TS"

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.number("spread", self.spread)

    def learner(self, setting: Setting, draws: Draws) -> Learner:
        return SamplingLearner(self, self.spread, setting, draws)


class TurnLearner(Learner):
    """Fits a ridge regression for each turn. A subclass says how to explore around it."""

    def __init__(self, policy: RidgeTurns, size: float, setting: Setting, draws: Draws) -> None:
        self.ridge, self.size, self.draws = policy.ridge, size, draws
        self.d, self.n_objectives = setting.n_features, setting.n_objectives
        self.turns = RoundRobin(policy.frequencies, self.n_objectives)
        self.sums = Gram(draws.n_runs, self.d + self.n_objectives)  # of features and rewards
        self.unanswered = Gram(draws.n_runs, self.d + self.n_objectives)
        self.n_rewards = 0
        self.offer: FloatArray | None = None
        self.mean, self.variance = np.ones((2, draws.n_runs, self.d))

    def select(self, arms: FloatArray) -> IntArray:
        self.meet(arms)
        self.targets = self.turns.next()
        # Until the first reward arrives, the pulls already asked for stand in for data, with
        # rewards of 0. Otherwise an agent would ask for one arm again and again.
        sums = self.sums if self.n_rewards else self.unanswered
        fit, n = ridge_fit(sums, self.targets, self.penalty), max(self.n_rewards, 1)
        actions = first_best(self.scores(arms, fit, np.sqrt(fit.loss / n)[:, None], n))
        if not self.n_rewards:
            self.unanswered.update(np.pad(pulled(arms, actions), [(0, 0), (0, self.n_objectives)]))
        return actions

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        if self.offer is None:
            self.meet(arms)
        self.sums.update(np.concatenate([pulled(arms, actions), rewards], axis=1))
        self.n_rewards += 1

    def meet(self, arms: FloatArray) -> None:
        """Note each feature's mean and variance over the arms on offer."""
        if arms is not self.offer:
            self.offer, k = arms, arms.shape[1]
            self.mean = np.vecmat(np.full(k, 1 / k), arms)
            centred = arms - self.mean[:, None]
            self.variance = np.einsum("rkd,rkd->rd", centred, centred) / k

    @property
    def penalty(self) -> FloatArray:
        """Each feature's ridge. The tiny last term keeps an intercept solvable before any data."""
        fading = 1 + self.n_rewards / (30 * self.d)
        return self.ridge / fading * self.variance + 1e-12 * self.mean**2

    @property
    def estimates(self) -> FloatArray:
        fits = [ridge_fit(self.sums, m, self.penalty) for m in range(self.n_objectives)]
        return np.stack([fit.estimate for fit in fits], axis=1)

    @abstractmethod
    def scores(self, arms: FloatArray, fit: RidgeFit, noise: FloatArray, n: int) -> FloatArray:
        """Return a score for each arm, (runs, K), given the estimated ``noise``, (runs, 1)."""


class OptimisticLearner(TurnLearner):
    def scores(self, arms: FloatArray, fit: RidgeFit, noise: FloatArray, n: int) -> FloatArray:
        whitened = arms @ fit.root
        widths = np.sqrt(np.einsum("rkd,rkd->rk", whitened, whitened))
        bonus = self.size * (n / self.d) ** 0.25 * noise * widths * np.sqrt(widths)
        return np.matvec(arms, fit.estimate) + bonus


class SamplingLearner(TurnLearner):
    def scores(self, arms: FloatArray, fit: RidgeFit, noise: FloatArray, n: int) -> FloatArray:
        drawn = self.size * noise * np.matvec(fit.root, self.draws.normal(self.d))
        return np.matvec(arms, fit.estimate + drawn)
