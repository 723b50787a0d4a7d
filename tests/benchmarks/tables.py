"""The nine real tables."""

from pathlib import Path

import moocore
import numpy as np
import pandas as pd

import mobandit as mb
from mobandit.tables.datasets import OBJECTIVES

SET_ASIDE = ["cars", "SS-D", "SS-L"]  # every third by name; they had no part in GPUCB's design


def tables():
    """Yield each table's name, its rows, and the arguments that name its columns."""
    for name, goals in OBJECTIVES.items():
        frame = mb.load_table(name)
        features = list(frame.columns.drop(sum(goals.values(), []))[1:])
        yield name, frame, {"features": features, **goals}
    for path in sorted(Path(__file__).with_name("moot").glob("*.csv")):
        frame = pd.read_csv(path)
        roles = {"features": [c for c in frame if c[-1] not in "+-X"]}
        roles |= {"maximize": [c for c in frame if c[-1] == "+"]}
        yield path.stem, frame, roles | {"minimize": [c for c in frame if c[-1] == "-"]}


def shuffled(frame, roles, repeats, **options):
    """Return a problem for each repeat, with the rows in an order of its own."""
    orders = [np.random.default_rng(seed).permutation(len(frame)) for seed in range(repeats)]
    return [mb.from_table(frame.iloc[order], **roles, **options) for order in orders]


def missed(outcomes, rows):
    """Return the share of the hypervolume above the median row that ``rows`` lack."""
    above = outcomes - np.median(outcomes, axis=0)
    whole, part = (moocore.hypervolume(-y, ref=0 * above[0]) for y in (above, above[rows]))
    return 1 - part / whole


def campaign(frame, roles, seed, batch=2, budget=50, noise=0.0):
    """Fill a blank sheet as `suggest` asks. Return the rows, and its errors in standard errors."""
    goals = [*roles.get("maximize", []), *roles.get("minimize", [])]
    rng = np.random.default_rng(seed)
    truth = frame[goals] + noise * frame[goals].std().to_numpy() * rng.normal(size=(len(frame), len(goals)))
    sheet, rows, errors = frame.assign(**dict.fromkeys(goals, np.nan)), [], []
    while len(rows) < budget:
        asked = mb.suggest(sheet, **roles, n=batch, seed=seed)
        sheet.loc[asked.index, goals] = found = truth.loc[asked.index]
        rows += list(asked.index)
        errors += [(found[g] - asked[f"{g}_predicted"]) / asked[f"{g}_se"] for g in goals]
    return rows, np.concatenate(errors[2 * len(goals) :])
