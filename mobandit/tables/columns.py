"""Find and check the columns of a user's table."""

import difflib
import re
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from mobandit.checks import LARGEST, FloatArray

Names = Hashable | Iterable[Hashable]


def key(name: object) -> str:
    """Return a column name without its case and its surrounding spaces."""
    return " ".join(str(name).split()).casefold()


def blank(column: pd.Series) -> pd.Series:
    """Return which cells hold nothing, or only spaces."""
    if pd.api.types.is_numeric_dtype(column):
        return column.isna()
    return column.isna() | (column.astype(str).str.strip() == "")


def without_empty_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of ``frame`` that hold anything."""
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(
            f"frame must be a pandas DataFrame, but is a {type(frame).__name__}. "
            "Read a file with pandas.read_csv or pandas.read_excel first."
        )
    empty = np.ones(len(frame), dtype=bool)
    for _, column in frame.items():
        empty &= blank(column).to_numpy()
    if (~empty).sum() < 2:
        raise ValueError(
            f"frame has {(~empty).sum()} rows with data. Give at least two to compare."
        )
    return frame[~empty]


def find(frame: pd.DataFrame, argument: str, names: Names | None) -> list[Hashable]:
    """Return the table's own names for the columns that ``argument`` lists."""
    if names is None:
        return []
    if isinstance(names, set | frozenset):
        raise TypeError(f"{argument} is a set, whose order changes from run to run. Give a list.")
    found: list[Hashable] = []
    for name in [names] if isinstance(names, str) or not isinstance(names, Iterable) else names:
        matches = [column for column in frame.columns if key(column) == key(name)]
        if not matches:
            raise ValueError(f"{argument} names {name!r}, which is no column. {hint(frame, name)}")
        if len(matches) > 1:
            raise ValueError(
                f"{argument} names {name!r}, which fits {matches}. Rename all but one."
            )
        if isinstance(name, str) and f"{matches[0]}.1" in frame.columns:
            raise ValueError(
                f"{argument} names {name!r}, but there is also a column '{matches[0]}.1', which is "
                "how pandas marks a repeated header. Rename or drop one of the two."
            )
        if matches[0] in found:
            raise ValueError(f"{argument} names {name!r} twice. List each column once.")
        found += matches
    return found


def hint(frame: pd.DataFrame, name: object) -> str:
    """Return the likeliest reason why the table has no column called ``name``."""
    columns = [str(column) for column in frame.columns]
    if isinstance(name, int) and all(isinstance(column, str) for column in frame.columns):
        return f"Give names, not positions. The columns are {columns[:20]}."
    advice = []
    top = [" ".join(map(key, row)) for row in frame.head(10).to_records().tolist()]
    if any(re.search(rf"(?<!\w){re.escape(key(name))}(?!\w)", row) for row in top):
        advice.append("That name is among the first rows: skip the lines above it, with skiprows=.")
    marks = [mark for mark in ";\t|," if any(mark in text for text in columns)]
    if len(columns) == 1 or any(key(name) in key(text).split(";") for text in columns):
        example = f"sep={marks[0]!r}" if marks else "sep=';'"
        advice.append(f"The columns were not split: give the separator, such as {example}.")
    words = re.split(r"[\s;]+", " ".join(columns))
    if sum(bool(re.fullmatch(r"[-+]?\d[\d.,]*", word)) for word in words) > len(words) / 2:
        advice.append("The header looks like data: if there is none, give names=[...].")
    if not advice:
        by_key = {key(column): column for column in columns}
        nearest = difflib.get_close_matches(key(name), by_key, n=1)
        advice += [f"Did you mean {by_key[match]!r}?" for match in nearest]
    return " ".join([*advice, f"The columns are {columns[:20]}."])


def in_order(frame: pd.DataFrame, noise: Any, objectives: list[Hashable]) -> Any:
    """Return ``noise`` in the order of the objectives if it names them, and otherwise as it is."""
    named = isinstance(noise, pd.Series) and not isinstance(noise.index, pd.RangeIndex)
    if not named and not isinstance(noise, Mapping):
        return noise
    names = find(frame, "noise", list(noise.keys()))
    if set(names) != set(objectives):
        raise ValueError(
            f"noise names {names}, but the objectives are {objectives}. Give one entry for each."
        )
    sizes = [size for _, size in noise.items()]
    return [sizes[names.index(name)] for name in objectives]


def refuse_totals(frame: pd.DataFrame, objectives: list[Hashable]) -> None:
    """Refuse a row of sums or averages, which would otherwise play as an arm."""
    words = {"total", "totals", "grand total", "sum", "average", "mean"}
    values = frame[objectives].apply(pd.to_numeric, errors="coerce").to_numpy(dtype=float)
    for row in range(max(2, len(frame) - 3), len(frame)):
        named = words & {key(cell).rstrip(":") for cell in frame.iloc[row]}
        expected = [values[:row].sum(axis=0), values[:row].mean(axis=0)]
        if named and np.isclose(values[row], expected, rtol=0.01).any():
            raise ValueError(
                f"row {frame.index[row]} is the {named.pop()} of the rows above it. Delete it, "
                "or read the file with skipfooter=."
            )


def require_filled(column: pd.Series) -> None:
    """Refuse a column with a missing cell."""
    missing = column.index[blank(column).to_numpy()]
    if len(missing):
        raise ValueError(
            f"column {column.name!r} has no value in row {missing[0]} ({len(missing)} missing in "
            "all). Drop those rows with frame.dropna(), or fill them."
        )


def numbers(column: pd.Series, is_feature: bool, blanks: bool = False) -> FloatArray:
    """Return a column as finite numbers, or say what stands in the way. ``blanks`` become NaN."""
    if blanks:
        values, filled = np.full(len(column), np.nan), ~blank(column).to_numpy()
        values[filled] = numbers(column[filled], is_feature)
        return values
    require_filled(column)
    text = column
    if not pd.api.types.is_any_real_numeric_dtype(column) and column.dtype != bool:
        text = column.astype(str).str.strip().replace({"True": "1", "False": "0"})
    values = pd.to_numeric(text, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    bad = np.flatnonzero(~(np.abs(values) <= LARGEST))
    if not len(bad):
        return values
    cell, row = str(column.iloc[bad[0]]), column.index[bad[0]]
    if not np.isnan(values[bad[0]]):
        raise ValueError(
            f"column {column.name!r} holds {cell} in row {row}. Drop or mend that row."
        )
    if key(cell) == key(column.name):
        advice = "That row repeats the header: delete it."
    elif re.fullmatch(r"\s*[-+]?[\d.]*\d,\d[\d,.]*\s*", cell):
        advice = "Read the file with decimal=',' or thousands=',', whichever the comma means."
    elif re.search(r"\d", cell) and not cell.startswith("#"):  # not a spreadsheet's #DIV/0!
        advice = "Write plain numbers, with no units, symbols or spaces in them."
    else:
        advice = (
            f"If that marks a missing value, read the file with na_values={cell!r} and drop or "
            "fill those rows."
        )
    if bad.tolist() == [0]:
        advice += " If that row holds units, skip it with skiprows=[1]."
    if is_feature and len(bad) == len(values):
        advice += " If the column holds categories, name it in categorical=."
    raise ValueError(f"column {column.name!r} holds text, such as {cell!r} in row {row}. {advice}")


def indicators(column: pd.Series) -> FloatArray:
    """Return a 0/1 column for each category but the first, which the intercept stands for."""
    require_filled(column)
    in_order_met, _ = pd.factorize(column.map(key).astype(str))
    return pd.get_dummies(in_order_met, drop_first=True).to_numpy(dtype=float)


def row_labels(frame: pd.DataFrame, names: list[Hashable]) -> list[str]:
    """Return a name for each row: its cells in the ``names`` columns, or else its index."""
    if not names:
        return [f"row {index}" for index in frame.index]
    for name in names:
        require_filled(frame[name])
    # An empty row makes pandas read whole numbers as floats; convert_dtypes undoes that.
    cells = frame[names].convert_dtypes().astype(str).to_numpy().tolist()
    return [" ".join(" ".join(row).split()) for row in cells]
