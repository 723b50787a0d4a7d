"""The book's own policies: MORR-Greedy's turns, on ridge estimates, with a little exploration."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import FloatArray, IntArray
from mobandit.policies.base import Learner, Policy, Setting, first_best, pulled, ratings
from mobandit.policies.turns import RoundRobin, whole_frequencies
from mobandit.randomness import Draws
from mobandit.regression import Gram, RidgeFit, ridge_fit

# Tuned, on the shipped tables and two traps. The defaults of ridge and optimism were too.
FADING = 30  # the ridge is halved after this many rewards for each feature
NEGLECT = 1 / 4  # the power of n·w²/d, by which the bonus of a neglected arm grows


@dataclass(frozen=True, kw_only=True)
class RidgeTurns(Policy):
    """What the two policies share: their settings."""

    ties_by_row = True  # so a simulation varies a table's order of rows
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
    noise level. It is Algorithm 13.1, in Chapter 13. After n rewards, it pulls
    the arm with the largest

    x·θ̂ + optimism · s · w · (n·w²/d)^¼,

    where θ̂ is the ridge estimate for this turn's objective, s² is its penalised squared error
    per reward, and w = √(xᵀA⁻¹x) is the arm's width, with A the Gram matrix plus the penalties.
    With no rewards yet, it pulls the widest arm.

    Args:
        optimism: the size of the bonus.
        ridge: each feature's penalty, as a share of its variance over the arms on offer. So
            units cancel, and an intercept is not penalised. It fades like 1/(1 + n/(30·d)).
        frequencies: as for :class:`MORRGreedy`.

    >>> import mobandit as mb
    >>> trap = mb.FixedArms([[1, 0], [0, 1], [0.8, -0.6]], [[1, 0]], noise=0.5)
    >>> table = mb.compare(trap, {"greedy": mb.MORRGreedy(), "UCB": mb.RoundRobinUCB()}, 1000, 100)
    >>> [int(result.locked().sum()) for result in table.values()]
    [23, 2]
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

    This is the Thompson sampling of Chapter 13. With θ̂, s and A as in :class:`RoundRobinUCB`,
    it pulls

    argmax_i x_i·θ,  where θ is drawn from N(θ̂, spread²·s²·A⁻¹).

    Args:
        spread: the size of the draw.
        ridge: as for :class:`RoundRobinUCB`.
        frequencies: as for :class:`MORRGreedy`.

    >>> import mobandit as mb
    >>> problem = mb.FixedArms([[1, 0], [0, 1], [0.8, -0.6]], [[1, 0], [0, 1]])
    >>> mb.simulate(problem, mb.RoundRobinTS(), 100).actions[0, -4:].tolist()
    [0, 1, 0, 1]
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
        self.offer: FloatArray | None = None  # the last arms offered, which ``moments`` describes
        self.rewarded: FloatArray | None = None  # the arms that the last reward came with

    def select(self, arms: FloatArray) -> IntArray:
        if arms is not self.offer:
            self.offer, self.moments = arms, mean_and_variance(arms)
        m = self.targets = self.turns.next()
        # Until the first reward arrives, the pulls already asked for stand in for data, with
        # rewards of 0. Otherwise an agent would ask for one arm again and again.
        sums = self.sums if self.n_rewards else self.unanswered
        fit, n = ridge_fit(sums, m, self.penalty(*self.moments)), max(self.n_rewards, 1)
        actions = first_best(self.scores(arms, fit, np.sqrt(fit.loss / n)[:, None], n))
        if not self.n_rewards:
            self.unanswered.update(np.pad(pulled(arms, actions), [(0, 0), (0, self.n_objectives)]))
        return actions

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        self.sums.update(np.concatenate([pulled(arms, actions), rewards], axis=1))
        self.n_rewards, self.rewarded = self.n_rewards + 1, arms

    def penalty(self, mean: FloatArray, variance: FloatArray) -> FloatArray:
        """Return each feature's ridge. The last term keeps an intercept solvable with no data."""
        return self.ridge / (1 + self.n_rewards / (FADING * self.d)) * variance + 1e-12 * mean**2

    @property
    def estimates(self) -> FloatArray:
        """Penalised for the offer of the last reward, so that only a reward can move them."""
        if self.rewarded is None:
            return np.zeros((self.draws.n_runs, self.n_objectives, self.d))
        penalty = self.penalty(*mean_and_variance(self.rewarded))
        fits = [ridge_fit(self.sums, m, penalty) for m in range(self.n_objectives)]
        return np.stack([fit.estimate for fit in fits], axis=1)

    @abstractmethod
    def scores(self, arms: FloatArray, fit: RidgeFit, s: FloatArray, n: int) -> FloatArray:
        """Return a score for each arm, (runs, K), given the estimated noise ``s``, (runs, 1)."""


class OptimisticLearner(TurnLearner):
    def scores(self, arms: FloatArray, fit: RidgeFit, s: FloatArray, n: int) -> FloatArray:
        whitened = arms @ fit.root
        w_squared = np.einsum("rkd,rkd->rk", whitened, whitened)  # xᵀA⁻¹x
        bonus = self.size * s * np.sqrt(w_squared) * (n * w_squared / self.d) ** NEGLECT
        return ratings(arms, fit.estimate) + bonus


class SamplingLearner(TurnLearner):
    def scores(self, arms: FloatArray, fit: RidgeFit, s: FloatArray, n: int) -> FloatArray:
        drawn = fit.estimate + self.size * s * np.matvec(fit.root, self.draws.normal(self.d))
        return ratings(arms, drawn)


def mean_and_variance(arms: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return each feature's mean and variance over the arms on offer, both (runs, d)."""
    k = arms.shape[1]
    mean = np.vecmat(np.full(k, 1 / k), arms)
    centred = arms - mean[:, None]
    return mean, np.einsum("rkd,rkd->rd", centred, centred) / k
