"""What each figure runs: the sizes, the policies and their settings."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

import mobandit as mb
from mobandit import checks
from mobandit.checks import FloatArray
from mobandit.policies.base import Policy

SIZES = ("5/50/5", "5/100/5", "10/50/10", "10/100/10")  # d/K/M
THRESHOLDS = (0.01, 0.1, 1.0)
GRID = (0.001, *THRESHOLDS)  # in tuning, every policy's one knob gets these values
EPSILONS = (0.1, 0.05)
WINDOWS = {"high": {5: 1, 10: 1}, "moderate": {5: 2, 10: 3}, "low": {5: 3, 10: 6}}
# Appendix G.3 starts on spanning arms when they are fixed, and on guesses when they are random.
START = {"fixed": "spanning", "random": "high"}
GREEDY, MOGLB, PARETO = "MORR-Greedy", "MOGLB-UCB", "Pareto UCB"


@dataclass(frozen=True)
class Scale:
    """How much to run. The paper gives the first two defaults, and the horizon is our choice."""

    instances: int = 10
    repeats: int = 10
    horizon: int = 1000

    def __post_init__(self) -> None:
        checks.count("instances", self.instances, least=2)  # an interval needs two
        checks.count("repeats", self.repeats)
        checks.count("horizon", self.horizon, least=20)


FULL = Scale()


class Entry(NamedTuple):
    """One policy on one kind of instance. ``value`` is its threshold λ, its c or its scale."""

    contexts: str
    size: str
    policy: str
    start: str
    value: float

    def build(self, n_features: int) -> Policy:
        """Return the policy."""
        if self.policy == MOGLB:
            return mb.MOGLBUCB(c=self.value, radius=1)
        if self.policy == PARETO:
            return mb.ParetoUCB(scale=self.value)
        initial = None if self.start == "spanning" else beta_set(n_features, self.start)
        return mb.MORRGreedy(threshold=self.value, initial=initial)


def beta_set(n_features: int, diversity: str) -> FloatArray:
    """Return Appendix G.3's guesses of ``"high"``, ``"moderate"`` or ``"low"`` diversity, (d, d).

    Each is a cyclic window of equal entries, of length 1. The paper has them for d = 5 and 10.
    """
    checks.choice("diversity", diversity, WINDOWS)
    if n_features not in WINDOWS[diversity]:
        raise ValueError(f"n_features is {n_features}, but the paper's β sets need 5 or 10.")
    length = WINDOWS[diversity][n_features]
    window = (np.arange(n_features) < length) / np.sqrt(length)
    return np.array([np.roll(window, shift) for shift in range(n_features)])


def instances(contexts: str, size: str, count: int) -> list[mb.FixedArms | mb.RandomContexts]:
    """Return the instances of a size such as ``"5/50/5"``, from the seeds 0, 1, …"""
    checks.choice("size", size, SIZES)
    d, k, m = map(int, size.split("/"))
    return [mb.paper_instance(d, k, m, seed=seed, contexts=contexts) for seed in range(count)]


def entries(
    contexts: str, policy: str, values: tuple[float, ...], starts: tuple[str, ...] = ()
) -> list[Entry]:
    """Return a policy's entries at every size. MORR-Greedy has its usual start by default."""
    starts = starts or (START[contexts] if policy == GREEDY else "none",)
    return [Entry(contexts, n, policy, *rest) for n in SIZES for rest in product(starts, values)]


FIXED, RANDOM = entries("fixed", GREEDY, THRESHOLDS), entries("random", GREEDY, THRESHOLDS)
G1 = FIXED + entries("fixed", MOGLB, (0.1, 1.0)) + entries("fixed", PARETO, (1.0,))
FIGURES: dict[str, list[Entry]] = {
    "1": [entry for entry in G1 if entry.size in (SIZES[0], SIZES[-1])],
    "G.1": G1,
    "G.2": RANDOM + entries("random", MOGLB, (0.1, 1.0)),
    "G.3": FIXED,
    "G.4": RANDOM,
    "G.5": entries("random", GREEDY, THRESHOLDS, tuple(WINDOWS)),
    "tuning": [
        *(e for c in START for e in entries(c, GREEDY, GRID, tuple(START.values()))),
        *(e for c in START for e in entries(c, MOGLB, GRID)),
        *entries("fixed", PARETO, GRID),
    ],
    "ablation": [],  # it has arms of its own, in ablation.py
}
