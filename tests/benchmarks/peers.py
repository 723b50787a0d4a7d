"""LinUCB beside two libraries. Vowpal Wabbit has no LinUCB, so it plays ε-greedy."""

from functools import partial

import numpy as np

import mobandit as mb
from benchmarks.measure import figure, seconds


class Wabbit:
    def __init__(self, k):
        import vowpalwabbit

        self.model = vowpalwabbit.Workspace(f"--cb_explore {k} --epsilon 0.1 --quiet")
        self.rng = np.random.default_rng(0)

    def select(self, arms):
        self.features = "| " + " ".join(f"f{j}:{x:.6f}" for j, x in enumerate(arms[0].tolist()))
        self.chances = self.model.predict(self.features)
        return min(int(np.searchsorted(np.cumsum(self.chances), self.rng.random())), len(arms) - 1)

    def update(self, arms, action, reward):
        self.model.learn(f"{action + 1}:{-reward:.6f}:{self.chances[action]:.6f} {self.features}")


class Wiser:
    def __init__(self, k, d):
        from mabwiser.mab import MAB, LearningPolicy

        self.model = MAB(list(range(k)), LearningPolicy.LinUCB(alpha=1, l2_lambda=1))
        self.model.fit([0], [0.0], np.zeros((1, d)))

    def select(self, arms):
        return self.model.predict(arms[:1])

    def update(self, arms, action, reward):
        self.model.partial_fit([action], [reward], arms[:1])


def drive(player, problem, rounds):
    for arms, means in zip(*problem.offer(np.random.default_rng(0), rounds), strict=True):
        action = player.select(arms)
        player.update(arms, action, float(means[action, 0]))


def linucb():
    for d, k in [(5, 5), (10, 20), (50, 100)]:
        rng = np.random.default_rng(0)
        problem = mb.FiniteContexts(*(mb.UniformBall(n, d)(rng, 1)[0] for n in (500, k)))
        times = seconds(
            partial(mb.simulate, problem, mb.LinUCB(alpha=1), 200, 100),
            partial(drive, mb.Agent(mb.LinUCB(alpha=1), d, 1), problem, 1000),
            partial(drive, Wabbit(k), problem, 1000),
            partial(drive, Wiser(k, d), problem, 100),
        )
        batch, agent, wabbit, wiser = 1e6 * np.array(times) / [20_000, 1000, 1000, 100]
        for name, ours in [("simulate, 100 runs", batch), ("Agent", agent)]:
            yield {
                "d, K": f"{d}, {k}",
                "through": name,
                "per decision": f"{figure(ours)} µs",
                "beside Vowpal Wabbit": f"{figure(wabbit / ours)}×",
                "beside MABWiser": f"{figure(wiser / ours)}×",
            }
