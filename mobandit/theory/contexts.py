"""Regularity and diversity of arms that change from round to round."""

import numpy as np
from numpy.typing import ArrayLike

from mobandit import checks
from mobandit.checks import FloatArray
from mobandit.instances import UniformBall, unit_rows
from mobandit.problems import FixedArms, RandomContexts


def regularity_chance(
    problem: FixedArms | RandomContexts,
    gamma: float,
    directions: ArrayLike | None = None,
    *,
    rounds: int = 10_000,
    seed: int = 0,
) -> float:
    """Return q_γ, the least chance over directions u that a round offers an arm with x·u ≥ γ.

    The directions are the objectives, which is all that the book's proof needs. The paper's
    Definition 7 covers the whole sphere: pass many ``directions``, (n, d), to approach that from
    above. The arms are taken as they are, with no rescaling. The value is exact for fixed arms
    and for :class:`UniformBall`, and otherwise is a share of ``rounds`` sampled rounds.

    >>> import mobandit as mb
    >>> round(regularity_chance(mb.RandomContexts(mb.UniformBall(2, 1), [[1]]), gamma=0.5), 6)
    0.4375
    """
    from scipy.special import betainc

    gamma = checks.number("gamma", gamma)
    arms = sample_arms(problem, rounds, seed)
    directions = as_directions(problem.objectives if directions is None else directions, arms)
    if isinstance(problem, RandomContexts) and isinstance(ball := problem.sampler, UniformBall):
        height = max(0.0, 1 - (gamma / ball.radius) ** 2)
        cap = betainc((ball.n_features + 1) / 2, 0.5, height) / 2  # its share of the ball's volume
        return float(-np.expm1(ball.n_arms * np.log1p(-cap)))
    return min(float(((arms @ u).max(axis=1) >= gamma - 1e-12).mean()) for u in directions)


def context_diversity(
    problem: FixedArms | RandomContexts,
    directions: ArrayLike | None = None,
    *,
    rounds: int = 10_000,
    seed: int = 0,
) -> float:
    """Return κ = min_u λ_min(E[x_u x_uᵀ]), where x_u is the arm that is greedy for direction u.

    The expectation is taken over ``rounds`` sampled rounds. The minimum is taken over
    ``directions``, by default the axes, the objectives, their opposites and 200 more. So the
    value is an estimate, and a direction that was not tried may have a smaller one.

    >>> import mobandit as mb
    >>> context_diversity(mb.FixedArms([[1, 0], [0, 1]], [[1, 0]]))
    0.0
    """
    arms = sample_arms(problem, rounds, seed)
    if directions is None:
        special = np.vstack([np.eye(problem.n_features), problem.objectives])
        drawn = np.random.default_rng(seed).standard_normal((200, problem.n_features))
        directions = np.vstack([special, -special, drawn])
    least = np.inf
    for u in as_directions(directions, arms):
        greedy = arms[np.arange(len(arms)), (arms @ u).argmax(axis=1)]
        eigenvalues = np.linalg.eigvalsh(greedy.T @ greedy / len(greedy))
        least = min(least, eigenvalues[0] if eigenvalues[0] > 1e-12 * eigenvalues[-1] else 0.0)
    return float(least)


def sample_arms(problem: FixedArms | RandomContexts, rounds: int, seed: int = 0) -> FloatArray:
    """Return the arms of some rounds, (n, K, d). Fixed arms need only one."""
    rounds, seed = checks.count("rounds", rounds), checks.count("seed", seed, least=0)
    if not isinstance(problem, FixedArms | RandomContexts):
        raise TypeError(
            f"problem is a {type(problem).__name__}. Pass one problem, made by FixedArms, "
            "RandomContexts, paper_instance or from_table."
        )
    n = 1 if isinstance(problem, FixedArms) else rounds
    return problem.offer(np.random.default_rng(seed), n)[0]


def as_directions(directions: ArrayLike, arms: FloatArray) -> FloatArray:
    """Return ``directions`` as unit rows in the space of ``arms``."""
    directions = checks.array("directions", directions, "directions", "features")
    checks.width("directions", directions, arms.shape[-1], "each arm")
    return unit_rows(directions)
