"""The book's own policies: MORR-Greedy's turns, on ridge estimates, with a little exploration."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import BoolArray, FloatArray, IntArray
from mobandit.policies.base import Learner, Policy, Setting, first_best, pulled, ratings
from mobandit.policies.turns import RoundRobin, whole_frequencies
from mobandit.randomness import Draws
from mobandit.regression import RidgeFit, Scatter, ridge_fit

# Tuned on the paper's instances with seeds below 100, small random problems, the shipped tables
# and the traps. So were the bonus's fourth root and the defaults of ridge and optimism.
FADING = 150  # the penalties are halved after this many rewards for each feature
REACH = 100  # a learnt ridge stays within this factor of the first


@dataclass(frozen=True, kw_only=True)
class RidgeTurns(Policy):
    """What the two policies share: their settings."""

    ties_by_row = True  # so a simulation varies a table's order of rows
    ridge: float = 0.7
    frequencies: ArrayLike | None = None

    def __post_init__(self) -> None:
        checks.number("ridge", self.ridge, positive=True)
        if self.frequencies is not None:
            self._freeze("frequencies", whole_frequencies(self.frequencies))


@dataclass(frozen=True, kw_only=True)
class RoundRobinUCB(RidgeTurns):
    """Take the objectives in turn, and favour arms that the data have neglected.

    This is the book's policy for means that are known to be linear. It needs no start, no
    tuning, no units and no noise level. It is Algorithm 13.1, and Chapter 15 bounds its regret.
    After n rewards, it pulls the arm with the largest

    x·θ̂ + optimism · √(s²w² + b²u²) · (n·w²/d)^¼.

    Here θ̂ is the ridge estimate for this turn's objective, P holds the penalties, and A is the
    Gram matrix plus P. The noise gives a rating an error of about s·w, where s² is the mean
    squared residual and w² = xᵀA⁻¹x. The penalty gives it one of about b·u, where
    u² = xᵀA⁻¹PA⁻¹x, and b² is the ridge times τ², or the mean squared reward if that is less.
    The squared effect of a typical feature, τ², is Σ variance · θ̂_j² over the number of
    coefficients that the data have settled. With no rewards yet, it pulls the widest arm.

    Args:
        optimism: the size of the bonus.
        ridge: each feature's first penalty, as a multiple of its variance over the arms on offer.
            So units cancel, and an intercept is not penalised. Each objective's turns move its
            ridge towards s²/τ², by a factor of at most 100. The penalties fade like
            1/(1 + (n/(150·d))²).
        frequencies: as for :class:`MORRGreedy`.

    >>> import mobandit as mb
    >>> trap = mb.FixedArms([[1, 0], [0, 1], [0.8, -0.6]], [[1, 0]], noise=0.5)
    >>> table = mb.compare(trap, {"greedy": mb.MORRGreedy(), "UCB": mb.RoundRobinUCB()}, 1000, 100)
    >>> [int(result.locked().sum()) for result in table.values()]
    [23, 1]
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

    This is the Thompson sampling of Chapter 13. With the symbols of :class:`RoundRobinUCB`, it
    draws θ from the Gaussian with mean θ̂ and covariance

    spread² · (s²A⁻¹ + √(n/d) · b²A⁻¹PA⁻¹),

    and pulls the arm with the largest x·θ. The factor √(n/d) widens the draw in a direction
    that stays unmeasured, in case the coefficient there is far larger than the others.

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
        self.ridges = np.full((self.n_objectives, draws.n_runs), float(self.ridge))
        self.proposed = self.ridges.copy()  # they take over when a reward comes
        self.sums = Scatter(draws.n_runs, self.d + self.n_objectives)  # of features and rewards
        self.unanswered = Scatter(draws.n_runs, self.d + self.n_objectives)
        self.offer: FloatArray | None = None  # the last arms offered, which ``moments`` describes
        self.rewarded: FloatArray | None = None  # the arms that the last reward came with

    def select(self, arms: FloatArray) -> IntArray:
        if arms is not self.offer:
            self.offer, self.moments = arms, mean_and_variance(arms)
        m = self.targets = self.turns.next()
        mean, variance = self.moments
        # Until the first reward arrives, the pulls already asked for stand in for data, with
        # rewards of 0. Otherwise an agent would ask for one arm again and again.
        sums = self.sums if self.sums.count else self.unanswered
        if not sums.count:
            sums.mean[:, : self.d] = mean  # with no data, centre on the offer
        origin, _ = origin_and_intercept(sums, mean, variance)
        fit = ridge_fit(sums, m, self.penalty(m, variance), origin)
        centred = arms - origin[:, None, : self.d] if origin.any() else arms
        n = max(self.sums.count, 1)
        s = np.sqrt(fit.squared_error / n)
        settled = np.vecdot(fit.settled, variance > 0)  # an intercept does not count
        effect = np.vecdot(variance, fit.estimate**2) / np.maximum(settled, 1e-9)  # τ²
        b = np.sqrt(np.minimum(self.ridges[m] * effect, fit.squared_rewards / n))
        self.proposed[m] = self.learnt_ridge(s**2, effect)
        actions = first_best(self.scores(centred, fit, s[:, None], b[:, None], n))
        if not self.sums.count:
            self.unanswered.update(np.pad(pulled(arms, actions), [(0, 0), (0, self.n_objectives)]))
        return actions

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        self.sums.update(np.concatenate([pulled(arms, actions), rewards], axis=1))
        self.rewarded, self.ridges = arms, self.proposed.copy()

    def penalty(self, m: int, variance: FloatArray) -> FloatArray:
        """Return objective ``m``'s penalty on each feature, (runs, d)."""
        return self.ridges[m][:, None] * variance / fading(self.sums.count, self.d)

    def learnt_ridge(self, noise: FloatArray, effect: FloatArray) -> FloatArray:
        """Return a ridge between the first and s²/τ², and nearer to that the more is known."""
        n, expected = self.sums.count, self.ridge * effect
        factor = np.full_like(noise, REACH)
        np.divide(noise, expected, out=factor, where=noise < REACH * expected)
        return self.ridge * np.maximum(factor, 1 / REACH) ** (n / (n + self.d))

    @property
    def estimates(self) -> FloatArray:
        """Penalised for the offer of the last reward, so that only a reward can move them."""
        if self.rewarded is None:
            return np.zeros((self.draws.n_runs, self.n_objectives, self.d))
        mean, variance = mean_and_variance(self.rewarded)
        origin, intercept = origin_and_intercept(self.sums, mean, variance)
        penalties = [self.penalty(m, variance) for m in range(self.n_objectives)]
        fits = [ridge_fit(self.sums, m, penalty, origin) for m, penalty in enumerate(penalties)]
        centred = np.stack([fit.estimate for fit in fits], axis=1)
        shifts = origin[:, self.d :] - np.matvec(centred, origin[:, : self.d])
        return centred + shifts[:, :, None] / np.where(intercept, mean, np.inf)[:, None]

    @abstractmethod
    def scores(
        self, arms: FloatArray, fit: RidgeFit, s: FloatArray, b: FloatArray, n: int
    ) -> FloatArray:
        """Return a score for each arm, (runs, K). ``s`` and ``b`` are (runs, 1)."""


class OptimisticLearner(TurnLearner):
    def scores(
        self, arms: FloatArray, fit: RidgeFit, s: FloatArray, b: FloatArray, n: int
    ) -> FloatArray:
        w_squared = squared_lengths(arms @ fit.root)
        u_squared = squared_lengths(arms @ fit.bias_root)
        error = np.sqrt(s**2 * w_squared + b**2 * u_squared)
        return ratings(arms, fit.estimate) + self.size * error * (n / self.d * w_squared) ** 0.25


class SamplingLearner(TurnLearner):
    def scores(
        self, arms: FloatArray, fit: RidgeFit, s: FloatArray, b: FloatArray, n: int
    ) -> FloatArray:
        z = self.draws.normal(2, self.d)
        noise = s * np.matvec(fit.root, z[:, 0])
        bias = b * np.matvec(fit.bias_root, z[:, 1]) * (n / self.d) ** 0.25
        return ratings(arms, fit.estimate + self.size * (noise + bias))


def fading(n: int, d: int) -> float:
    """Return what the penalties are divided by after ``n`` rewards."""
    return 1 + (n / (FADING * d)) ** 2


def squared_lengths(rows: FloatArray) -> FloatArray:
    """Return the squared length of each of ``rows``, (runs, K, d)."""
    return np.einsum("rkd,rkd->rk", rows, rows)


def mean_and_variance(arms: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return each feature's mean and variance over the arms on offer, both (runs, d)."""
    k = arms.shape[1]
    steps = arms - arms[:, :1]  # from the first arm, so that a constant feature gives exactly 0
    step = np.vecmat(np.full(k, 1 / k), steps)
    return arms[:, 0] + step, np.einsum("rkd,rkd->rd", steps, steps) / k - step**2


def origin_and_intercept(
    sums: Scatter, mean: FloatArray, variance: FloatArray
) -> tuple[FloatArray, BoolArray]:
    """Return the point to measure (x, y) from, and which feature is the intercept, (runs, d).

    The intercept is the first feature to have had one value, not 0, in all the data and in this
    offer. It absorbs any shift, so the other features and the rewards can be centred, and a date
    such as 20260131 costs no accuracy. With no intercept, the origin must stay at 0.
    """
    d, constant = mean.shape[1], variance == 0
    if not constant.any():
        return np.zeros(sums.mean.shape), constant
    unchanged = (np.einsum("rii->ri", sums.matrix)[:, :d] == 0) & (sums.mean[:, :d] == mean)
    constant &= unchanged & (mean != 0)
    intercept = constant & (constant.cumsum(axis=1) == 1)
    origin = sums.mean * intercept.any(axis=1, keepdims=True)
    origin[:, :d][intercept] = 0
    return origin, intercept
