"""A user's table as numbers, for ``from_table`` and ``suggest`` alike."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from mobandit.checks import FloatArray
from mobandit.tables import columns
from mobandit.tables.columns import Names
from mobandit.tables.totals import find_total

UNMEASURED = "If they are not yet measured, mb.suggest will say which of them to measure next."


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
    whole, frame = frame, columns.without_empty_rows(frame)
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

    objectives = more + less
    unmeasured = blanks and all(columns.blank(frame[name]).all() for name in objectives)
    if not unmeasured:  # a new sheet's last column is empty for a better reason
        columns.refuse_shifted(whole)

    plain = [name for name in inputs if not is_category(frame, name, categories)]
    values = {name: columns.numbers(frame[name], name in plain) for name in plain + objectives}
    is_objective = np.array([name in objectives for name in values])
    if found := find_total(np.column_stack(list(values.values())), is_objective):
        row, block = frame.index[found[0]], frame.index[found[1]]
        raise ValueError(
            f"row {row} holds the sums or averages of {len(block)} others, from row {block[0]} to "
            f"row {block[-1]}. Delete it and any like it, with frame.drop(index=...)."
        )
    for name in plain:
        columns.require_filled(frame[name])
    for name in [] if blanks else objectives:
        columns.require_filled(frame[name], UNMEASURED)
    described = [values[n] if n in plain else columns.indicators(frame[n]) for n in inputs]
    outcomes = np.column_stack([values[name] for name in objectives])
    signs = np.repeat([1.0, -1.0], [len(more), len(less)])
    return Sheet(frame, np.column_stack(described), outcomes, signs, objectives)


def is_category(frame: pd.DataFrame, name: Hashable, categories: list[Hashable]) -> bool:
    return name in categories or frame[name].dtype == "category"


def feature_labels(frame: pd.DataFrame, features: Names, categorical: Names | None) -> list[str]:
    """Return the name of the column behind each of a sheet's features."""
    labels, categories = [], columns.find(frame, "categorical", categorical)
    for name in columns.find(frame, "features", features):
        several = is_category(frame, name, categories)
        labels += [str(name).strip()] * (columns.indicators(frame[name]).shape[1] if several else 1)
    return labels
