"""What one policy did: its actions, regret, fairness and rewards."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mobandit import checks
from mobandit.checks import BoolArray, FloatArray, IntArray
from mobandit.intervals import Interval, interval
from mobandit.policies.base import Policy
from mobandit.problems import FixedArms, Problem
from mobandit.reports import Reportable
from mobandit.rounds import RECORDABLE, Log


class Result(Reportable):
    """The runs of one policy, problem by problem: runs = problems × repeats.

    What ``record=`` asked for is an attribute too, as it stood *after* each round:
    ``min_eigenvalue`` (runs, T), ``gram`` (runs, T, d, d), ``estimates`` (runs, T, M, d),
    ``targets`` (runs, T), ``features`` (runs, T, d) and the noisy ``rewards`` (runs, T, M).
    """

    def __init__(
        self, problems: list[Problem], policy: Policy, logs: list[Log], label: str
    ) -> None:
        self.problems, self.policy, self.label = problems, policy, label
        self.repeats, self.horizon = logs[0]["actions"].shape
        self._logs = logs

    def for_problem(self, index: int) -> "Result":
        """Return the runs on one of the problems."""
        return Result([self.problems[index]], self.policy, [self._logs[index]], self.label)

    @cached_property
    def actions(self) -> IntArray:
        """The row of the arm pulled in each round, (runs, T)."""
        return self._gather("actions")

    @property
    def gaps(self) -> FloatArray:
        """The Pareto gap of each pull among that round's arms, (runs, T)."""
        return self._gather("gaps")

    @cached_property
    def pareto_regret(self) -> FloatArray:
        """The running sum of the gaps, (runs, T)."""
        return np.cumsum(self.gaps, axis=1)

    @property
    def means(self) -> FloatArray:
        """The true means of each pull, (runs, T, M)."""
        return self._gather("means")

    @property
    def losses(self) -> FloatArray:
        """How far each pull fell short of the best arm for each objective, (runs, T, M)."""
        return self._gather("losses")

    @property
    def turn_losses(self) -> FloatArray:
        """The loss on the objective whose turn it was, (runs, T).

        If the policy takes no turns, the objectives are given one each, in order.
        """
        return np.take_along_axis(self.losses, self._gather("turns")[..., None], 2)[..., 0]

    def locked(self, epsilon: float = 0.05) -> BoolArray:
        """Return which objectives lose ε or more in most of their late turns, (runs, M)."""
        half = self.horizon // 2
        turns, poor = self._gather("turns")[:, half:], self.turn_losses[:, half:] >= epsilon
        own = (turns == m for m in range(self.problems[0].n_objectives))
        return np.stack([(mine & poor).sum(1) > mine.sum(1) / 2 for mine in own], axis=1)

    @property
    def pulls(self) -> IntArray:
        """How often each run pulled each arm, (runs, K)."""
        return np.array(
            [np.bincount(run, minlength=self.problems[0].n_arms) for run in self.actions]
        )

    @property
    def mean_rewards(self) -> FloatArray:
        """Each run's true mean reward per round, (runs, M), in a table's own units, if any."""
        pairs = zip(self.problems, self._by_problem("means"), strict=True)
        return self._join("mean_rewards", [p.to_units(means.mean(axis=1)) for p, means in pairs])

    @property
    def start_rounds(self) -> IntArray:
        """T0, the number of rounds after which each run left the start; T if it never did."""
        return self._gather("start_rounds")

    @property
    def stuck(self) -> BoolArray:
        """Which runs never left the start."""
        return self.start_rounds == self.horizon

    def interval(self, values: ArrayLike) -> Interval:
        """Return the mean of ``values``, (runs, ...), with a 95% interval.

        Repeats of one problem share its luck. So with several problems, the problems are the
        independent units; with one, the repeats are.
        """
        values = np.asarray(values)
        n_problems = len(self.problems)
        if values.shape[:1] != (n_problems * self.repeats,):
            raise ValueError(
                f"values has shape {values.shape}. Give one entry for each of the "
                f"{n_problems * self.repeats} runs, along the first axis."
            )
        if n_problems > 1:
            values = values.reshape(n_problems, self.repeats, *values.shape[1:]).mean(axis=1)
        return interval(values)

    def regret(self) -> Interval:
        """Return the mean Pareto regret at the horizon, with its interval."""
        return self.interval(self.pareto_regret[:, -1])

    def shares(self, epsilon: float) -> FloatArray:
        """Return N_m/T, each run's share of rounds with a loss below ε, (runs, M)."""
        return self._join("shares", [near.mean(axis=1) for near in self._near_best(epsilon)])

    def fairness(self, epsilon: float) -> float:
        """Return the fairness index p(ε, T), the share of the least served objective.

        On each problem we average the shares over the runs, and only then take the least. Those
        minima are averaged over the problems.
        """
        return float(self.fairness_interval(epsilon).mean)

    def fairness_interval(self, epsilon: float) -> Interval:
        """Return the fairness index with its interval."""
        shares = [near.mean(axis=1) for near in self._near_best(epsilon)]
        return self.interval(np.concatenate([s[:, s.mean(axis=0).argmin()] for s in shares]))

    def fairness_curve(self, epsilon: float) -> Interval:
        """Return the fairness index at every horizon up to T, with intervals."""
        rounds = np.arange(self.horizon)
        curves = []
        for near in self._near_best(epsilon):
            counts = np.cumsum(near, axis=1)
            curves.append(counts[:, rounds, counts.sum(axis=0).argmin(axis=1)] / (rounds + 1))
        return self.interval(np.concatenate(curves))

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name not in RECORDABLE:
            raise AttributeError(f"a Result has no attribute {name!r}.")
        if name not in self._logs[0]:
            raise AttributeError(f"{name} was not recorded. Simulate with record={name!r}.")
        return self._gather(name)

    def __repr__(self) -> str:
        sizes = f"problems={len(self.problems)}, repeats={self.repeats}, horizon={self.horizon}"
        return f"Result({self.label!r}, {sizes})"

    def _results(self) -> Mapping[str, "Result"]:
        return {self.label: self}

    def _near_best(self, epsilon: float) -> Iterator[BoolArray]:
        # A loss of exactly ε does not count, even where rounding makes 1 − 0.8 less than 0.2.
        limit = checks.number("epsilon", epsilon, positive=True) * (1 - 1e-9)
        return (losses < limit for losses in self._by_problem("losses"))

    def _by_problem(self, name: str) -> Iterator[NDArray[Any]]:
        for problem, log in zip(self.problems, self._logs, strict=True):
            if name in log:
                yield log[name]
            else:
                assert isinstance(problem, FixedArms)
                losses = problem.means.max(axis=0) - problem.means
                by_arm = {"gaps": problem.gaps, "means": problem.means, "losses": losses}
                yield by_arm[name].take(log["actions"], axis=0)

    def _gather(self, name: str) -> NDArray[Any]:
        return self._join(name, list(self._by_problem(name)))

    @staticmethod
    def _join(name: str, parts: list[NDArray[Any]]) -> NDArray[Any]:
        if len({part.shape for part in parts}) > 1:
            raise ValueError(
                f"{name} cannot be one array, as the problems differ in size. "
                "Take one problem at a time, with result.for_problem(index)."
            )
        joined = parts[0].view() if len(parts) == 1 else np.concatenate(parts)
        joined.flags.writeable = False
        return joined
