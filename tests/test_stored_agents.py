"""An agent pickled by an earlier release goes on as it would have under that release."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import stored

import mobandit as mb
from mobandit.policies.base import Policy

CASES = pickle.loads(Path(stored.__file__).with_name("agents-1.pickle").read_bytes())
# The round-robin rules have changed since format 1, and Averager takes advice from one of them.
NEW_RULE = ("Round-robin", "Averager")
# What the stored round-robin UCB agents had pulled and been paid for.
OLD_ACTIONS = [3, 2, 3, *[1, 0] * 13]
HOLDERS = pickle.loads(Path(stored.__file__).with_name("holders-1.pickle").read_bytes())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_an_old_agent_keeps_what_it_learnt_and_goes_on(case):
    agent = pickle.loads(case["agent"])
    if case["estimates"] is not None:
        assert agent.estimates == pytest.approx(np.array(case["estimates"]))
    if "Greedy" in case["name"]:
        assert agent.starting == (", 2 rounds" in case["name"] or agent.start_rounds == 30)
    saved_again = pickle.loads(pickle.dumps(agent))
    actions = stored.drive(agent, 60, seed=1)
    assert stored.drive(saved_again, 60, seed=1) == actions
    if not case["name"].startswith(NEW_RULE):
        assert actions == case["next"]


@pytest.mark.parametrize("rounds", [0, 2, 30])
def test_an_old_round_robin_agent_goes_on_like_a_new_one_with_the_same_data_and_ridges(rounds):
    (case,) = (case for case in CASES if case["name"] == f"Round-robin UCB, {rounds} rounds")
    old = pickle.loads(case["agent"])
    new, rng = mb.Agent(old.policy, 3, 2), np.random.default_rng(0)
    for _ in range(rounds):
        new.select(stored.ARMS)
    for action in OLD_ACTIONS[: max(rounds - 1, 0)]:
        new.update(stored.ARMS, action, rng.normal(stored.ARMS[action, :2], 0.4))
    new._learner.ridges[:] = new._learner.proposed[:] = old._learner.ridges
    assert stored.drive(old, 60, seed=1) == stored.drive(new, 60, seed=1)
    assert old.estimates == pytest.approx(new.estimates)


def test_every_policy_of_the_last_release_has_a_stored_agent():
    kinds = {type(pickle.loads(case["agent"]).policy) for case in CASES}
    public = [getattr(mb, name) for name in mb.__all__]
    assert {
        kind for kind in public if isinstance(kind, type) and issubclass(kind, Policy)
    } - kinds == {mb.GPUCB}


def test_an_agent_from_a_later_release_is_refused(monkeypatch):
    monkeypatch.setattr("mobandit.agent.FORMAT", 99)
    with pytest.raises(ValueError, match="later version"):
        pickle.loads(pickle.dumps(mb.Agent(mb.Uniform(), 1, 1)))


@pytest.mark.parametrize("name", HOLDERS)
def test_what_an_old_agents_class_holds_reads_as_it_did(name):
    if name.startswith("table") and pd.__version__ < "3":
        pytest.skip("pandas 3 pickled it")
    stored_agent, readings = HOLDERS[name]
    agent = pickle.loads(stored_agent)
    assert agent.estimates == pytest.approx(readings)
    assert pickle.loads(pickle.dumps(agent)).estimates == pytest.approx(readings)


def test_an_old_result_does_not_make_up_the_turns_that_it_lacks():
    old = pickle.loads(HOLDERS["comparison"][0])._learner.copies[0].thing["b"]
    with pytest.raises(ValueError, match="without turns"):
        old.locked()
