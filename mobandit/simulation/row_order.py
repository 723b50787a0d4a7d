"""A table's order of rows is an accident, so it must vary between runs as the noise does."""

from typing import Any

import numpy as np

from mobandit import checks
from mobandit.checks import FloatArray, IntArray
from mobandit.policies.base import Learner, Policy, Setting
from mobandit.randomness import ROW_ORDER, Draws, stream
from mobandit.simulation.world import Batch
from mobandit.tables.problem import TableProblem


def new_learner(policy: Policy, batch: Batch, seed: int) -> Learner:
    """Return a learner for the batch. If it breaks ties by row, it sees tables shuffled.

    A job's first run keeps the table's own order, and so plays as an :class:`Agent` would.
    """
    first = batch.problems[0]
    learner = policy.learner(Setting(first.n_features, first.n_objectives), Draws(seed, batch.runs))
    tables = [isinstance(problem, TableProblem) for problem in batch.problems]
    if not policy.ties_by_row or not any(tables):
        return learner
    orders = np.tile(np.arange(first.n_arms), (len(tables), 1))
    for order, run, is_table in zip(orders, batch.runs, tables, strict=True):
        if run and is_table:
            stream(seed, run, ROW_ORDER).shuffle(order)
    return Shuffled(learner, orders)  # type: ignore[return-value]


class Shuffled:
    """Stands in for a learner, and shows each of its runs the rows ``orders[run]``."""

    def __init__(self, learner: Learner, orders: IntArray) -> None:
        self.learner, self.orders, self.places = learner, orders, orders.argsort(axis=1)
        self.runs = np.arange(len(orders))
        self.offer: FloatArray | None = None

    def select(self, arms: FloatArray) -> IntArray:
        if arms is not self.offer:  # the same array again tells a learner that nothing changed
            self.offer = arms
            self.shown = checks.read_only(arms[self.runs[:, None], self.orders])
        return self.orders[self.runs, self.learner.select(self.shown)]

    def update(self, arms: FloatArray, actions: IntArray, rewards: FloatArray) -> None:
        self.learner.update(self.shown, self.places[self.runs, actions], rewards)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.learner, name)
