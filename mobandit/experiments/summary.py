"""The table of results: picking rows from it, and the small copy that ships with the package."""

from pathlib import Path

import numpy as np
import pandas as pd

from mobandit import checks
from mobandit.experiments.design import FIGURES, FULL, MOGLB, Entry

PATH = Path(__file__).with_name("summary.csv")
KEYS = [*Entry._fields, "noise", "angle", "measure", "round"]
PLOTTED = {"G.3": "fairness", "G.4": "fairness", "tuning": "", "ablation": ""}  # else the regret


def curve_rounds(horizon: int) -> list[int]:
    """Return the rounds at which regret is read, evenly spaced on a logarithmic axis."""
    return np.unique(np.geomspace(10, horizon, 25).round().astype(int)).tolist()


def select(table: pd.DataFrame, **where: object) -> pd.DataFrame:
    """Return the rows whose columns have these values, as in ``select(table, size="5/50/5")``."""
    for column, value in where.items():
        checks.choice("column", column, KEYS)
        table = table[table[column] == value]
    if table.empty:
        raise ValueError(f"table has no row with {where}. Run a figure that measures it.")
    return table


def rows_of(figure: str, table: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that belong to a figure."""
    checks.choice("figure", figure, FIGURES)
    if figure == "ablation":
        return select(table, contexts="sphere")
    mine = table.set_index(list(Entry._fields)).index.isin(FIGURES[figure])
    return table[mine & table["measure"].str.startswith(PLOTTED.get(figure, "regret"))]


def summarize(table: pd.DataFrame) -> pd.DataFrame:
    """Return the rows worth storing: all at the horizon, and nine points of the curves drawn."""
    curves = [row for name in ("G.1", "G.2", "G.5") for row in rows_of(name, table).index]
    drawn = table.index.isin(curves) | (table["policy"] == MOGLB)
    early = drawn & table["round"].isin(curve_rounds(FULL.horizon)[::3])
    return table[early | (table["round"] == FULL.horizon)].reset_index(drop=True)


def write(table: pd.DataFrame, path: Path) -> None:
    """Write a table as CSV, to four significant digits."""
    table.to_csv(path, index=False, float_format="%.4g", lineterminator="\n")


def stored() -> pd.DataFrame:
    """Return the summary of the full-scale run, with the columns that :func:`run` gives."""
    return pd.read_csv(PATH)
