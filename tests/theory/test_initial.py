import itertools

import numpy as np
import pytest
from scipy.spatial import ConvexHull

import mobandit as mb
from mobandit.theory import initial


@pytest.mark.parametrize(("d", "m", "seed"), [(2, 2, 0), (2, 3, 1), (3, 3, 2), (3, 4, 3)])
def test_small_cases_match_a_search_over_the_convex_hull(d, m, seed):
    arms = np.random.default_rng(seed).normal(0.5, 1, size=(11, d))
    sets = itertools.product(arms[ConvexHull(arms).vertices], repeat=m)
    best = max(np.linalg.eigvalsh(np.transpose(z) @ np.array(z))[0] for z in sets)
    found = mb.facilitating_parameters(arms, m)
    assert found.exact and found.min_eigenvalue == pytest.approx(best)
    assert (arms @ found.parameters.T).argmax(axis=0).tolist() == found.actions.tolist()


def test_the_heuristic_says_so_and_comes_near_the_optimum(monkeypatch):
    sets = [mb.paper_instance(3, 20, 4, seed=s).arms for s in range(10)]
    exact = [mb.facilitating_parameters(arms, 4).min_eigenvalue for arms in sets]
    monkeypatch.setattr(initial, "EXACT_LIMIT", 0)
    found = [mb.facilitating_parameters(arms, 4) for arms in sets]
    ratios = np.array([f.min_eigenvalue for f in found]) / exact
    assert not any(f.exact for f in found) and ratios.min() > 0.8 and ratios.max() < 1 + 1e-9


def test_the_printed_start_ends_when_the_eigenvalue_says_it_will():
    problem = mb.paper_instance(10, 50, 10)
    found = mb.facilitating_parameters(problem.arms, 10)
    result = mb.simulate(problem, mb.MORRGreedy(initial=found.parameters, threshold=1), 200)
    cycles = 1 // found.min_eigenvalue + 1
    assert 10 * (cycles - 1) < result.start_rounds.item() <= 10 * cycles


@pytest.mark.parametrize(
    ("arms", "m"), [(np.eye(3), 2), ([[1, 2]], 2), ([[1, 0], [1, 0], [2, 0]], 2), ([[0, 0]], 1)]
)
def test_arms_that_cannot_span_have_eigenvalue_zero(arms, m):
    assert mb.facilitating_parameters(arms, m).min_eigenvalue == 0


@pytest.mark.parametrize("n_chosen", [0, 1, 3, 4, 7])
@pytest.mark.parametrize("seed", range(5))
def test_the_most_useful_arm_is_the_one_that_trying_all_finds(n_chosen, seed):
    arms = np.random.default_rng(seed).normal(size=(60, 4))
    sizes = [np.linalg.svd(np.vstack([arms[:n_chosen], arm]))[1][-1] for arm in arms]
    assert initial.most_useful(arms[:n_chosen], arms).tolist() == [np.argmax(sizes)]
