"""The paper's two policies: play greedily, for one objective at a time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import FloatArray, IntArray
from mobandit.policies.base import Learner, Policy, Setting, first_best, pulled
from mobandit.policies.start import PrintedStart, SpanningStart
from mobandit.policies.turns import RandomTurns, RoundRobin, Turns, whole_frequencies
from mobandit.randomness import Draws
from mobandit.regression import LeastSquares


class GreedyLearner(Learner):
    """Algorithm 1 of the paper, and Algorithm D.1 when the turns are random."""

    def __init__(self, policy: "Greedy", turns: Turns, setting: Setting, n_runs: int) -> None:
        self.turns = turns
        self.runs = np.arange(n_runs)
        self.fit = LeastSquares(n_runs, setting.n_features, setting.n_objectives)
        self.start = (
            SpanningStart(self.fit.span, policy.threshold)
            if policy.initial is None
            else PrintedStart(self.fit.span, policy.threshold, policy.initial, setting)
        )

    def select(self, arms: FloatArray) -> IntArray:
        self.targets = self.turns.next()
        estimate = self.fit.estimates[self.runs, self.targets]
        greedy = first_best(np.matvec(arms, estimate))
        return self.start.overrule(greedy, arms, self.targets)

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        x = pulled(arms, actions)
        self.fit.update(x, rewards)  # every pull teaches every objective
        self.start.update(x)

    @property
    def estimates(self) -> FloatArray:
        return self.fit.estimates

    @property
    def start_rounds(self) -> IntArray:
        return self.start.rounds


@dataclass(frozen=True, kw_only=True)
class Greedy(Policy):
    """What the two greedy policies share: the settings of their start."""

    threshold: float | None = None
    initial: ArrayLike | None = None

    def __post_init__(self) -> None:
        if self.threshold is not None:
            checks.number("threshold", self.threshold)
        if self.initial is not None:
            self._freeze("initial", checks.array("initial", self.initial, "objectives", "features"))


@dataclass(frozen=True, kw_only=True)
class MORRGreedy(Greedy):
    """Take the objectives in turn, and pull the arm that least squares rates best for each.

    By default the start pulls arms that span what is offered, and ends as soon as the
    estimates are determined on that span. It always ends.

    Args:
        threshold: λ. The start also goes on until λ_min of the Gram matrix exceeds it.
        initial: β_1, …, β_M as rows, (M, d). This gives the start as the paper prints it: be
            greedy for β_m until λ_min exceeds the threshold in all of ℝ^d. It may never end.
        frequencies: how many turns in a row each objective gets in a cycle, one each by
            default. ``[1, 0]`` serves the first of two objectives alone.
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

    Args:
        threshold: as for :class:`MORRGreedy`.
        initial: as for :class:`MORRGreedy`.
        weights: the chance w_m of each objective, equal by default.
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
