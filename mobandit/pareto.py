"""The Pareto order, the front and the gaps. Larger is better in every objective."""

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import BoolArray, FloatArray


def dominates(u: ArrayLike, v: ArrayLike) -> bool:
    """Return whether ``u`` is at least ``v`` in every objective, and larger in one.

    >>> dominates([1, 0.5], [1, 0]), dominates([1, 0], [0, 1])
    (True, False)
    """
    u, v = checks.array("u", u, "objectives"), checks.array("v", v, "objectives")
    checks.per_objective("v", len(v), len(u))
    return bool((u >= v).all() and (u > v).any())


def pareto_front(means: ArrayLike) -> BoolArray:
    """Return a mask of the rows of ``means``, (K, M), that no other row dominates.

    Equal rows stay together.

    >>> pareto_front([[1, 0], [0, 1], [0, 1], [0, 0]]).tolist()
    [True, True, True, False]
    """
    return undominated(checks.array("means", means, "arms", "objectives"))


def pareto_gaps(means: ArrayLike) -> FloatArray:
    """Return each arm's Pareto gap, Δ_i = max_j min_m (μ_jm − μ_im), from ``means``, (K, M).

    >>> pareto_gaps([[1, 0], [0, 1], [0.5, -0.25]]).tolist()
    [0.0, 0.0, 0.25]
    """
    means = checks.array("means", means, "arms", "objectives")
    rivals = np.asfortranarray(means[undominated(means)])
    pieces = np.array_split(means, 1 + len(means) * rivals.size // 2**18)  # bounds the memory
    return np.concatenate([gap(piece, rivals) for piece in pieces])


def effective_gaps(means: ArrayLike) -> FloatArray:
    """Return how far the best *mixture* of arms beats each arm in all objectives at once.

    The effective gap is at least the Pareto gap. It is 0 exactly when some linear weighting
    of the objectives makes the arm best.

    >>> effective_gaps([[1, 0], [0, 1], [0.4, 0.4]]).round(6).tolist()
    [0.0, 0.0, 0.1]
    """
    from scipy.optimize import linprog

    means = checks.array("means", means, "arms", "objectives")
    spread = np.ptp(means, axis=0).max() or 1.0  # the solver's tolerances assume sizes near 1
    means = (means - means.max(axis=0)) / spread
    rivals = means[undominated(means)]
    # The unknowns are the mixture π and the margin ε: maximise ε with μ_i + ε ≤ Σ π_j μ_j.
    margin = np.append(np.zeros(len(rivals)), 1)
    shortfall = np.column_stack([-rivals.T, np.ones(means.shape[1])])
    gaps = [-linprog(-margin, shortfall, -mean, [1 - margin], [1]).fun for mean in means]
    return spread * np.where(np.array(gaps) > 1e-12, gaps, 0.0)


def undominated(scores: FloatArray) -> BoolArray:
    """Return the front of ``scores``, (K, M), which the caller has already checked."""
    import moocore

    if scores.shape[1] == 1:
        return scores[:, 0] == scores.max()
    return moocore.is_nondominated(-scores, keep_weakly=True)


def gap(point: FloatArray, rivals: FloatArray) -> FloatArray:
    """Return the Pareto gap of each ``point``, (..., M), against ``rivals``, (..., K, M)."""
    lead = (rivals - point[..., None, :]).min(axis=-1)
    return np.maximum(lead.max(axis=-1), 0.0)
