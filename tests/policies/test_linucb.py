import pickle
from functools import partial

import numpy as np
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mabwiser.mab import MAB, LearningPolicy
from scipy.optimize import LinearConstraint, minimize

import mobandit as mb
from mobandit.simulation.world import block_length

SPARSE = mb.FiniteContexts(np.eye(2), np.eye(2), noise=1)
DIVERSE = mb.FiniteContexts([[1, 0], [0, 1], [0.8, -0.6], [-0.6, 0.8]], np.eye(2), noise=1)


def trained(policy, d, k, seed, pulls=25):
    """Return an agent after some pulls in a few repeated contexts, and the pulls."""
    rng = np.random.default_rng(seed)
    contexts = np.vstack([rng.normal(size=(3, d)), np.eye(1, d), np.zeros((1, d))])
    history = contexts[rng.integers(5, size=pulls)], rng.integers(k, size=pulls), rng.random(pulls)
    agent = mb.Agent(policy, d, 1)
    for x, action, reward in zip(*history, strict=True):
        agent.update(np.tile(x, (k, 1)), action, reward)
    return agent, history


@pytest.mark.parametrize(
    ("policy", "loop", "options"),
    [
        (mb.LinUCB, plain.LinUCB, {"alpha": "schedule"}),
        (mb.LinUCB, plain.LinUCB, {"alpha": 0.3, "ridge": 4}),
        (mb.LinUCBd, plain.LinUCB, {"ridge": 1}),
        (mb.LinUCBd, plain.LinUCBd, {"alpha": 0.3, "ridge": 4}),
    ],
)
@pytest.mark.parametrize(("d", "k", "repeats"), [(3, 4, 2), (1, 3, 2), (2, 1, 3), (4, 2, 1)])
def test_step_by_step(policy, loop, options, d, k, repeats):
    rng = np.random.default_rng(0)
    problem = mb.FiniteContexts(rng.normal(size=(7, k, d)), rng.normal(size=(k, d)), noise=1)
    result = mb.simulate(problem, policy(**options), 300, repeats)
    for run in range(repeats):
        make = partial(loop, **options)
        actions, regret = plain.run(problem, make, 300, 0, run, block_length(problem))
        assert result.actions[run].tolist() == actions.tolist()
        assert result.pareto_regret[run] == pytest.approx(regret)


@given(st.integers(1, 4), st.integers(1, 3), st.floats(0.01, 10), st.integers(0, 99))
def test_mixing_and_ridge_give_the_same_ratings_and_widths(d, k, ridge, seed):
    query = np.random.default_rng(seed + 1).normal(size=(k, d))
    mixing, _ = trained(mb.LinUCBd(ridge=ridge), d, k, seed)
    regression, _ = trained(mb.LinUCB(ridge=ridge), d, k, seed)
    assert np.array(mixing.rate(query)) == pytest.approx(np.array(regression.rate(query)))


@pytest.mark.parametrize("seed", range(3))
def test_the_weights_match_a_general_constrained_solver(seed):
    agent, (_, actions, _) = trained(mb.LinUCBd(ridge=2), 3, 2, seed)
    query = np.random.default_rng(seed).normal(size=(2, 3))
    mix = agent.mix(query, 1)
    assert len(mix.counts) <= 3 + 5 and mix.counts.sum() == 3 + (actions == 1).sum()
    unbiased = LinearConstraint(mix.contexts.T, query[1], query[1])
    best = minimize(
        lambda b: b**2 @ (1 / mix.counts), 0 * mix.counts, constraints=unbiased, tol=1e-14
    )
    assert mix.weights == pytest.approx(best.x, abs=1e-5)
    ratings, widths = agent.rate(query)
    assert (ratings[1], widths[1]) == pytest.approx(
        (best.x @ mix.averages, best.fun**0.5), abs=1e-5
    )


def test_upper_bounds_match_mabwiser():
    agent, (contexts, actions, rewards) = trained(mb.LinUCB(ridge=1), 4, 3, seed=0)
    peer = MAB([0, 1, 2], LearningPolicy.LinUCB(alpha=0.7, l2_lambda=1))
    peer.fit(actions, rewards, contexts)
    query = np.array([0.3, -1, 0.5, 2])
    ratings, widths = agent.rate(np.tile(query, (3, 1)))
    assert ratings + 0.7 * widths == pytest.approx(
        list(peer.predict_expectations([query]).values())
    )


@pytest.mark.parametrize("policy", [mb.LinUCB, mb.LinUCBd])
def test_one_pull_with_ridge_four_and_a_restored_agent(policy):
    agent = mb.Agent(policy(ridge=4), 1, 1)
    agent.update([[1]], 0, 1.0)
    restored = pickle.loads(pickle.dumps(agent))
    assert np.ravel(restored.rate([[1]])) == pytest.approx([0.2, 0.2**0.5])
    with pytest.raises(ValueError, match="arms has 2 rows"):
        agent.select([[1], [1]])
    with pytest.raises(ValueError, match="plays one objective"):
        mb.Agent(policy(), 1, 2)


def test_mixing_refuses_too_many_contexts_and_changes_nothing():
    agent = mb.Agent(mb.LinUCBd(), 1, 1)
    for x in range(1000):
        agent.update([[x]], 0, 1.0)
    agent.update([[5]], 0, 1.0)
    before = pickle.dumps(agent)
    with pytest.raises(ValueError, match="more than 1000 distinct"):
        agent.update([[0.5]], 0, 1.0)
    assert pickle.dumps(agent) == before


def test_regret_has_the_reference_values():
    result = mb.simulate([SPARSE, DIVERSE], mb.LinUCB(alpha="schedule"), 5000, repeats=100)
    sparse, diverse = result.pareto_regret[:, [499, 1999, 4999]].reshape(2, 100, 3).mean(axis=1)
    assert sparse == pytest.approx([47.7, 77.5, 96.6], rel=0.07)
    assert diverse == pytest.approx([12.2, 12.3, 12.3], abs=1.8)


def test_diagnosis_of_finite_contexts():
    sparse, diverse = mb.diagnose(SPARSE), mb.diagnose(DIVERSE)
    assert (sparse.diverse, sparse.ranks.tolist(), sparse.diversity) == (False, [1, 1], 0)
    assert diverse.diverse and diverse.wins.tolist() == [2, 2]
    assert (diverse.diversity, diverse.gap) == pytest.approx((1 - 0.8, 1))
    uneven = mb.FiniteContexts([[1, 0], [0, -0.5], [-1, 0], [0, 1]], np.eye(2))
    assert mb.diagnose(uneven).diversity == pytest.approx(0.25)  # arm 1's; arm 2 has 1
    tied = mb.diagnose(mb.FiniteContexts([*DIVERSE.contexts[:, 0], [1, 1]], np.eye(2)))
    assert tied.gap == 0 and "not guaranteed" in repr(tied)


@pytest.mark.parametrize(
    ("contexts", "message"),
    [
        (np.ones((3, 5)), "Transpose"),
        (np.ones((5, 4, 3)), "parameters has 2 arms"),
        (np.ones(3), "must have shape"),
        ([[1, 2, np.nan]], "is nan"),
    ],
)
def test_bad_contexts_are_refused(contexts, message):
    with pytest.raises(ValueError, match=message):
        mb.FiniteContexts(contexts, np.ones((2, 3)))
