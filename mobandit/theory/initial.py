"""Exploration-facilitating initial parameters (Definition 5 of the paper)."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import FloatArray, IntArray
from mobandit.instances import unit_rows
from mobandit.theory.conditions import span_basis

EXACT_LIMIT = 100_000  # the most sets of arms that are all tried


@dataclass(frozen=True)
class InitialParameters:
    """What :func:`facilitating_parameters` found.

    Attributes:
        parameters: β_1, …, β_M as rows, (M, d), ready for ``MORRGreedy(initial=...)``.
        actions: the row of the arm z_m that is greedy for each β_m.
        min_eigenvalue: λ_min(Σ z_m z_mᵀ). If it is 0, the printed start will never end.
        exact: whether every choice was tried. If not, a better one may exist.
    """

    parameters: FloatArray
    actions: IntArray
    min_eigenvalue: float
    exact: bool


def facilitating_parameters(arms: ArrayLike, n_objectives: int) -> InitialParameters:
    """Return β_1, …, β_M whose greedy arms z_m make λ_min(Σ z_m z_mᵀ) as large as possible.

    Only a corner of the arms' convex hull can be the one greedy arm for some β. The search is
    exact if the corners make at most 100,000 sets of M. Beyond that it is a heuristic: from
    several first arms, add the most useful arm M times, then swap single arms while that helps.

    >>> best = facilitating_parameters([[-1, 0], [0, -1], [0.5, 0.5]], n_objectives=2)
    >>> best.actions.tolist(), best.min_eigenvalue, best.exact
    ([0, 1], 1.0, True)
    """
    arms = checks.array("arms", arms, "arms", "features")
    n_objectives = checks.count("n_objectives", n_objectives)
    directions = corner_directions(arms)
    corners = np.array(list(directions))
    rank = len(span_basis(arms))
    exact = math.comb(len(corners) + n_objectives - 1, n_objectives) <= EXACT_LIMIT
    if exact:
        sets = np.array(list(itertools.combinations_with_replacement(corners, n_objectives)))
    else:
        longest = corners[np.argsort(-np.linalg.norm(arms[corners], axis=1), kind="stable")[:8]]
        sets = np.array([improve(arms, rank, corners, first, n_objectives) for first in longest])
    actions = np.sort(sets[spread(arms, rank, sets).argmax()])
    spanning = len(span_basis(arms[actions])) == arms.shape[1]
    value = float(spread(arms, rank, actions[None])[0]) if spanning else 0.0
    return InitialParameters(np.array([directions[i] for i in actions]), actions, value, exact)


def spread(arms: FloatArray, rank: int, sets: IntArray) -> FloatArray:
    """Return, for each set of rows, the least eigenvalue of Σ z zᵀ that is not bound to be 0."""
    pieces = np.array_split(sets, 1 + sets.size * arms.shape[1] // 2**20)  # bounds the memory
    sizes = np.concatenate([np.linalg.svd(arms[piece], compute_uv=False) for piece in pieces])
    return sizes[:, min(rank, sets.shape[1]) - 1] ** 2


def improve(arms: FloatArray, rank: int, corners: IntArray, first: int, size: int) -> IntArray:
    """Grow a set of ``size`` corners from ``first``, then swap until no single swap helps."""

    def best_with(others: IntArray) -> tuple[IntArray, float]:
        sets = np.column_stack([np.tile(others, (len(corners), 1)), corners])
        values = spread(arms, rank, sets)
        return sets[values.argmax()], values.max()

    chosen, value = np.array([first]), 0.0
    for _ in range(size - 1):
        chosen, value = best_with(chosen)
    failures = 0
    while failures < size:  # each pass replaces the oldest member, perhaps by itself
        chosen, swapped = best_with(chosen[1:])
        failures = 0 if swapped > value * (1 + 1e-9) else failures + 1
        value = max(value, swapped)
    return chosen


def corner_directions(arms: FloatArray) -> dict[int, FloatArray]:
    """Return, by row, a unit β for each arm that is the one greedy choice for some β."""
    from scipy.optimize import linprog

    d = arms.shape[1]
    rows = np.sort(np.unique(arms, axis=0, return_index=True)[1])  # the first of equal arms wins
    distinct = arms[rows] / (np.abs(arms).max() or 1.0)
    directions = {}
    for index, row in enumerate(rows.tolist()):
        leads = distinct[index] - np.delete(distinct, index, axis=0)
        beta = distinct[index]  # an arm's own direction usually picks it
        if not (leads @ beta > 1e-6).all():
            # Maximise the least lead over the other arms, with β in a box.
            constraints = np.column_stack([-leads, np.ones(len(leads))])
            bounds = [(-1, 1)] * d + [(None, None)]
            beta = linprog([0] * d + [-1], constraints, np.zeros(len(leads)), bounds=bounds).x[:d]
        if (leads @ beta > 1e-9).all():
            directions[row] = unit_rows(beta)
    if not directions:
        raise ValueError("arms differ only by rounding, so no β tells them apart. Centre them.")
    return directions
