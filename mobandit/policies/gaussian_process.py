"""A Gaussian process for each objective, which learns how linear, smooth and noisy that is.

After a :class:`Warp` with the power p, the mean of arm x is a constant, plus a linear function,
plus a smooth one, plus a quirk of that arm alone. The covariance of two means is

    s² · (LEVEL + a·z·z'/d + b·Matérn(r) + c·[x = x']),    r² = Σ_j (u_j − u'_j)²/ℓ_j²,

with Matérn's function of order 3/2, and a reward's noise has variance s²·ν. It is an arm's average
that is warped, and not each reward, so the arms keep their order whatever the law of the noise.

Here z holds the standardised features and u their standardised ranks, so units, offsets and skew
do not matter. The numbers a, b, c, ν, p and the lengths ℓ are the most probable ones given the
data, and s² is fitted exactly. ``logs``, (M, 5 + d), holds their logarithms in that order.
Arrays have a leading axis of objectives. Chapter 14 builds all this up.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from mobandit.checks import FloatArray
from mobandit.policies.measurements import Measurements, Scales, designs
from mobandit.policies.warp import MAX_POWER, Warp, Warped

LEVEL = 4.0  # the variance of the constant, which is vague
# Tuned. Before any data, the logarithms of a, b, c, ν and p are Gaussian, with these parameters.
MEANS, SPREADS = np.log([1, 1, 0.02, 0.01, 1.2]), np.array([2.0, 2.0, 2.0, 3.0, 0.5])
LENGTH, LENGTH_SPREAD = 0.8, 0.5  # tuned: each log ℓ_j has this spread about log(0.8·√d)
POWER, LENGTHS = np.s_[:, 4:5], np.s_[:, 5:]  # where these are in ``logs``
FIT_DESIGNS = 200  # the weights and lengths are learnt from at most this many distinct arms
STEPS_KEPT = 200  # one-step updates of a posterior, after which it is quicker to start afresh
UNMEASURED = 1e-12  # the count that stands for none, so that its noise is all but infinite

Points = tuple[FloatArray, FloatArray]  # z and u of some arms


def covariance_parts(logs: FloatArray, left: Points, right: Points) -> tuple[FloatArray, ...]:
    """Return the linear and the smooth part, (M, n, n'), and the latter's slope in −r²/2."""
    a, b = np.exp(logs[:, :2].T)[..., None, None]
    u, v, weights = left[1], right[1], np.exp(-2 * logs[LENGTHS])
    squares = (weights @ u.T**2)[:, :, None] + (weights @ v.T**2)[:, None]
    squares -= (2 * u * weights[:, None]) @ v.T
    r = np.sqrt(3 * np.maximum(squares, 0))
    decay = b * np.exp(-r)
    return a * (left[0] @ right[0].T), (1 + r) * decay, 3 * decay


def prior(data: Measurements, scales: Scales) -> tuple[FloatArray, FloatArray]:
    """Return the means, (M, 5 + d), and the spreads of the logarithms before any data."""
    d = data.arms.shape[1]
    means = np.append(MEANS, np.full(d, math.log(LENGTH * math.sqrt(scales.d))))
    spreads = np.append(SPREADS, np.full(d, LENGTH_SPREAD))
    return np.tile(means, (len(data.scatter), 1)), spreads


def fit(
    data: Measurements, scales: Scales, logs: FloatArray | None, n_steps: int, warped: bool = True
) -> FloatArray:
    """Climb the posterior of the logarithms, from ``logs`` or else from their prior means.

    Each takes a step in the direction of its slope. The step grows while that direction holds,
    and halves when it turns, so there is no rate to tune. Unless ``warped``, p stays at 1.
    """
    centre, spreads = prior(data, scales)
    steps = np.tile(spreads / 4, (len(centre), 1))
    if not warped:
        centre[POWER] = steps[POWER] = 0
    logs = centre if logs is None else logs
    measured = np.flatnonzero(data.counts.any(axis=0))
    if len(measured) > FIT_DESIGNS:
        measured = measured[np.linspace(0, len(measured) - 1, FIT_DESIGNS).astype(int)]
    if len(measured) < 2:
        return logs
    points, counts = scales(data.arms[measured]), data.counts[:, measured]
    repeats = np.maximum(data.counts - 1, 0).sum(axis=1)
    warp, last = Warp(data), np.zeros_like(logs)
    for _ in range(n_steps):
        y = warp(warp.averages[:, measured], np.exp(logs[POWER]))
        slope = evidence_slope(logs, points, y, counts, data.scatter, repeats)
        slope -= (logs - centre) / spreads**2
        heading = np.sign(slope) * (np.abs(slope) > 1e-6)
        steps *= np.select([heading * last > 0, heading * last < 0], [1.2, 0.5], 1)
        last = heading
        logs = np.clip(logs + steps * heading, centre - 4 * spreads, centre + 4 * spreads)
        logs[POWER] = np.minimum(logs[POWER], math.log(MAX_POWER))
    return logs


def evidence_slope(
    logs: FloatArray,
    points: Points,
    y: Warped,
    counts: FloatArray,
    scatter: FloatArray,
    repeats: FloatArray,
) -> FloatArray:
    """Return the slope in ``logs`` of the log likelihood, with s² at its best.

    With A the covariance of the warped averages y over s², and n the number of rewards, it is
    Σ log stretch − ½ (log det A + repeats·log ν + (n − 1)·log(yᵀA⁻¹y + scatter/ν)).
    """
    linear, smooth, smooth_slope = covariance_parts(logs, points, points)
    quirk, noise = np.exp(logs[:, 2:4].T)
    errors = noise[:, None] * y.stretch**2 / np.maximum(counts, UNMEASURED)
    matrix = LEVEL + linear + smooth
    np.einsum("mii->mi", matrix)[:] += quirk[:, None] + errors
    inverse = np.linalg.inv(matrix)
    weights = np.matvec(inverse, y.values)
    misfit = np.vecdot(weights, y.values) + scatter / noise
    precision = ((counts > 0).sum(axis=1) + repeats - 1) / np.where(misfit > 0, misfit, np.inf)
    # The slope in any parameter is half the sum of ``pull`` times the slope of A.
    pull = precision[:, None, None] * weights[:, :, None] * weights[:, None] - inverse
    diagonal, bend, u = np.einsum("mii->mi", pull), pull * smooth_slope, points[1]
    slopes = [
        np.einsum("mij,mij->m", pull, linear),
        np.einsum("mij,mij->m", pull, smooth),
        quirk * diagonal.sum(axis=1),
        np.vecdot(diagonal, errors * (counts > 0)) - repeats + precision * scatter / noise,
        2 * np.vecdot(1 + diagonal * errors, y.log_stretch_slope)
        - 2 * precision * np.vecdot(weights, y.values_slope),
    ]
    lengths = 2 * (bend.sum(axis=2) @ u**2 - ((bend @ u) * u).sum(axis=1))
    slope = np.column_stack([*slopes, lengths * np.exp(-2 * logs[LENGTHS])]) / 2
    return slope * (misfit > 0)[:, None]  # rewards that are all alike say nothing


class Posterior:
    """What the measurements say of the means of some ``arms``, (K, d).

    Attributes:
        mean: of each objective and arm, after the warp, (M, K).
        variance: the same, over s², as it will be once the awaited results are in.
        noise: ν, (M, 1).
    """

    def __init__(self, data: Measurements, scales: Scales, logs: FloatArray, arms: FloatArray):
        self.logs, self.points = logs, scales(arms)
        a, b, self.quirk, self.noise, self.power = np.exp(logs[:, :5].T)[..., None]
        self.warp = Warp(data)
        warped, centre = self.warp(self.warp.averages, self.power), self.warp.centre
        held, self.designs = np.split(designs(np.vstack([data.arms, arms])), [len(data.arms)])
        self.tried, self.n_steps = self.designs < len(held), 0
        known = scales(data.arms)
        across = self._covariance(known, self.points, held[:, None] == self.designs)
        within = self._covariance(known, known, np.eye(len(held)))

        def whitener(counts: FloatArray) -> FloatArray:
            """Return W with WᵀW = A⁻¹."""
            errors = self.noise * warped.stretch**2 / np.maximum(counts, UNMEASURED)
            return np.linalg.inv(np.linalg.cholesky(within + errors[..., None] * np.eye(len(held))))

        # Plainly: mean = kᵀA⁻¹y and variance = k(x, x) − kᵀA⁻¹k, with k a column of ``across``.
        whiten = whitener(data.counts)
        y = np.matvec(whiten, warped.values)
        self.mean = centre + np.vecmat(np.vecmat(y, whiten), across)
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
        self.away_means = centre + np.vecmat(np.vecmat(y, whiten), within[:, :, away])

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
        """Return the standard error of ``mean`` as a forecast of one reward, (M, K), if p = 1.

        As s² is itself estimated, the forecast has Student's law, which is wider with few rewards.
        """
        widening = (self.n_rewards - 1) / np.maximum(self.n_rewards - 3, 0.25)
        spread = (
            self.scale * np.maximum(widening, 0)[:, None] * (np.maximum(self.doubt, 0) + self.noise)
        )
        return np.where(self.scale > 0, np.sqrt(spread), np.inf)

    def observe(self, arm: int, before: FloatArray, after: FloatArray, count: FloatArray) -> None:
        """Take in a reward that moved an arm's averages, (M,), and is its ``count``-th.

        The stand-in for the reward moves the warped average just as far. A fresh posterior differs
        a little, as it weighs the arm's earlier rewards by today's stretch.
        """
        y = self.warp(np.column_stack([before, after]), self.power)
        stand_in = self.warp.centre[:, 0] + count * y.values[:, 1] - (count - 1) * y.values[:, 0]
        gain, spread = self.expect(arm, y.stretch[:, 1:])
        surprise = (stand_in - self.mean[:, arm]) / spread[:, 0]
        self.mean += gain * surprise[:, None]
        self.misfit, self.n_rewards = self.misfit + surprise**2, self.n_rewards + 1

    def expect(self, arm: int, stretch: FloatArray | float = 1.0) -> tuple[FloatArray, FloatArray]:
        """Lower the variances for one more pull, by Gaussian conditioning.

        Return how far a surprise of one spread would move each mean, and that spread, (M, 1).
        """
        point = self.points[0][arm, None], self.points[1][arm, None]
        shared = self._covariance(point, self.points, self.designs == self.designs[arm])[:, 0]
        past = self.explained[:, : self.n_explained]
        shared -= np.vecmat(past[:, :, arm], past)
        spread = np.sqrt(np.maximum(shared[:, arm, None], 0) + self.noise * stretch**2)
        if self.n_explained == self.explained.shape[1]:
            self.explained = np.pad(self.explained, [(0, 0), (0, 32), (0, 0)])
        self.explained[:, self.n_explained] = gain = shared / spread
        self.n_explained, self.n_steps = self.n_explained + 1, self.n_steps + 1
        self.variance, self.tried[arm] = self.variance - gain * gain, True
        return gain, spread

    def _covariance(self, left: Points, right: Points, same: ArrayLike) -> FloatArray:
        linear, smooth, _ = covariance_parts(self.logs, left, right)
        return LEVEL + linear + smooth + self.quirk[..., None] * same
