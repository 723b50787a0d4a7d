"""Each batched policy takes the same actions as its plain one-run loop."""

from functools import partial

import numpy as np
import plain
import pytest

import mobandit as mb
from mobandit.simulation.world import block_length

# (d, K, M, repeats): all different, then each equal to 1.
SIZES = [(3, 7, 4, 2), (4, 9, 2, 3), (1, 5, 3, 2), (1, 1, 3, 2), (3, 6, 1, 2), (2, 5, 3, 1)]


def pairs(d, m):
    rng = np.random.default_rng(1)
    initial, weights = rng.normal(size=(m, d)), rng.dirichlet(np.ones(m), size=3)
    even = np.full(m, 1 / m)
    return {
        "morr": (mb.MORRGreedy, plain.Greedy, {}),
        "threshold": (mb.MORRGreedy, plain.Greedy, {"threshold": 1.5}),
        "printed": (mb.MORRGreedy, plain.Greedy, {"initial": initial, "threshold": 0.3}),
        "frequencies": (
            mb.MORRGreedy,
            plain.Greedy,
            {"frequencies": np.arange(m)[::-1] + (m == 1)},
        ),
        "moro": (mb.MOROGreedy, partial(plain.Greedy, weights=even), {}),
        "weights": (mb.MOROGreedy, plain.Greedy, {"weights": weights[0], "initial": initial}),
        "ucb": (mb.RoundRobinUCB, plain.RoundRobinUCB, {}),
        "ucb bold": (mb.RoundRobinUCB, plain.RoundRobinUCB, {"optimism": 2, "ridge": 3}),
        "ts": (mb.RoundRobinTS, plain.RoundRobinTS, {"spread": 0.8}),
        "uniform": (mb.Uniform, plain.Uniform, {}),
        "pareto": (mb.ParetoUCB, plain.ParetoUCB, {"scale": 1}),
        "pareto scaled": (mb.ParetoUCB, plain.ParetoUCB, {"scale": 0.2}),
        "linear": (mb.ScalarizedUCB, plain.ScalarizedUCB, {"weights": weights, "scale": 1}),
        "chebyshev": (
            mb.ScalarizedUCB,
            plain.ScalarizedUCB,
            {"weights": weights, "kind": "chebyshev", "scale": 0.3},
        ),
        "moglb": (mb.MOGLBUCB, plain.MOGLBUCB, {"c": 1}),
        "moglb narrow": (mb.MOGLBUCB, plain.MOGLBUCB, {"c": 0.1, "radius": 2.0}),
    }


@pytest.mark.parametrize("name", pairs(1, 1))
@pytest.mark.parametrize("size", SIZES, ids=str)
def test_step_by_step(name, size):
    d, k, m, repeats = size
    rng = np.random.default_rng(0)
    ball, objectives, noise = mb.UniformBall(k, d), rng.normal(size=(m, d)), rng.uniform(0.1, 1, m)
    problems = [
        mb.FixedArms(ball(rng, 1)[0], objectives, noise),
        mb.RandomContexts(ball, objectives, noise),
    ]
    policy, loop, options = pairs(d, m)[name]
    result = mb.simulate(problems, policy(**options), horizon=270, repeats=repeats, seed=5)
    for run in range(2 * repeats):
        problem = problems[run // repeats]
        make = partial(loop, **options)
        actions, regret = plain.run(problem, make, 270, 5, run, block_length(problem))
        assert result.actions[run].tolist() == actions.tolist()
        assert result.pareto_regret[run] == pytest.approx(regret)
