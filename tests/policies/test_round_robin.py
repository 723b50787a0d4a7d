import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mobandit as mb

BOTH = pytest.mark.parametrize("policy", [mb.RoundRobinUCB(), mb.RoundRobinTS()], ids=str)
THREE_ARMS = np.array([[1, 0], [0, 1], [0.8, -0.6]])


@BOTH
def test_no_choice_depends_on_the_units_of_any_feature_or_objective(policy):
    p = mb.paper_instance(4, 20, 3)
    features, rewards = np.array([1e6, 1e-6, 1, 30]), np.array([1e-4, 1, 500])
    scaled = mb.FixedArms(
        p.arms * features, p.objectives * rewards[:, None] / features, p.noise * rewards
    )
    before, after = (mb.simulate(q, policy, 300, repeats=5).actions for q in (p, scaled))
    assert np.array_equal(before, after)


def with_intercept(p, features=0, rewards=0, level=1):
    """Return ``p`` with its features and rewards shifted, and a constant feature put second."""
    shifts = (rewards - (p.objectives * features).sum(axis=1)) / level
    arms = np.insert(p.arms + features, 1, level, axis=1)
    return mb.FixedArms(arms, np.insert(p.objectives, 1, shifts, axis=1), p.noise)


@BOTH
@pytest.mark.parametrize(
    ("features", "rewards", "level"),
    [(0, 100, 1), (1000, -1000, -0.1), ([0, 1e9, 0, 0], 0, 1), ([20260131, 0, 0, 1e9], 1e6, 3)],
)
def test_with_an_intercept_no_choice_depends_on_any_origin(policy, features, rewards, level):
    problems = [mb.paper_instance(4, 20, 3, seed=seed) for seed in range(5)]
    before = mb.simulate([with_intercept(p) for p in problems], policy, 200)
    after = mb.simulate(
        [with_intercept(p, features, rewards, level) for p in problems], policy, 200
    )
    assert np.array_equal(before.actions, after.actions)


def test_a_unix_time_has_the_slope_of_the_centred_time():
    agent, hours = mb.Agent(mb.RoundRobinUCB(ridge=1e-9), 2, 1), np.linspace(-1, 1, 9)
    arms = np.column_stack([1.7e9 + 3600 * hours, np.full(9, 2)])
    for row, hour in enumerate(hours):
        agent.update(arms, row, 5 + 3 * hour)
    assert agent.estimates[0] == pytest.approx([3 / 3600, (5 - 3 * 1.7e9 / 3600) / 2])


def test_a_feature_that_is_constant_only_within_each_offer_is_no_intercept():
    agent = mb.Agent(mb.RoundRobinUCB(ridge=1e-9), 2, 1)
    for weather, row in [(2, 0), (2, 1), (5, 0), (-1, 1), (2, 1)]:
        arms = np.array([[weather, 1], [weather, 3]])
        agent.update(arms, row, arms[row] @ [4, -7])
    assert agent.estimates[0] == pytest.approx([4, -7])


@BOTH
def test_a_run_with_an_intercept_does_not_disturb_one_without(policy):
    bare, other = mb.paper_instance(4, 20, 3), with_intercept(mb.paper_instance(3, 20, 3), 1e9)
    alone, beside = (mb.simulate(job, policy, 100).actions[0] for job in ([bare], [bare, other]))
    assert np.array_equal(alone, beside)


@pytest.mark.parametrize("noise", [0, 0.01])
@pytest.mark.parametrize("name", ["cars", "concrete", "buildings"])
def test_with_little_noise_it_loses_no_more_than_greedy_on_the_fitted_tables(name, noise):
    problem = mb.table_instance(name, noise=noise, means="fitted")
    greedy, ucb = (mb.simulate(problem, p, 1000, 3) for p in (mb.MORRGreedy(), mb.RoundRobinUCB()))
    assert ucb.turn_losses.sum() <= greedy.turn_losses.sum()


@BOTH
def test_without_noise_it_does_not_lock_on_five_arms_of_a_circle(policy):
    angles = np.random.default_rng(1000).uniform(0, 2 * np.pi, (200, 5))
    problems = [mb.FixedArms(np.column_stack([np.cos(a), np.sin(a)]), np.eye(2), 0) for a in angles]
    assert not mb.simulate(problems, policy, 480).locked().any()


@given(st.permutations(range(7)))
def test_updates_in_any_order_give_the_ridge_estimate(order):
    rng = np.random.default_rng(0)
    arms, rewards = np.column_stack([rng.normal(5, 2, (7, 2)), np.ones(7)]), rng.normal(size=(7, 4))
    agent = mb.Agent(mb.RoundRobinUCB(ridge=2), 3, 4)
    for row in order:
        agent.update(arms, row, rewards[row])
    stacked = np.vstack([arms, np.diag(np.sqrt(2 / (1 + (7 / 450) ** 2)) * arms.std(axis=0))])
    expected = np.linalg.lstsq(stacked, np.vstack([rewards, np.zeros((3, 4))]))[0].T
    assert agent.estimates == pytest.approx(expected, abs=1e-7)


def test_without_rewards_an_agent_spreads_its_requests():
    agent = mb.Agent(mb.RoundRobinUCB(), 4, 2)
    assert sorted(agent.select(np.eye(4)) for _ in range(8)) == [0, 0, 1, 1, 2, 2, 3, 3]


@BOTH
@pytest.mark.parametrize("usual", [0, 1])
def test_rewards_that_start_all_alike_do_not_stop_exploration(policy, usual):
    arms, agent, actions = (
        np.column_stack([np.eye(5)[:, 1:], np.ones(5)]),
        mb.Agent(policy, 5, 1),
        [],
    )
    for _ in range(300):
        actions.append(agent.select(arms))
        agent.update(arms, actions[-1], usual + (actions[-1] == 3))
    assert actions[-100:].count(3) > 90


@BOTH
@pytest.mark.parametrize(
    "arms",
    [[[1, 0], [2, 0]], [[1, 1, 1], [1, 1, 2]], [[1, 2], [2, 4], [3, 6]], [[0, 0], [1e-9, 1e9]]],
)
def test_collinear_constant_and_zero_features_are_learnt(policy, arms):
    objective = np.ones(len(arms[0])) / np.abs(arms).max()
    actions = mb.simulate(mb.FixedArms(arms, [objective]), policy, 400, repeats=5).actions
    assert (actions[:, 200:] == len(arms) - 1).mean() > 0.97


def test_a_first_offer_far_too_large_leaves_no_mark():
    problem, late = mb.paper_instance(5, 50, 5), []
    for scale in (1, 100):
        rng, agent, gaps = np.random.default_rng(0), mb.Agent(mb.RoundRobinUCB(), 5, 5), []
        for t in range(400):
            arms = problem.arms * (scale if t == 0 else 1)
            action = agent.select(arms)
            agent.update(arms, action, rng.normal(problem.objectives @ arms[action], 0.1))
            gaps.append(problem.gaps[action])
        late.append(sum(gaps[100:]))
    assert late[1] < late[0] + 3


def test_it_escapes_where_greedy_locks():
    problem = mb.FixedArms(THREE_ARMS, [[1, 0]], noise=0.5)
    table = mb.compare(problem, {"greedy": mb.MORRGreedy(), "ucb": mb.RoundRobinUCB()}, 20_000, 100)
    locked = {name: r.locked() for name, r in table.items()}
    assert locked["greedy"].mean() > 0.12 and locked["ucb"].mean() <= 0.01


@BOTH
@pytest.mark.parametrize("noise", [0, 0.1])
def test_the_ridge_does_not_hide_the_best_arm_for_good(policy, noise):
    problem = mb.FixedArms([[1, 1], [-1, -1], [0.5, 0.45], [0, 0]], [[15.4, -15]], noise)
    assert (mb.simulate(problem, policy, 4000, repeats=5).actions[:, -100:] == 2).mean() > 0.95


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: mb.RoundRobinUCB(ridge=0), "ridge must be finite and above 0"),
        (lambda: mb.RoundRobinUCB(optimism=-1), "optimism must be"),
        (lambda: mb.RoundRobinTS(spread=np.nan), "spread must be"),
        (lambda: mb.RoundRobinTS(frequencies=[0.5, 0.5]), "whole numbers"),
    ],
)
def test_bad_settings_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_nearly_collinear_features_cannot_make_the_bonus_outgrow_the_rewards():
    """Arm 2 pays 0.5 less than arm 1, which only coefficients near ±25 can explain.

    With b near 9, as those would make it, even this tiny optimism would pull the unmeasured arm 4.
    """
    arms = np.array([[0.7, 0.7, 0], [0.71, 0.69, 0], [-0.7, -0.7, 0], [-0.7, -0.7, 0.001]])
    agent = mb.Agent(mb.RoundRobinUCB(optimism=1e-3), 3, 1)
    for row, reward in [(0, 1), (1, 0.5), (2, -1)] * 600:
        agent.update(arms, row, reward)
    assert np.abs(agent.estimates).max() > 20 and agent.select(arms) == 0


@pytest.mark.parametrize("noise", [0.2, 0.5, 1])
def test_each_objective_learns_the_ridge_that_its_prior_calls_for(noise):
    """Coefficients of variance τ² on features of variance 1 call for a penalty of σ²/τ²."""
    rng, agent = np.random.default_rng(0), mb.Agent(mb.RoundRobinUCB(), 8, 2)
    arms = rng.choice([-1.0, 1.0], (400, 8))
    objectives = np.array([[0.2], [0.8]]) * rng.choice([-1, 1], (2, 8))
    for row, arm in enumerate(arms):
        agent.select(arms)
        agent.update(arms, row, rng.normal(objectives @ arm, noise))
    expected = noise**2 / np.array([0.2, 0.8]) ** 2
    assert agent._learner.ridges[:, 0] == pytest.approx(expected, rel=0.35)


def test_with_heavy_noise_and_many_objectives_it_loses_less_than_greedy():
    problems = [mb.paper_instance(10, 100, 10, noise=0.5, seed=seed) for seed in range(60)]
    greedy, ucb = (mb.simulate(problems, p, 1000) for p in (mb.MORRGreedy(), mb.RoundRobinUCB()))
    assert ucb.turn_losses.sum() < greedy.turn_losses.sum()
