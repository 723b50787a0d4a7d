"""The problems of a batch of runs, seen one round at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from mobandit import checks
from mobandit.checks import FloatArray
from mobandit.problems import Problem
from mobandit.randomness import BLOCK, CONTEXTS, NOISE, stream


@dataclass(frozen=True)
class Batch:
    """Some runs of a job, by position, and the problem of each. All have one shape and law."""

    runs: Sequence[int]
    problems: Sequence[Problem]


def offers(batch: Batch, seed: int) -> Iterator[tuple[FloatArray, FloatArray]]:
    """Yield each round's arms, (runs, K, d), and their true means, (runs, K, M)."""
    return fixed_offers(batch) if batch.problems[0].fixed else drawn_offers(batch, seed)


def fixed_offers(batch: Batch) -> Iterator[tuple[FloatArray, FloatArray]]:
    """Offer the very same arrays each time, so that a policy can tell that nothing has changed."""
    rng = np.random.default_rng(0)  # nothing is drawn from it
    if len(set(map(id, batch.problems))) == 1:  # then the runs share one copy of the arms
        return repeat(batch.problems[0].offer(rng, len(batch.runs)))
    arms, means = zip(*(problem.offer(rng, 1) for problem in batch.problems), strict=True)
    return repeat((checks.read_only(np.concatenate(arms)), np.concatenate(means)))


def drawn_offers(batch: Batch, seed: int) -> Iterator[tuple[FloatArray, FloatArray]]:
    generators = [stream(seed, run, CONTEXTS) for run in batch.runs]
    first, n = batch.problems[0], block_length(batch.problems[0])
    r, k, m = len(generators), first.n_arms, first.n_objectives
    # Scoring is quickest with a long axis last in memory: the arms, or if they are few the runs.
    means = np.empty((n, r, m, k)).mT if k > 10 else np.empty((n, k, m, r)).transpose(0, 3, 1, 2)
    while True:
        arms = np.empty((n, r, k, first.n_features))
        for run, (problem, rng) in enumerate(zip(batch.problems, generators, strict=True)):
            arms[:, run], means[:, run] = problem.checked_offer(rng, n)
        yield from zip(checks.read_only(arms), means, strict=True)


def block_length(problem: Problem) -> int:
    """Return how many rounds of contexts are drawn at once.

    That depends only on K and d, so that a run draws the same contexts however the job is split.
    """
    return int(np.clip(2**14 // (problem.n_arms * problem.n_features), 1, BLOCK))


def lucks(batch: Batch, seed: int) -> Iterator[FloatArray]:
    """Yield each round's luck, (runs, M), from which the law makes the rewards."""
    generators = [stream(seed, run, NOISE) for run in batch.runs]
    laws, shape = [p.law for p in batch.problems], (BLOCK, batch.problems[0].n_objectives)
    while True:
        block = np.array([law.luck(rng, shape) for law, rng in zip(laws, generators, strict=True)])
        yield from block.swapaxes(0, 1).copy()
