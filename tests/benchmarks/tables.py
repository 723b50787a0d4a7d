"""The real tables: thirteen that helped to design GPUCB, and three that were set aside."""

from pathlib import Path

import moocore
import numpy as np
import pandas as pd

import mobandit as mb
from mobandit.tables.datasets import OBJECTIVES

DATA = Path(__file__).with_name("data")


def tables():
    """Yield each table's name, its rows, and the arguments that name its columns."""
    for name, goals in OBJECTIVES.items():
        frame = mb.load_table(name)
        features = list(frame.columns.drop(sum(goals.values(), []))[1:])
        yield name, frame, {"features": features, **goals}
    for path in sorted(DATA.rglob("*.csv")):
        frame = pd.read_csv(path)
        roles = {"features": [c for c in frame if c[-1] not in "+-X"]}
        roles |= {"categorical": list(frame[roles["features"]].select_dtypes(exclude="number"))}
        roles |= {"maximize": [c for c in frame if c[-1] == "+"]}
        yield path.stem, frame, roles | {"minimize": [c for c in frame if c[-1] == "-"]}


def groups(names):
    """Group ``names`` by their folder of data. Nine tables have no folder of their own."""
    folders = {path.stem: path.parent.name for path in DATA.glob("*/*.csv")}
    grouped = {}
    for name in names:
        grouped.setdefault(folders.get(name, "the nine"), []).append(name)
    return grouped.items()


def shuffled(frame, roles, repeats, **options):
    """Return a problem for each repeat, with the rows in an order of its own."""
    orders = [np.random.default_rng(seed).permutation(len(frame)) for seed in range(repeats)]
    return [mb.from_table(frame.iloc[order], **roles, **options) for order in orders]


def missed(outcomes, rows):
    """Return the share of the hypervolume above the median row that ``rows`` lack."""
    above = outcomes - np.median(outcomes, axis=0)
    whole, part = (moocore.hypervolume(-y, ref=0 * above[0]) for y in (above, above[rows]))
    return 1 - part / whole


def campaign(frame, roles, seed):
    """Make 50 measurements as `suggest` asks, two at a time, from a blank sheet.

    Return the rows, and how many standard errors each result fell from its prediction.
    """
    goals = [*roles.get("maximize", []), *roles.get("minimize", [])]
    sheet, rows, errors = frame.assign(**dict.fromkeys(goals, np.nan)), [], []
    while len(rows) < 50:
        asked = mb.suggest(sheet, **roles, n=2, seed=seed)
        sheet.loc[asked.index, goals] = found = frame.loc[asked.index, goals]
        rows += list(asked.index)
        for goal in goals:
            known = asked[np.isfinite(asked[f"{goal}_se"])]
            errors += list(
                (found[goal] - known[f"{goal}_predicted"]).dropna() / known[f"{goal}_se"]
            )
    return rows, errors
