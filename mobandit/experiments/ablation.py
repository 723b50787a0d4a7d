"""Keep the arms, and turn the objectives' diversity from none to full."""

from typing import Any

import numpy as np

import mobandit as mb
from mobandit.checks import FloatArray
from mobandit.experiments.design import SIZES, Scale
from mobandit.problems.instances import unit_rows

ANGLES = (0, 15, 30, 45, 60, 75, 90)
NOISES = (0.1, 1.0)
D, K, M = map(int, SIZES[0].split("/"))
THRESHOLD = 0.01


def fan(angle: float) -> FloatArray:
    """Return θ_1 = e_1, and each other θ_m turned from it towards e_m by ``angle`` degrees."""
    turn = np.radians(angle)
    return unit_rows(np.cos(turn) * np.eye(D)[0] + np.sin(turn) * np.eye(M))


def measure(policy: mb.MORRGreedy, angle: int, noise: float, scale: Scale) -> dict[str, FloatArray]:
    """Return each set of arms' averages. There are four times as many sets as ``instances``."""
    # Arms uniform on the sphere favour no direction, so no angle gets easier objectives.
    sets = unit_rows(np.random.default_rng(0).standard_normal((4 * scale.instances, K, D)))
    problems = [mb.FixedArms(arms, fan(angle), noise) for arms in sets]
    result = mb.simulate(problems, policy, scale.horizon, scale.repeats, record="features")
    by_run = {
        "regret": result.final_regret,
        "loss": result.turn_losses.sum(axis=1),
        "locked": result.locked(0.05)[:, np.unique(result.targets)].mean(axis=1),
        "min_eigenvalue": np.linalg.eigvalsh(result.features.mT @ result.features)[:, 0],
    }
    return {name: values.reshape(len(sets), -1).mean(axis=1) for name, values in by_run.items()}


def ablate(noise: float, scale: Scale) -> list[dict[str, Any]]:
    """Return the rows for one level of noise. ``excess`` is the loss less that at 0°, paired."""
    turns = mb.MORRGreedy(threshold=THRESHOLD)
    alone = mb.MORRGreedy(threshold=THRESHOLD, frequencies=np.eye(M)[0])
    cases = [*((turns, angle) for angle in ANGLES), (alone, 0)]
    found = [measure(policy, angle, noise, scale) for policy, angle in cases]
    where = {"contexts": "sphere", "size": SIZES[0], "start": "spanning", "value": THRESHOLD}
    rows = []
    for (policy, angle), measures in zip(cases, found, strict=True):
        case = {**where, "policy": policy.name, "noise": noise, "angle": angle}
        for name, values in {**measures, "excess": measures["loss"] - found[0]["loss"]}.items():
            interval = mb.interval(values)
            numbers = {"mean": interval.mean, "half_width": interval.half_width}
            rows.append({**case, "measure": name, "round": scale.horizon, **numbers})
    return rows
