"""What a Gaussian process is fitted to: the rewards of each distinct arm, and scaled features."""

import math

import numpy as np

from mobandit.checks import FloatArray, IntArray

MAX_DESIGNS = 2000  # a fit costs the cube of the distinct arms measured


class Measurements:
    """For each distinct arm: its features, and each objective's count and average of rewards."""

    def __init__(self, n_features: int, n_objectives: int) -> None:
        self.rows: dict[bytes, int] = {}
        self.arms = np.empty((0, n_features))
        self.counts, self.averages, self.awaited = np.zeros((3, n_objectives, 0))
        self.scatter = np.zeros(n_objectives)  # Σ (reward − its arm's average)²

    def row(self, x: FloatArray) -> int:
        """Return where arm ``x`` is kept, making room if it is new."""
        if (key := (x + 0.0).tobytes()) not in self.rows:  # the sum turns −0 into 0
            if len(self.rows) == MAX_DESIGNS:
                raise ValueError(
                    f"the Gaussian process can hold {MAX_DESIGNS} distinct measured arms, and this "
                    "is one more. Use fewer, or RoundRobinUCB, whose cost does not grow."
                )
            self.rows[key], self.arms = len(self.rows), np.vstack([self.arms, x])
            tables = np.array([self.counts, self.averages, self.awaited])
            self.counts, self.averages, self.awaited = np.dstack(
                [tables, np.zeros(tables.shape[:2])]
            )
        return self.rows[key]

    def ask(self, x: FloatArray) -> None:
        """Note that a result of arm ``x`` is on its way."""
        row = self.row(x)
        self.awaited[:, row] += 1

    def add(self, x: FloatArray, rewards: FloatArray) -> None:
        """Take in one result, (M,). An objective that is NaN is still awaited."""
        row, known = self.row(x), ~np.isnan(rewards)
        surprise = np.where(known, rewards - self.averages[:, row], 0)
        self.counts[:, row] += known
        self.awaited[:, row] = np.maximum(self.awaited[:, row] - 1, 0) + ~known
        step = surprise / np.maximum(self.counts[:, row], 1)
        self.averages[:, row] += step
        self.scatter += surprise * (surprise - step)

    def centre(self) -> FloatArray:
        """Return each objective's mean over the arms measured, (M, 1)."""
        measured = self.counts > 0
        top = self.averages.max(axis=1, keepdims=True, where=measured, initial=-np.inf)
        top = np.where(top > -np.inf, top, 0)  # counted from here, equal rewards centre exactly
        total = ((self.averages - top) * measured).sum(axis=1, keepdims=True)
        return top + total / np.maximum(measured.sum(axis=1, keepdims=True), 1)


def designs(arms: FloatArray) -> IntArray:
    """Return, for each row of ``arms``, the first row that equals it."""
    firsts: dict[bytes, int] = {}
    return np.array([firsts.setdefault(x.tobytes(), i) for i, x in enumerate(arms + 0.0)], int)


def middle_ranks(column: FloatArray) -> tuple[FloatArray, IntArray, FloatArray]:
    """Return a column's distinct values, their counts, and their ranks as shares in (0, 1)."""
    values, counts = np.unique(column, return_counts=True)
    return values, counts, (np.cumsum(counts) - counts / 2) / max(1, len(column))


class Scales:
    """Turns features into z and u, as they vary over some ``arms``. Constant ones are dropped."""

    def __init__(self, arms: FloatArray) -> None:
        arms = arms[np.unique(designs(arms))]
        self.mean, self.spread = arms.mean(axis=0), arms.std(axis=0)
        self.varying = np.ptp(arms, axis=0) > 1e-14 * np.abs(self.mean)
        self.spread[~self.varying] = np.inf
        self.d = max(1, int(self.varying.sum()))
        self.ranks = []
        for column, varying in zip(arms.T, self.varying, strict=True):
            values, counts, shares = middle_ranks(column)
            ranks = shares - 0.5
            size = math.sqrt(counts @ ranks**2 / len(column)) if varying else np.inf
            self.ranks.append((values, ranks / size))

    def __call__(self, arms: FloatArray) -> tuple[FloatArray, FloatArray]:
        ranks = [np.interp(x, *table) for x, table in zip(arms.T, self.ranks, strict=True)]
        return (arms - self.mean) / (self.spread * math.sqrt(self.d)), np.transpose(ranks)
