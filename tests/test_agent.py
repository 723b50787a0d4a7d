import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from builtin import BY_ROW, POLICIES, WITH_FEATURES
from hypothesis import given
from hypothesis import strategies as st

import mobandit as mb

PROBLEM = mb.paper_instance(3, 7, 2, noise=0.4)
ARMS = PROBLEM.arms


def drive(agent, rounds, seed=0):
    rng, actions = np.random.default_rng(seed), []
    for _ in range(rounds):
        actions.append(agent.select(ARMS))
        agent.update(ARMS, actions[-1], rng.normal(PROBLEM.means[actions[-1]], 0.4))
    return actions


@pytest.mark.parametrize("policy", POLICIES, ids=str)
def test_an_agent_is_one_run_of_the_simulation(policy):
    result = mb.simulate(PROBLEM, policy, 120, seed=3, record="rewards")
    agent = mb.Agent(policy, 3, 2, seed=3)
    for action, reward in zip(result.actions[0], result.rewards[0], strict=True):
        assert agent.select(ARMS) == action
        agent.update(ARMS, action, reward)


@pytest.mark.parametrize("policy", POLICIES, ids=str)
@pytest.mark.parametrize("rounds", [1, 40])
def test_a_restored_agent_continues_exactly(policy, rounds):
    agent = mb.Agent(policy, 3, 2)
    drive(agent, rounds)
    restored = pickle.loads(pickle.dumps(agent))
    assert drive(restored, 300, seed=1) == drive(agent, 300, seed=1)


@given(st.permutations(range(7)))
def test_updates_in_any_order_give_one_estimate(order):
    rewards = np.random.default_rng(0).normal(size=(7, 2))
    agent = mb.Agent(mb.MORRGreedy(), 3, 2)
    for row in order:
        agent.update(ARMS, row, rewards[row])
    assert agent.estimates == pytest.approx(np.linalg.lstsq(ARMS, rewards)[0].T)


def test_the_start_cycles_without_rewards_and_resumes_for_a_new_direction():
    agent = mb.Agent(mb.MORRGreedy(), 3, 1)
    flat = [[0.5, 0.5, 0], [1, 0, 0], [0, 0.9, 0]]
    assert [agent.select(flat) for _ in range(4)] == [1, 2, 1, 2]
    agent.update(flat, 2, 1.0)
    agent.update(flat, 1, 0.0)
    assert [agent.select(flat) for _ in range(2)] == [2, 2]
    wider = [*flat, [0, 0, 0.1]]
    assert agent.select(wider) == 3
    agent.update(wider, 3, -1.0)
    assert agent.select(wider) == 2


def test_a_withdrawn_direction_does_not_hold_up_the_start():
    agent = mb.Agent(mb.MORRGreedy(threshold=2), 2, 1)
    agent.update([[0, 1]], 0, 0.0)
    menu = [[1, 0], [-0.5, 0]]
    for _ in range(3):
        assert agent.select(menu) == 0
        agent.update(menu, 0, -1.0)
    assert agent.select(menu) == 1


@pytest.mark.parametrize("policy", WITH_FEATURES, ids=str)
def test_the_menu_may_change_in_size(policy):
    agent = mb.Agent(policy, 3, 2)
    for size in [7, 1, 3, 2, 7, 5]:
        action = agent.select(ARMS[:size])
        assert type(action) is int and 0 <= action < size
        agent.update(ARMS[:size], action, PROBLEM.means[action])


@pytest.mark.parametrize("policy", BY_ROW, ids=str)
def test_policies_that_know_arms_by_row_refuse_another_number(policy):
    agent = mb.Agent(policy, 3, 2)
    assert len({agent.select(ARMS) for _ in range(40)}) == 7  # with every reward still to come
    before = pickle.dumps(agent)
    for call in (lambda: agent.select(ARMS[:4]), lambda: agent.update(ARMS[:4], 0, [0, 0])):
        with pytest.raises(ValueError, match="arms has 4 rows"):
            call()
    assert pickle.dumps(agent) == before


@pytest.mark.parametrize(
    ("arms", "action", "reward", "message"),
    [
        (ARMS, 7, [0, 0], "action is 7"),
        (ARMS, -1, [0, 0], "action must be at least 0"),
        (ARMS, 1.0, [0, 0], "action must be a whole number"),
        (ARMS, 0, [0, np.nan], r"reward\[1\] is nan"),
        (ARMS, 0, [0, 0, 0], "reward covers 3 objectives"),
        (ARMS, 0, 1.0, "reward covers 1 objectives"),
        (ARMS.T, 0, [0, 0], "Transpose"),
    ],
)
def test_a_refused_update_changes_nothing(arms, action, reward, message):
    agent = mb.Agent(mb.MORRGreedy(), 3, 2)
    drive(agent, 2)
    before = pickle.dumps(agent)
    with pytest.raises((ValueError, TypeError), match=message):
        agent.update(arms, action, reward)
    assert pickle.dumps(agent) == before


@pytest.mark.parametrize(
    "policy", [p for p in WITH_FEATURES if p.name not in ("Uniform", "GP-UCB")], ids=str
)
def test_only_a_reward_moves_the_estimates(policy):
    agent = mb.Agent(policy, 3, 2)
    drive(agent, 5)
    before = agent.estimates
    agent.select(10 * ARMS)
    assert np.array_equal(agent.estimates, before)


@pytest.mark.parametrize(
    "one", [True, np.True_, np.array(1.0), Decimal(1), Fraction(1), [Decimal(1)]]
)
def test_any_kind_of_number_is_a_reward(one):
    agent = mb.Agent(mb.MORRGreedy(threshold=np.array(0.5)), np.array(1), 1)
    agent.update([[2]], np.array(0), one)
    assert agent.estimates.item() == 0.5


def test_a_masked_arm_or_reward_is_refused():
    agent, masked = mb.Agent(mb.MORRGreedy(), 2, 2), np.ma.masked_greater([[9, 9], [1, 0]], 5)
    for call in (
        lambda: agent.select(masked),
        lambda: agent.select(list(masked)),
        lambda: agent.update(np.eye(2), 0, [1, np.ma.masked]),
    ):
        with pytest.raises(ValueError, match="has masked entries"):
            call()
    assert agent.select(np.ma.masked_greater([[1, 0], [2, 0]], 5)) == 1


def test_logged_rewards_teach_every_weighting():
    agent = mb.Agent(mb.ScalarizedUCB(weights=np.eye(2), scale=0), 3, 2)
    means = np.array([[0, 0], [1, 0], [0, 1]])
    for arm in [0, 1, 2] * 10:
        agent.update(np.eye(3), arm, means[arm])
    assert {agent.select(np.eye(3)) for _ in range(6)} == {0, 1, 2}  # the start, never answered
    assert {agent.select(np.eye(3)) for _ in range(30)} == {1, 2}
