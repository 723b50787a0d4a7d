"""The one loop: policies play a batch of runs that all have the same shape."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mobandit.checks import FloatArray
from mobandit.pareto import gap
from mobandit.policies.base import Policy, Setting, pulled
from mobandit.problems import FixedArms, Problem
from mobandit.randomness import BLOCK, CONTEXTS, NOISE, Draws
from mobandit.regression import Gram

Log = dict[str, NDArray[Any]]  # what happened, by name; the first axis of each array is the run
RECORDABLE = ("min_eigenvalue", "gram", "estimates", "targets", "features", "rewards")


@dataclass(frozen=True)
class Batch:
    """Some runs of a simulation, by position, with the problem that each one plays."""

    runs: Sequence[int]
    problems: Sequence[Problem]


def layout(problem: Problem, record: Sequence[str]) -> dict[str, tuple[tuple[int, ...], type]]:
    """Return the shape and type of everything that is logged in each round."""
    d, m = problem.n_features, problem.n_objectives
    shapes = {"gram": (d, d), "estimates": (m, d), "features": (d,), "rewards": (m,)}
    shapes |= {"means": (m,), "losses": (m,)}
    whole = {"actions": np.int32, "targets": np.int32, "turns": np.int16}
    # With fixed arms the scores follow from the actions, and are looked up when wanted.
    scores = [] if isinstance(problem, FixedArms) else ["gaps", "means", "losses"]
    return {
        name: (shapes.get(name, ()), whole.get(name, np.float64))
        for name in ["actions", "turns", *scores, *record]
    }


def block_length(problem: Problem) -> int:
    """Return how many rounds of contexts are drawn at once. Only the shape may decide that."""
    return int(np.clip(2**14 // (problem.n_arms * problem.n_features), 1, BLOCK))


def offers(batch: Batch, seed: int) -> Iterator[tuple[FloatArray, FloatArray]]:
    """Yield each round's arms, (runs, K, d), and true means, (runs, K, M)."""
    fixed = [problem for problem in batch.problems if isinstance(problem, FixedArms)]
    if fixed:
        arms, means = np.array([p.arms for p in fixed]), np.array([p.means for p in fixed])
        arms.flags.writeable = False
        while True:
            yield arms, means
    generators = Draws(seed, batch.runs, CONTEXTS).generators
    first, n = batch.problems[0], block_length(batch.problems[0])
    means = np.empty((n, len(generators), first.n_objectives, first.n_arms)).mT
    while True:
        arms = np.empty((n, len(generators), first.n_arms, first.n_features))
        for run, (problem, rng) in enumerate(zip(batch.problems, generators, strict=True)):
            arms[:, run], means[:, run] = problem.offer(rng, n)
        arms.flags.writeable = False
        yield from zip(arms, means, strict=True)


class Player:
    """One policy's learner, with the log of what it does."""

    def __init__(
        self, policy: Policy, batch: Batch, horizon: int, seed: int, record: Sequence[str]
    ) -> None:
        first, n_runs = batch.problems[0], len(batch.runs)
        setting = Setting(first.n_features, first.n_objectives)
        self.name, self.record = policy.name, record
        self.learner = policy.learner(setting, Draws(seed, batch.runs))
        self.gram = Gram(n_runs, first.n_features)
        self.log: Log = {
            name: np.empty((n_runs, horizon, *shape), dtype)
            for name, (shape, dtype) in layout(first, record).items()
        }

    def play(self, t: int, arms: FloatArray, means: FloatArray, noise: FloatArray) -> None:
        """Play round ``t``, counted from 0."""
        actions = self.learner.select(arms)
        earned = pulled(means, actions)
        rewards = earned + noise
        self.learner.update(arms, actions, rewards)

        self.log["actions"][:, t] = actions
        self.log["turns"][:, t] = getattr(self.learner, "targets", t % means.shape[2])
        if "gaps" in self.log:
            self.log["gaps"][:, t] = gap(earned, means)
            self.log["means"][:, t] = earned
            self.log["losses"][:, t] = means.max(axis=1) - earned
        if self.record:
            self.take_readings(t, pulled(arms, actions), rewards)

    def take_readings(self, t: int, x: FloatArray, rewards: FloatArray) -> None:
        """Log what the caller asked to record, as it stands after round ``t``."""
        self.gram.update(x)
        readings = {"features": x, "rewards": rewards, "gram": self.gram.matrix}
        if "min_eigenvalue" in self.record:
            readings["min_eigenvalue"] = self.gram.min_eigenvalue()
        for name in self.record:
            reading = readings[name] if name in readings else getattr(self.learner, name, None)
            if reading is None:
                raise ValueError(f"record asks for {name!r}, but {self.name} keeps no {name}.")
            if np.ndim(reading) and np.shape(reading) != self.log[name][:, t].shape:
                raise ValueError(
                    f"record needs {name} of shape {self.log[name].shape[2:]}, but those of "
                    f"{self.name} have shape {np.shape(reading)[1:]}."
                )
            self.log[name][:, t] = reading


def play(
    batch: Batch,
    policies: Sequence[Policy],
    horizon: int,
    seed: int,
    record: Sequence[str],
    progress: Callable[[int], object] = int,
) -> list[Log]:
    """Play every policy on the same contexts and noise, and return one log for each."""
    players = [Player(policy, batch, horizon, seed, record) for policy in policies]
    noise_sizes = np.array([problem.noise for problem in batch.problems])
    draws = Draws(seed, batch.runs, NOISE)
    for t, (arms, means) in zip(range(horizon), offers(batch, seed), strict=False):
        noise = noise_sizes * draws.normal(noise_sizes.shape[1])
        for player in players:
            player.play(t, arms, means, noise)
        progress(len(batch.runs))
    for player in players:
        player.log["start_rounds"] = np.zeros(len(batch.runs), int) + player.learner.start_rounds
    return [player.log for player in players]
