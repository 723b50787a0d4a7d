"""An agent pickled by an earlier release goes on as it would have under that release."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import stored

import mobandit as mb
from mobandit.policies.base import Policy

CASES = pickle.loads(Path(stored.__file__).with_name("agents-1.pickle").read_bytes())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_an_old_agent_keeps_what_it_learnt_and_goes_on(case):
    agent = pickle.loads(case["agent"])
    if case["estimates"] is not None:
        assert agent.estimates == pytest.approx(np.array(case["estimates"]))
    saved_again = pickle.loads(pickle.dumps(agent))
    assert stored.drive(agent, 60, seed=1) == case["next"]
    assert stored.drive(saved_again, 60, seed=1) == case["next"]


def test_every_built_in_policy_has_a_stored_agent():
    kinds = {type(pickle.loads(case["agent"]).policy) for case in CASES}
    public = [getattr(mb, name) for name in mb.__all__]
    assert {kind for kind in public if isinstance(kind, type) and issubclass(kind, Policy)} <= kinds


def test_an_agent_from_a_later_release_is_refused(monkeypatch):
    monkeypatch.setattr("mobandit.agent.FORMAT", 99)
    with pytest.raises(ValueError, match="later version"):
        pickle.loads(pickle.dumps(mb.Agent(mb.Uniform(), 1, 1)))
