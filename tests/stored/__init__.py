"""What earlier releases stored. ``agents-1.pickle`` is format 1, made at commit 376f0a2.

With a release on the path, ``python -c "import stored; stored.make('agents-N.pickle')"`` pickles
agents part-way through their work, beside what that release made them do next.
"""

import pickle
from functools import partial
from pathlib import Path

import numpy as np

import mobandit as mb

ARMS = np.array([[1, 0, 0.2], [0, 1, 0.1], [0.8, -0.6, 0], [0.1, 0.3, 0.9], [-0.5, 0.4, 0.4]])


class Averager:
    """A reader's own class, which holds some of the package's objects too."""

    def __init__(self, setting, rng, chance=0.3):
        self.setting, self.rng, self.chance = setting, rng, chance
        self.model = mb.FixedArms(ARMS, np.eye(2, 3))
        self.others = [mb.paper_instance(2, 2, 1, contexts="random"), mb.interval([1, 2])]
        self.helper = mb.Agent(mb.RoundRobinUCB(), 3, 2)

    def select(self, arms):
        advice, self.targets = self.helper.select(arms), 0
        return int(self.model.gaps.argmin()) if self.rng.random() < self.chance else advice

    def update(self, arms, action, reward):
        self.helper.update(arms, action, reward)


def drive(agent, rounds, seed):
    """Play with each reward one round late, and return the actions."""
    rng, m, actions = np.random.default_rng(seed), agent.setting.n_objectives, []
    for _ in range(rounds):
        actions.append(agent.select(ARMS))
        for action in actions[-2:-1]:
            agent.update(ARMS, action, rng.normal(ARMS[action, :m], 0.4))
    return actions


def make(path):
    policies = [
        mb.MORRGreedy(),
        mb.MORRGreedy(threshold=3, frequencies=[2, 1]),
        mb.MORRGreedy(initial=np.eye(2, 3)),
        mb.MOROGreedy(),
        mb.RoundRobinUCB(),
        mb.RoundRobinTS(),
        mb.MOGLBUCB(),
        mb.ParetoUCB(),
        mb.ScalarizedUCB(),
        mb.ScalarizedUCB(kind="chebyshev"),
        mb.LinUCB(),
        mb.LinUCBd(),
        mb.Uniform(),
        partial(Averager, chance=0.2),
    ]
    cases = []
    for policy in policies:
        for rounds in (0, 2, 30):
            m = 1 if isinstance(policy, mb.LinUCB | mb.LinUCBd) else 2
            drive(agent := mb.Agent(policy, 3, m, seed=4), rounds, seed=0)
            case = {"name": f"{agent.policy.name}, {rounds} rounds", "agent": pickle.dumps(agent)}
            case["estimates"] = agent.estimates.tolist() if hasattr(agent, "estimates") else None
            cases.append(case | {"next": drive(agent, 60, seed=1)})
    Path(path).write_bytes(pickle.dumps(cases))
