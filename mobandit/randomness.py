"""Random streams. Each run has its own, so that it depends on no other run."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mobandit.checks import BoolArray, FloatArray, IntArray

CONTEXTS, NOISE, POLICY, ROW_ORDER = range(4)
BLOCK = 256  # rounds drawn at a time


def stream(seed: int, run: int, purpose: int) -> "np.random.Generator":
    """Return the generator that run number ``run`` uses for contexts, noise or its policy."""
    spawned = np.random.SeedSequence(seed, spawn_key=(run, purpose))
    return np.random.Generator(np.random.SFC64(spawned))  # NumPy's fastest bit generator


class Draws:
    """The random numbers of a batch of runs, handed out one round at a time."""

    def __init__(self, seed: int, runs: Sequence[int], purpose: int = POLICY) -> None:
        self.seed, self.runs, self.purpose = seed, runs, purpose
        self.n_runs = len(runs)
        self._unused: dict[tuple[str, tuple[int, ...]], list[FloatArray]] = {}

    @cached_property
    def generators(self) -> "list[np.random.Generator]":
        """One generator for each run."""
        return [stream(self.seed, run, self.purpose) for run in self.runs]

    def uniform(self, *shape: int) -> FloatArray:
        """Return draws from [0, 1), with shape (runs, *shape)."""
        return self._next("random", shape)

    def normal(self, *shape: int) -> FloatArray:
        """Return standard normal draws, with shape (runs, *shape)."""
        return self._next("standard_normal", shape)

    def index(self, weights: FloatArray | BoolArray) -> IntArray:
        """Return each run's draw of an index in proportion to ``weights``, (n,) or (runs, n)."""
        edges: FloatArray = np.cumsum(weights, axis=-1)
        return np.argmax(edges > self.uniform(1) * edges[..., -1:], axis=-1)

    def _next(self, law: str, shape: tuple[int, ...]) -> FloatArray:
        unused = self._unused.setdefault((law, shape), [])
        if not unused:
            block = [getattr(rng, law)((BLOCK, *shape)) for rng in self.generators]
            unused.extend(np.stack(block, axis=1)[::-1])
        return unused.pop()
