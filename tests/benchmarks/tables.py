"""The nine real tables."""

from pathlib import Path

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
