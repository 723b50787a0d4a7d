"""The paper's two policies: play greedily, for one objective at a time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import BoolArray, FloatArray, IntArray
from mobandit.policies.base import Learner, Policy, Setting, first_best, pulled, ratings
from mobandit.policies.start import PrintedStart, SpanningStart, Start
from mobandit.policies.turns import RandomTurns, RoundRobin, Turns, whole_frequencies
from mobandit.randomness import Draws
from mobandit.regression import LeastSquares, Span


class GreedyLearner(Learner):
    """Algorithm 5.1, in many runs at once. With random turns it is Algorithm 8.1."""

    def __init__(self, policy: "Greedy", turns: Turns, setting: Setting, n_runs: int) -> None:
        self.turns = turns
        self.fit = LeastSquares(n_runs, setting.n_features, setting.n_objectives)  # V and each θ̂_m
        self.start = policy.new_start(self.fit.span, setting)  # holds the threshold λ

    def select(self, arms: FloatArray) -> IntArray:
        m = self.turns.next()  # the turn belongs to objective m(t)
        self.targets, self.arms = m, arms  # noted for the results
        actions = np.empty(len(arms), dtype=int)  # one for each run

        # 1. Start. While λ_min(V) ≤ λ, cycle through arms that span. These rounds number T0.
        starting = self.start.running(arms)  # some runs may leave it sooner than others
        if np.count_nonzero(starting):
            actions[starting] = self.start.select(arms, m, starting)
            self.start.rounds += starting

        # 2. Greedy turns. Afterwards, pull the arm with the largest x·θ̂_m.
        greedy = ~starting
        if np.count_nonzero(greedy):
            actions[greedy] = first_best(ratings(arms, self.fit.estimate(m)))[greedy]
        return actions

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        # 3. Learning. Use all M rewards to update all M estimates, θ̂_m = V⁻¹ Σ x y_m.
        x = pulled(arms, actions)
        self.fit.update(x, rewards)
        self.start.update(x)  # V has grown, so step 1 may be over

    @property
    def estimates(self) -> FloatArray:
        return self.fit.estimates

    @property
    def start_rounds(self) -> IntArray:
        return self.start.rounds

    @property
    def starting(self) -> BoolArray:
        return self.start.running(self.arms)


@dataclass(frozen=True, kw_only=True)
class Greedy(Policy):
    """What the two greedy policies share: the settings of their start."""

    ties_by_row = True  # so a simulation varies a table's order of rows
    threshold: float | None = None
    initial: ArrayLike | None = None

    def __post_init__(self) -> None:
        if self.threshold is not None:
            checks.number("threshold", self.threshold)
        if self.initial is not None:
            self._freeze("initial", checks.array("initial", self.initial, "objectives", "features"))

    def new_start(self, seen: Span, setting: Setting) -> Start:
        """Return the book's start or, given guesses, the one that the paper prints."""
        if self.initial is None:
            return SpanningStart(seen, self.threshold)
        return PrintedStart(seen, self.threshold, self.initial, setting)


@dataclass(frozen=True, kw_only=True)
class MORRGreedy(Greedy):
    """Take the objectives in turn, and pull the arm that least squares rates best for each.

    This is Algorithm 5.1, in Chapter 5. After the start, on the turn of objective m, it pulls

    argmax_i x_i·θ̂_m,  where θ̂_m = V⁻¹ Σ x y_m and V = Σ x xᵀ, summed over all past pulls.

    By default the start pulls arms that span what is offered, and ends as soon as the
    estimates are determined on that span. It always ends.

    Args:
        threshold: λ. The start also goes on until λ_min of the Gram matrix exceeds it.
        initial: β_1, …, β_M as rows, (M, d). This gives the start as the paper prints it: be
            greedy for β_m until λ_min exceeds the threshold in all of ℝ^d. It may never end.
        frequencies: how many turns in a row each objective gets in a cycle, one each by
            default. ``[1, 0]`` serves the first of two objectives alone.

    >>> import mobandit as mb
    >>> problem = mb.FixedArms([[1, 0], [0, 1], [0.8, -0.6]], [[1, 0], [0, 1]], noise=0)
    >>> mb.simulate(problem, mb.MORRGreedy(frequencies=[3, 1]), 8).actions.tolist()
    [[0, 1, 0, 1, 0, 0, 0, 1]]
    """

    frequencies: ArrayLike | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.frequencies is not None:
            self._freeze("frequencies", whole_frequencies(self.frequencies))

    @property
    def name(self) -> str:
        """MORR-Greedy, or plain Greedy when one objective has all the turns."""
        alone = self.frequencies is not None and np.count_nonzero(self.frequencies) == 1
        return "Greedy" if alone else "MORR-Greedy"

    def learner(self, setting: Setting, draws: Draws) -> Learner:
        turns = RoundRobin(self.frequencies, setting.n_objectives)
        return GreedyLearner(self, turns, setting, draws.n_runs)


@dataclass(frozen=True, kw_only=True)
class MOROGreedy(Greedy):
    """Like :class:`MORRGreedy`, but each round's objective is drawn at random.

    This is Algorithm 8.1, in Chapter 8: draw m with chance w_m, and pull argmax_i x_i·θ̂_m.

    Args:
        threshold: as for :class:`MORRGreedy`.
        initial: as for :class:`MORRGreedy`.
        weights: the chance w_m of each objective, equal by default.

    >>> import mobandit as mb
    >>> problem = mb.FixedArms([[1, 0], [0, 1]], [[1, 0], [0, 1]])
    >>> result = mb.simulate(problem, mb.MOROGreedy(weights=[0.8, 0.2]), 1000)
    >>> (result.pulls / 1000).round(1).tolist()
    [[0.8, 0.2]]
    """

    weights: ArrayLike | None = None
    name = "MORO-Greedy"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.weights is not None:
            self._freeze("weights", checks.distribution("weights", self.weights, "objectives"))

    def learner(self, setting: Setting, draws: Draws) -> Learner:
        turns = RandomTurns(self.weights, setting.n_objectives, draws)
        return GreedyLearner(self, turns, setting, draws.n_runs)
