"""The size of the noise, for the policies that are not told it."""

import numpy as np

from mobandit.checks import BoolArray, FloatArray, IntArray

CAP = 10  # the residuals for each parameter, beyond which an arm's say in the average stops growing


class NoiseEstimate:
    """Estimates each objective's noise σ from the residuals of a fit for each arm.

    A *first* reward is one that the fit could not have predicted, such as an arm's first. The
    variance of those is all that we know at the outset, and it keeps a say:

        σ̂² = (doubt · that variance + Σ w_a s_a²) / (1 + Σ w_a),

    where s_a² is the mean of arm a's squared residuals, and w_a is their number, up to a cap.
    The doubt is 1, until it begins to grow as the logarithm of the residuals' number. Without cap
    and doubt, one quiet arm would drive σ̂ to 0, and shut out a better one that began badly.
    """

    def __init__(self, n_runs: int, n_arms: int, n_objectives: int, n_parameters: int = 1) -> None:
        self.runs, self.cap = np.arange(n_runs), CAP * n_parameters
        self.counts = np.zeros((n_runs, n_arms))  # of residuals
        self.squares = np.zeros((n_runs, n_arms, n_objectives))
        self.n_firsts = np.zeros((n_runs, 1))
        self.mean, self.variance = np.zeros((2, n_runs, n_objectives))  # of the first rewards

    def add(
        self, actions: IntArray | int, rewards: FloatArray, residuals: FloatArray, first: BoolArray
    ) -> None:
        """Note each run's ``rewards``, and ``residuals`` of variance σ², both (runs, M)."""
        self.counts[self.runs, actions] += ~first
        self.squares[self.runs, actions] += (residuals * ~first[:, None]) ** 2
        if first.any():
            self.n_firsts[first] += 1
            share, step = first[:, None] / np.maximum(self.n_firsts, 1), rewards - self.mean
            self.mean += share * step
            self.variance = (1 - share) * (self.variance + share * step**2)

    @property
    def sigma(self) -> FloatArray:
        """σ̂, (runs, M). It is never quite 0, so that among equal arms the least known wins."""
        weights = np.minimum(self.counts, self.cap)
        doubt = np.log(np.maximum(self.counts.mean(axis=1, keepdims=True) / self.cap, np.e))
        total = doubt * self.variance + np.vecmat(
            weights / np.maximum(self.counts, 1), self.squares
        )
        sigma = np.sqrt(total / (1 + weights.sum(axis=1, keepdims=True)))
        return np.maximum(sigma, 1e-9 * np.abs(self.mean) + 1e-100)
