"""The two conditions behind free exploration: diverse objectives and regular arms."""

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import FloatArray
from mobandit.instances import unit_rows
from mobandit.regression import TOLERANCE


def diversity(objectives: ArrayLike) -> float:
    """Return λ0, the weight that the objectives give to their least covered direction.

    The rows of ``objectives``, (M, d), are first scaled to length 1. The value lies in [0, 1/d].

    >>> diversity([[1, 0], [0, 3]]), diversity([[1, 1], [2, 2]])
    (0.5, 0.0)
    """
    rows = unit_rows(checks.array("objectives", objectives, "objectives", "features"))
    if len(span_basis(rows)) < rows.shape[1]:
        return 0.0
    return float(np.linalg.svd(rows, compute_uv=False)[-1] ** 2 / len(rows))


def regularity(arms: ArrayLike, objectives: ArrayLike) -> float:
    """Return γ* = min_m max_i x_i·θ_m, the best score open to the worst served objective.

    The objectives are first scaled to length 1. If an arm is longer than 1, all arms are divided
    by the greatest length.

    >>> regularity([[1, 0], [0.6, 0.8]], [[1, 0], [0, 1]])
    0.8
    """
    arms, objectives = normalized(arms, objectives)
    return float((arms @ objectives.T).max(axis=0).min())


def normalized(arms: ArrayLike, objectives: ArrayLike) -> tuple[FloatArray, FloatArray]:
    """Return arms within the unit ball and objectives on the unit sphere, as the theory assumes."""
    arms = checks.array("arms", arms, "arms", "features")
    objectives = checks.array("objectives", objectives, "objectives", "features")
    checks.width("objectives", objectives, arms.shape[1], "arms")
    return arms / max(1.0, float(np.linalg.norm(arms, axis=1).max())), unit_rows(objectives)


def span_basis(vectors: FloatArray) -> FloatArray:
    """Return an orthonormal basis of the span of ``vectors``, (n, d), as rows."""
    _, sizes, basis = np.linalg.svd(vectors, full_matrices=False)
    return basis[sizes > TOLERANCE * sizes[0]]
