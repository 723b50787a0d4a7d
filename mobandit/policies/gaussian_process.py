"""A Gaussian process for each objective, which learns how linear, smooth and noisy that is.

The mean of arm x is a constant, plus a linear function, plus a smooth one, plus a quirk of that
arm alone. The covariance of two means is

    s² · (LEVEL + a·z·z'/d + b·Matérn(r) + c·[x = x']),    r² = Σ_j (u_j − u'_j)²/ℓ_j²,

and a reward's noise has variance s²·ν. Here z holds the standardised features and u their
standardised ranks, so units, offsets and skew do not matter. The weights a, b, c, ν and the
lengths ℓ are the most probable ones given the data, and s² is fitted exactly.
Arrays have a leading axis of objectives. Chapter 14 builds all this up.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from mobandit.checks import FloatArray, IntArray

LEVEL = 4.0  # the variance of the constant, which is vague
# Tuned. Before any data, log a, log b, log c and log ν are Gaussian with these means and spreads.
WEIGHTS, WEIGHT_SPREADS = np.log([1, 1, 0.02, 0.01]), np.array([2.0, 2.0, 2.0, 3.0])
LENGTH, LENGTH_SPREAD = 0.55, 0.5  # tuned: each log ℓ_j has this spread about log(0.55·√d)
MAX_DESIGNS = 2000  # a fit costs the cube of the distinct arms measured
FIT_DESIGNS = 200  # the weights and lengths are learnt from at most this many of them
STEPS_KEPT = 200  # one-step updates of a posterior, after which it is quicker to start afresh
UNMEASURED = 1e-12  # the count that stands for none, so that its noise is all but infinite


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


Points = tuple[FloatArray, FloatArray]  # z and u of some arms


def covariance_parts(logs: FloatArray, left: Points, right: Points) -> tuple[FloatArray, ...]:
    """Return the linear and the smooth part, (M, n, n'), and the latter's slope in −r²/2.

    ``logs``, (M, 4 + d), holds the logarithms of a, b, c, ν and the lengths.
    """
    a, b = np.exp(logs[:, :2].T)[..., None, None]
    inverse_lengths = np.exp(-logs[:, None, 4:])
    u, v = left[1] * inverse_lengths, right[1] * inverse_lengths
    squares = np.vecdot(u, u)[:, :, None] + np.vecdot(v, v)[:, None] - 2 * u @ v.mT
    r = np.sqrt(5 * np.maximum(squares, 0))
    decay = b * np.exp(-r)
    rise = (1 + r) * decay
    return a * (left[0] @ right[0].T), rise + r * r / 3 * decay, 5 / 3 * rise


def prior(data: Measurements, scales: Scales) -> tuple[FloatArray, FloatArray]:
    """Return the means, (M, 4 + d), and the spreads of the logarithms before any data."""
    d = data.arms.shape[1]
    means = np.append(WEIGHTS, np.full(d, math.log(LENGTH * math.sqrt(scales.d))))
    spreads = np.append(WEIGHT_SPREADS, np.full(d, LENGTH_SPREAD))
    return np.tile(means, (len(data.scatter), 1)), spreads


def fit(data: Measurements, scales: Scales, logs: FloatArray | None, n_steps: int) -> FloatArray:
    """Climb the posterior of the logarithms, from ``logs`` or else from their prior means.

    Each takes a step in the direction of its slope. The step grows while that direction holds,
    and halves when it turns, so there is no rate to tune.
    """
    centre, spreads = prior(data, scales)
    logs = centre if logs is None else logs
    measured = np.flatnonzero(data.counts.any(axis=0))
    if len(measured) > FIT_DESIGNS:
        measured = measured[np.linspace(0, len(measured) - 1, FIT_DESIGNS).astype(int)]
    if len(measured) < 2:
        return logs
    points, counts = scales(data.arms[measured]), data.counts[:, measured]
    y = (data.averages - data.centre())[:, measured] * (counts > 0)
    repeats = np.maximum(data.counts - 1, 0).sum(axis=1)
    steps, last = np.tile(spreads / 4, (len(logs), 1)), np.zeros_like(logs)
    for _ in range(n_steps):
        slope = evidence_slope(logs, points, y, counts, data.scatter, repeats)
        slope -= (logs - centre) / spreads**2
        heading = np.sign(slope) * (np.abs(slope) > 1e-6)
        steps *= np.select([heading * last > 0, heading * last < 0], [1.2, 0.5], 1)
        last = heading
        logs = np.clip(logs + steps * heading, centre - 4 * spreads, centre + 4 * spreads)
    return logs


def evidence_slope(
    logs: FloatArray,
    points: Points,
    y: FloatArray,
    counts: FloatArray,
    scatter: FloatArray,
    repeats: FloatArray,
) -> FloatArray:
    """Return the slope in ``logs`` of the log likelihood, with s² at its best.

    With A the covariance of the averages over s², and n the number of rewards, that likelihood is
    −½ (log det A + repeats·log ν + (n − 1)·log(yᵀA⁻¹y + scatter/ν)).
    """
    linear, smooth, smooth_slope = covariance_parts(logs, points, points)
    quirk, noise = np.exp(logs[:, 2:4].T)
    errors = noise[:, None] / np.maximum(counts, UNMEASURED)
    matrix = LEVEL + linear + smooth
    np.einsum("mii->mi", matrix)[:] += quirk[:, None] + errors
    inverse = np.linalg.inv(matrix)
    weights = np.matvec(inverse, y)
    misfit = np.vecdot(weights, y) + scatter / noise
    precision = ((counts > 0).sum(axis=1) + repeats - 1) / np.where(misfit > 0, misfit, np.inf)
    # The slope in any parameter is half the sum of ``pull`` times the slope of A.
    pull = precision[:, None, None] * weights[:, :, None] * weights[:, None] - inverse
    diagonal, bend, u = np.einsum("mii->mi", pull), pull * smooth_slope, points[1]
    slopes = [
        np.einsum("mij,mij->m", pull, linear),
        np.einsum("mij,mij->m", pull, smooth),
        quirk * diagonal.sum(axis=1),
        np.vecdot(diagonal, errors * (counts > 0)) - repeats + precision * scatter / noise,
    ]
    lengths = 2 * (bend.sum(axis=2) @ u**2 - ((bend @ u) * u).sum(axis=1))
    slope = np.column_stack([*slopes, lengths * np.exp(-2 * logs[:, 4:])]) / 2
    return slope * (misfit > 0)[:, None]  # rewards that are all alike say nothing


class Posterior:
    """What the measurements say of the means of some ``arms``, (K, d).

    Attributes:
        mean: of each objective and arm, (M, K).
        variance: the same, over s², as it will be once the awaited results are in.
        noise: ν, (M, 1).
    """

    def __init__(self, data: Measurements, scales: Scales, logs: FloatArray, arms: FloatArray):
        self.logs, self.points = logs, scales(arms)
        a, b, self.quirk, self.noise = np.exp(logs[:, :4].T)[..., None]
        held, self.designs = np.split(designs(np.vstack([data.arms, arms])), [len(data.arms)])
        self.tried, self.n_steps = self.designs < len(held), 0
        known = scales(data.arms)
        across = self._covariance(known, self.points, held[:, None] == self.designs)
        within = self._covariance(known, known, np.eye(len(held)))

        def whitener(counts: FloatArray) -> FloatArray:
            """Return W with WᵀW = A⁻¹."""
            errors = self.noise / np.maximum(counts, UNMEASURED)
            return np.linalg.inv(np.linalg.cholesky(within + errors[..., None] * np.eye(len(held))))

        # Plainly: mean = kᵀA⁻¹y and variance = k(x, x) − kᵀA⁻¹k, with k a column of ``across``.
        whiten = whitener(data.counts)
        y = np.matvec(whiten, (data.averages - data.centre()) * (data.counts > 0))
        self.mean = data.centre() + np.vecmat(np.vecmat(y, whiten), across)
        self.misfit = np.vecdot(y, y) + data.scatter / self.noise[:, 0]
        self.n_rewards = data.counts.sum(axis=1)
        own = LEVEL + a * np.vecdot(self.points[0], self.points[0]) + b + self.quirk
        self.explained = whiten @ across  # its columns' products are what the data have explained
        self.doubt = self.variance = own - np.einsum("mik,mik->mk", self.explained, self.explained)
        if data.awaited.any():
            self.explained = whitener(data.counts + data.awaited) @ across
            self.variance = own - np.einsum("mik,mik->mk", self.explained, self.explained)
        self.n_explained = len(held)
        away = ~np.isin(held, self.designs)  # tried, but not among these arms
        self.away_means = data.centre() + np.vecmat(np.vecmat(y, whiten), within[:, :, away])

    @property
    def scale(self) -> FloatArray:
        """s², (M, 1). It is 0 until an objective has had two different rewards."""
        return (self.misfit / np.maximum(self.n_rewards - 1, 1))[:, None]

    @property
    def tried_means(self) -> FloatArray:
        """The means of the arms that have been measured or asked for, (M, k)."""
        return np.hstack([self.mean[:, self.tried], self.away_means])

    @property
    def full(self) -> bool:
        return self.n_steps >= STEPS_KEPT

    def errors(self) -> FloatArray:
        """Return the standard error of ``mean`` as a forecast of one reward, (M, K).

        As s² is itself estimated, the forecast has Student's law, which is wider with few rewards.
        """
        widening = (self.n_rewards - 1) / np.maximum(self.n_rewards - 3, 0.25)
        spread = (
            self.scale * np.maximum(widening, 0)[:, None] * (np.maximum(self.doubt, 0) + self.noise)
        )
        return np.where(self.scale > 0, np.sqrt(spread), np.inf)

    def observe(self, arm: int, rewards: FloatArray | None = None) -> None:
        """Take in one more pull, by Gaussian conditioning. With no rewards, only variances fall."""
        point = self.points[0][arm, None], self.points[1][arm, None]
        shared = self._covariance(point, self.points, self.designs == self.designs[arm])[:, 0]
        past = self.explained[:, : self.n_explained]
        shared -= np.vecmat(past[:, :, arm], past)
        spread = np.sqrt(np.maximum(shared[:, arm, None], 0) + self.noise)
        if self.n_explained == self.explained.shape[1]:
            self.explained = np.pad(self.explained, [(0, 0), (0, 32), (0, 0)])
        self.explained[:, self.n_explained] = gain = shared / spread
        self.n_explained, self.n_steps = self.n_explained + 1, self.n_steps + 1
        self.variance, self.tried[arm] = self.variance - gain * gain, True
        if rewards is not None:
            surprise = (rewards - self.mean[:, arm]) / spread[:, 0]
            self.mean += gain * surprise[:, None]
            self.misfit, self.n_rewards = self.misfit + surprise**2, self.n_rewards + 1

    def _covariance(self, left: Points, right: Points, same: ArrayLike) -> FloatArray:
        linear, smooth, _ = covariance_parts(self.logs, left, right)
        return LEVEL + linear + smooth + self.quirk[..., None] * same
