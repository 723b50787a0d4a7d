"""Bring the learner of a pickled agent up to today's format.

A pickle names each class by its module, and holds its attributes. So a learner and its parts
must keep their names and modules, and a change to their attributes needs a step here.
"""

from typing import Any

import numpy as np

from mobandit.policies.base import Learner, Setting
from mobandit.policies.featureless import ScalarizedLearner
from mobandit.policies.greedy import GreedyLearner
from mobandit.policies.linucb import PerArmLearner
from mobandit.policies.own import Copies
from mobandit.policies.round_robin import TurnLearner, fading
from mobandit.regression import Scatter

FORMAT = 2


def upgrade(learner: Learner, setting: Setting, stored_format: int) -> None:
    """Change ``learner`` in place."""
    if stored_format > FORMAT:
        raise ValueError(
            "this agent was pickled by a later version of mobandit. Upgrade to load it."
        )
    if stored_format < 2:
        from_format_1(learner, setting)


def from_format_1(learner: Learner, setting: Setting) -> None:
    state: dict[str, Any] = vars(learner)
    if isinstance(learner, TurnLearner):
        del state["mean"], state["variance"]
        state["rewarded"], state["offer"] = state["offer"], None
        counts = {
            "sums": state.pop("n_rewards"),
            "unanswered": int(state["unanswered"].matrix.any()),
        }
        for name, count in counts.items():  # a Gram matrix is the scatter about a mean of 0
            scatter = Scatter(*state[name].matrix.shape[:2])
            scatter.count, scatter.matrix = count, state[name].matrix
            state[name] = scatter
        n, d = learner.sums.count, setting.n_features
        ridge = learner.ridge * fading(n, d) / (1 + n / (30 * d))  # gives the penalties it had
        learner.ridges, learner.proposed = np.full((2, setting.n_objectives, 1), ridge)
    if isinstance(learner, GreedyLearner):
        state["arms"] = np.eye(setting.n_features)[None]  # the last offer is lost, so assume all
        for span in filter(None, [learner.fit.span, getattr(learner.start, "cycle", None)]):
            span.basis = np.zeros_like(span.complement)
            span.units = np.ones((1, setting.n_features))
            span.sizes = np.inf * span.units  # nothing outgrows these, so the units stay 1
    if isinstance(learner, PerArmLearner):
        state["ridge"] = learner.policy.ridge
    if isinstance(learner, ScalarizedLearner):
        state["scale"] = learner.policy.scale
    if isinstance(learner, Copies):
        state["n_objectives"] = setting.n_objectives
