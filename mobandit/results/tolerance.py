"""The tolerance ε, under which a loss counts as none."""

import numpy as np

from mobandit import checks
from mobandit.checks import FloatArray
from mobandit.problems import Problem


def tolerances(epsilon: float | None, problem: Problem) -> FloatArray:
    """Return ε for each objective, (M,): as given, or else in that objective's own scale.

    The default is 0.05 times the power of ten nearest to the best arm's lead over the median of
    the worse ones. So a few dreadful arms cannot widen it. Nor can one splendid arm, because a
    lead counts for at most three standard deviations.
    """
    if epsilon is not None:
        return np.full(problem.n_objectives, checks.number("epsilon", epsilon, positive=True))
    rounds = 1 if problem.fixed else 1 + 1000 // problem.n_arms
    means = np.asarray(problem.offer(np.random.default_rng(0), rounds)[1], dtype=float)
    losses = np.sort((means.max(axis=1, keepdims=True) - means).reshape(-1, means.shape[2]), axis=0)
    n_best = (losses <= 1e-12 * np.abs(means).max(axis=(0, 1))).sum(axis=0)
    middle = (len(losses) + n_best) // 2
    lead = losses[middle.clip(max=len(losses) - 1), np.arange(len(middle))]
    scale = np.where(n_best < len(losses), np.minimum(lead, 3 * losses.std(axis=0)), 1)
    return 0.05 * 10 ** np.log10(scale).round()


def below(epsilon: float | None, problem: Problem) -> FloatArray:
    """Return the limits under which a loss is below ε, even where rounding makes 1 − 0.8 < 0.2."""
    return tolerances(epsilon, problem) * (1 - 1e-9)
