"""A user's table as numbers, for ``from_table`` and ``suggest`` alike."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from mobandit.checks import FloatArray
from mobandit.tables import columns
from mobandit.tables.columns import Names


class Sheet(NamedTuple):
    frame: pd.DataFrame  # the rows that hold anything
    features: FloatArray  # (rows, p), in the table's units, with 0/1 columns for categories
    outcomes: FloatArray  # (rows, M), in the table's units; NaN where not yet measured
    signs: FloatArray  # (M,), 1 to maximise and −1 to minimise
    objectives: list[Hashable]  # the table's own names


def read_sheet(
    frame: pd.DataFrame,
    features: Names,
    maximize: Names | None,
    minimize: Names | None,
    categorical: Names | None,
    blanks: bool = False,
) -> Sheet:
    """Check the named columns. With ``blanks``, an objective's cells may be empty."""
    frame = columns.without_empty_rows(frame)
    inputs = columns.find(frame, "features", features)
    more = columns.find(frame, "maximize", maximize)
    less = columns.find(frame, "minimize", minimize)
    categories = columns.find(frame, "categorical", categorical)
    if not inputs:
        raise ValueError("features is empty. Name at least one column that describes the rows.")
    if not more + less:
        raise ValueError("there is no objective. Name a column in maximize or in minimize.")
    if both := [name for name in more if name in less]:
        raise ValueError(f"column {both[0]!r} is in both maximize and minimize. Choose one.")
    if stray := [name for name in categories if name not in inputs]:
        raise ValueError(f"categorical names {stray[0]!r}, which is not in features. Add it there.")

    columns.refuse_totals(frame, more + less)
    described = [
        columns.indicators(frame[name])
        if name in categories or frame[name].dtype == "category"
        else columns.numbers(frame[name], is_feature=True)
        for name in inputs
    ]
    outcomes = [
        columns.numbers(frame[name], is_feature=False, blanks=blanks) for name in more + less
    ]
    signs = np.repeat([1.0, -1.0], [len(more), len(less)])
    return Sheet(frame, np.column_stack(described), np.column_stack(outcomes), signs, more + less)
