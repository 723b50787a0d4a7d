import numpy as np
import pytest
from scipy.optimize import minimize

import mobandit as mb
from mobandit.policies.moglb import project

# Pareto regret at T = 500 with its standard error, from an independent implementation on 40
# instances of its own.
REFERENCE = [
    (mb.MORRGreedy(threshold=0.01), 1.7, 0.1),
    (mb.MOGLBUCB(c=0.1), 6.5, 0.5),
    (mb.MOGLBUCB(c=1), 24, 2),
    (mb.ParetoUCB(scale=1), 172, 4),
    (mb.Uniform(), 231, 6),
]


@pytest.mark.parametrize(("policy", "mean", "error"), REFERENCE, ids=str)
def test_regret_agrees_with_the_reference(policy, mean, error):
    problems = [mb.paper_instance(5, 50, 5, seed=s) for s in range(40)]
    ours = mb.simulate(problems, policy, horizon=500, repeats=2).regret()
    assert abs(ours.mean - mean) < 2.5 * np.hypot(error, ours.standard_error)


@pytest.mark.parametrize(("d", "m"), [(1, 1), (2, 2), (5, 1), (11, 3), (17, 1), (23, 5)])
@pytest.mark.parametrize("policy", [mb.MOGLBUCB(), mb.MOGLBUCB(c=0.1, radius=1)], ids=str)
def test_three_equal_rows_each_get_a_third_of_the_front(policy, d, m):
    best = np.random.default_rng(0).uniform(0.5, 1, d) / np.sqrt(d)
    arms = np.tile(best, (7, 1)) * np.array([1, -1, -1, 1, -1, -1, 1])[:, None]
    problem = mb.FixedArms(arms, np.tile(best, (m, 1)))
    actions = mb.simulate(problem, policy, 200, repeats=20).actions[:, 50:]
    assert [(actions == row).mean() for row in (0, 3, 6)] == pytest.approx([1 / 3] * 3, abs=0.03)


@pytest.mark.parametrize("d", [2, 5, 11, 23])
@pytest.mark.parametrize("k", [3, 7, 10, 21])
def test_greedy_takes_the_first_of_equal_arms(d, k):
    rng = np.random.default_rng(0)
    problem = mb.FixedArms(np.tile(rng.normal(size=d), (k, 1)), rng.normal(size=(2, d)))
    assert not mb.simulate(problem, mb.MORRGreedy(), 60, repeats=3).actions.any()


def test_the_projection_matches_a_general_solver():
    z, point = np.array([1.0, 7.0, 300.0]), np.array([1.5, -0.8, 0.4])
    ball = {"type": "ineq", "fun": lambda p: 1 - p @ p}
    expected = minimize(lambda p: z @ (p - point) ** 2, point / 2, constraints=ball, tol=1e-12).x
    assert project(point[None, None].copy(), z[None], 1.0)[0, 0] == pytest.approx(
        expected, abs=1e-5
    )


def test_linear_weights_miss_arms_that_chebyshev_weights_find():
    problem = mb.FixedArms([[1, 0], [0, 1], [0.4, 0.4]], np.eye(2), noise=0)
    for kind, arm in [("linear", 0), ("chebyshev", 2)]:
        policy = mb.ScalarizedUCB(weights=[[0.55, 0.45]], kind=kind, scale=0)
        assert mb.simulate(problem, policy, 10).actions[0, 3:].tolist() == [arm] * 7


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: mb.MOGLBUCB(c=-1), "c must be"),
        (lambda: mb.MOGLBUCB(radius=0), "radius must be finite and above 0"),
        (lambda: mb.ParetoUCB(scale=np.inf), "scale must be"),
        (lambda: mb.ScalarizedUCB(kind="max"), "kind must be one of"),
        (lambda: mb.ScalarizedUCB(weights=[[1, 1]]), "sum to 1"),
    ],
)
def test_bad_settings_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_a_chebyshev_weight_of_zero_leaves_that_objective_out():
    problem = mb.FixedMeans([[0.5, 0.5], [0, 1], [1, 0]], noise=0)
    for weights, best in [([1, 0], 2), ([0, 1], 1), ([0.5, 0.5], 0)]:
        policy = mb.ScalarizedUCB(weights=[weights], kind="chebyshev", scale=0)
        assert mb.simulate(problem, policy, 9).actions[0, 3:].tolist() == [best] * 6
