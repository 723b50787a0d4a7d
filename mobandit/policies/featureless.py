"""The two UCB1 policies of Drugan and Nowé (2013). They ignore features and average each arm."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import FloatArray, IntArray
from mobandit.pareto import undominated
from mobandit.policies.base import Learner, Policy, RowLearner, Setting, draw_from_front, first_best
from mobandit.policies.noise import NoiseEstimate
from mobandit.randomness import Draws

FAVOUR = 0.9  # the share of a default weighting that goes to its own objective first
MARGIN = 0.1  # the most by which Chebyshev's reference point lies below the front


@dataclass(frozen=True, kw_only=True)
class ParetoUCB(Policy):
    """Pull every arm once, then draw uniformly from the front of the optimistic averages.

    This is Algorithm 3.1, in Chapter 3. After n pulls, n_i of them of arm i, the arm scores

    its average reward + scale·√(2 log(n·(MK)^¼)/n_i),  on each objective.

    Args:
        scale: 1 is the published value, for rewards in [0, 1]. For noise of size σ, 2σ is the
            matching value. By default it is that, with each objective's σ learnt from the rewards.

    >>> import mobandit as mb
    >>> problem = mb.FixedMeans([[1, 0], [0, 1], [-1, -1]], noise=0)
    >>> int(mb.simulate(problem, mb.ParetoUCB(scale=0.1), 100).pulls[0, 2])
    1
    """

    scale: float | None = None
    name = "Pareto UCB"

    def __post_init__(self) -> None:
        if self.scale is not None:
            checks.number("scale", self.scale)

    def learner(self, setting: Setting, draws: Draws) -> Learner:
        return ParetoLearner(1, self.scale, setting, draws)


@dataclass(frozen=True, kw_only=True)
class ScalarizedUCB(Policy):
    """Draw one of several weightings of the objectives each round, and run UCB1 on it.

    Chapter 2 has both kinds of score. Each weighting keeps its own averages μ̂_i and counts n_i,
    and starts by pulling every arm once. Then, with g_w its score and n = Σ n_i, it pulls

    argmax_i g_w(μ̂_i) + scale·√(2 log n/n_i).

    A reward that no weighting asked for, such as a logged one, teaches them all.

    Args:
        weights: one weighting in each row, (n, M). By default there is one that favours each
            objective, 0.9·e_m + 0.1/M, and one that is even.
        kind: ``"linear"`` scores an arm by w·μ, and ``"chebyshev"`` by min_m w_m(μ_m − z_m). We
            put z below the estimated front's lowest values, by a random margin of up to 0.1.
            The minimum leaves out any objective of weight 0.
        scale: as for :class:`ParetoUCB`, with the noise w·σ. When it is learnt, the margin and the
            default weights count in standard deviations of the arms' first rewards.

    >>> import mobandit as mb
    >>> problem = mb.FixedMeans([[1, 0], [0, 1], [0.4, 0.4]], noise=0)
    >>> policy = mb.ScalarizedUCB(weights=[[0.5, 0.5]], kind="chebyshev", scale=0)
    >>> mb.simulate(problem, policy, 100).pulls.tolist()
    [[1, 1, 98]]
    """

    weights: ArrayLike | None = None
    kind: str = "linear"
    scale: float | None = None
    name = "Scalarised UCB"

    def __post_init__(self) -> None:
        checks.choice("kind", self.kind, ["linear", "chebyshev"])
        if self.scale is not None:
            checks.number("scale", self.scale)
        if self.weights is not None:
            weights = checks.distribution("weights", self.weights, "weightings", "objectives")
            self._freeze("weights", weights)

    def learner(self, setting: Setting, draws: Draws) -> Learner:
        m = setting.n_objectives
        default = np.vstack(
            [FAVOUR * np.eye(m) + (1 - FAVOUR) / m, np.full((int(m > 1), m), 1 / m)]
        )
        weights = default if self.weights is None else np.array(self.weights)
        checks.per_objective("weights", weights.shape[1], m)
        return ScalarizedLearner(self, weights, setting, draws)


class Averages(RowLearner):
    """Counts and mean rewards of each arm, in one or more separate tallies for each run."""

    def __init__(self, n_tallies: int, scale: float | None, setting: Setting, draws: Draws) -> None:
        self.n_tallies, self.n_objectives, self.draws = n_tallies, setting.n_objectives, draws
        self.runs, self.scale = np.arange(draws.n_runs), scale
        self.round = 0

    def allocate(self) -> None:
        self.counts = np.zeros((len(self.runs), self.n_tallies, self.n_arms))
        self.means = np.zeros((*self.counts.shape, self.n_objectives))
        self.awaited = np.zeros_like(self.counts)  # pulls whose rewards have not arrived
        if self.scale is None:
            self.noise = NoiseEstimate(len(self.runs), self.n_arms, self.n_objectives)

    def measure_noise(self, actions: IntArray, rewards: FloatArray) -> None:
        """Compare the rewards, before they are added, with their arms' averages in all tallies."""
        if self.scale is None:
            counts = self.counts[self.runs, :, actions]
            n = counts.sum(axis=1, keepdims=True)
            average = np.vecmat(counts / np.maximum(n, 1), self.means[self.runs, :, actions])
            self.noise.add(
                actions, rewards, (rewards - average) * np.sqrt(n / (n + 1)), n[:, 0] == 0
            )

    def add(self, tallies: IntArray | int, actions: IntArray, rewards: FloatArray) -> None:
        """Take one reward into each run's average."""
        entry = (self.runs, tallies, actions)
        self.counts[entry] += 1
        self.means[entry] += (rewards - self.means[entry]) / self.counts[entry][:, None]

    @property
    def start_rounds(self) -> int:
        return min(self.round, self.n_tallies * self.n_arms)

    @property
    def starting(self) -> bool:
        return self.round < self.n_tallies * self.n_arms


def bonus(counts: FloatArray, factor: float = 1.0) -> FloatArray:
    """Return √(2 log(factor·n)/n_i) from ``counts``, (runs, K)."""
    counts = np.maximum(counts, 1)  # an agent's first rewards may still be on their way
    return np.sqrt(2 * np.log(factor * counts.sum(axis=1, keepdims=True)) / counts)


class ParetoLearner(Averages):
    def select(self, arms: FloatArray) -> IntArray:
        self.require_same_rows(arms)
        self.round += 1
        if self.round <= self.n_arms:
            return np.full_like(self.runs, self.round - 1)
        scale = 2 * self.noise.sigma[:, None] if self.scale is None else self.scale
        raised = bonus(self.counts[:, 0], (self.n_objectives * self.n_arms) ** 0.25)
        return draw_from_front(self.means[:, 0] + scale * raised[..., None], self.draws)

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        self.require_same_rows(arms)
        self.measure_noise(actions, rewards)
        self.add(0, actions, rewards)


class ScalarizedLearner(Averages):
    def __init__(
        self, policy: ScalarizedUCB, weights: FloatArray, setting: Setting, draws: Draws
    ) -> None:
        super().__init__(len(weights), policy.scale, setting, draws)
        self.policy, self.weights = policy, weights
        if policy.kind == "chebyshev":
            m = setting.n_objectives
            self.margins = np.array([rng.uniform(0, MARGIN, m) for rng in draws.generators])

    def select(self, arms: FloatArray) -> IntArray:
        self.require_same_rows(arms)
        if self.starting:
            tallies, actions = np.divmod(np.full_like(self.runs, self.round), self.n_arms)
        else:
            tallies = self.draws.index(np.ones(self.n_tallies))
            actions = first_best(self.scores(tallies))
        self.round += 1
        self.awaited[self.runs, tallies, actions] += 1
        return actions

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        self.require_same_rows(arms)
        self.measure_noise(actions, rewards)
        tallies = self.awaited[self.runs, :, actions].argmax(axis=1)  # who asked for this arm
        entry = (self.runs, tallies, actions)
        if self.awaited[entry].all():
            self.awaited[entry] -= 1
            self.add(tallies, actions, rewards)
        else:  # only an agent can be told of a pull that it did not ask for
            for tally in range(self.n_tallies):
                self.add(tally, actions, rewards)

    def scores(self, tallies: IntArray) -> FloatArray:
        """Return each arm's optimistic score, (runs, K), under each run's chosen weighting."""
        means, weights = self.means[self.runs, tallies], self.weights[tallies]
        raised = bonus(self.counts[self.runs, tallies])
        if self.scale is not None:
            return self.scalarize(means, weights) + self.scale * raised
        sigma = self.noise.sigma
        unit = np.maximum(np.sqrt(self.noise.variance), sigma)
        if self.policy.weights is not None:  # they apply to the rewards as given
            weights = weights * unit
        scale = 2 * np.vecdot(weights, sigma / unit)[:, None]
        standard = (means - self.noise.mean[:, None]) / unit[:, None]
        return self.scalarize(standard, weights) + scale * raised

    def scalarize(self, means: FloatArray, weights: FloatArray) -> FloatArray:
        """Return one value for each arm, (runs, K)."""
        if self.policy.kind == "linear":
            return np.matvec(means, weights)
        lowest = means.min(axis=1, where=undominated(means)[..., None], initial=np.inf)
        leads = weights[:, None] * (means - (lowest - self.margins)[:, None])
        return leads.min(axis=2, where=weights[:, None] > 0, initial=np.inf)
