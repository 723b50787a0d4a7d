"""Find and check the columns of a user's table."""

import difflib
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from mobandit.checks import LARGEST, FloatArray

Names = Hashable | Iterable[Hashable]
MAX_LEVELS = 500  # each is a feature, and a policy keeps a matrix of features by features
TAKEN_FOR_BLANK = (
    "If the file has a word there, such as None or NA, pandas took it for a blank: read it with "
    "keep_default_na=False, na_values=['']."
)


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
    """Return the nearest name to ``name``, or else what keeps a header from being read."""
    by_key = {key(column): str(column) for column in frame.columns}
    nearest = difflib.get_close_matches(key(name), by_key, n=1, cutoff=0.7)
    advice = (
        f"Did you mean {by_key[nearest[0]]!r}?"
        if nearest
        else "If that is not your header, read the file with its separator (such as sep=';'), "
        "with skiprows= for lines above the header, or with names=[...] if it has none."
    )
    return f"The columns are {list(frame.columns)[:20]}. {advice}"


def refuse_shifted(frame: pd.DataFrame) -> None:
    """Refuse a table whose rows had one more field than its header.

    pandas then makes the first column an unnamed index, and leaves the last one empty.
    """
    index, last = frame.index, frame.columns[-1]
    if any(index.names) or str(last).startswith("Unnamed:") or not blank(frame.iloc[:, -1]).all():
        return
    if pd.api.types.is_integer_dtype(index) and index.is_unique:
        gaps = index.max() - index.min() >= len(index)
        if index.min() == 0 or (gaps and index.is_monotonic_increasing):
            return  # pandas' own row numbers, perhaps filtered
    raise ValueError(
        f"the last column, {last!r}, is empty, and the rows are labelled {index[:2].tolist()}, ... "
        "If the file's rows end in a separator that its header lacks, every column has moved by "
        "one: read it with index_col=False. If all is in place, pass frame.rename_axis('row')."
    )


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


def require_filled(column: pd.Series, advice: str = "") -> None:
    """Refuse a column with a missing cell."""
    missing = column.index[blank(column).to_numpy()]
    if len(missing):
        raise ValueError(
            f"column {column.name!r} has no value in row {missing[0]} ({len(missing)} missing in "
            f"all). Fill those rows, or drop them with frame.dropna(subset=[{column.name!r}]). "
            f"{advice}".strip()
        )


def numbers(column: pd.Series, is_feature: bool) -> FloatArray:
    """Return a column as finite numbers, with NaN for a blank, or say what stands in the way."""
    cells, advice = column, "Write plain numbers, with no units, symbols or spaces in them."
    if not pd.api.types.is_any_real_numeric_dtype(column) and column.dtype != bool:
        cells = column.astype(str).str.strip().replace({"True": "1", "False": "0"})
        written = cells[column.map(lambda cell: isinstance(cell, str)).to_numpy(dtype=bool)]
        dotted = written[written.str.contains(".", regex=False)]
        if len(dotted) and dotted.str.fullmatch(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?").all():
            raise ValueError(
                f"column {column.name!r} holds the text {dotted.iloc[0]!r} in row "
                f"{dotted.index[0]}. If the point separates thousands, read the file with "
                "decimal=',' and thousands='.'. If not, convert the column with pandas.to_numeric."
            )
        if written.str.fullmatch(r"[-+]?[\d.]*\d,\d[\d,.]*").any():
            advice = "Read the file with decimal=',' or thousands=',', whichever the comma means."
    values = pd.to_numeric(cells, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    bad = np.flatnonzero(~(np.abs(values) <= LARGEST) & ~blank(column).to_numpy())
    if not len(bad):
        return values
    cell, row = str(column.iloc[bad[0]]), column.index[bad[0]]
    if not np.isnan(values[bad[0]]):
        raise ValueError(
            f"column {column.name!r} holds {cell} in row {row}. Drop or mend that row."
        )
    if not any(map(str.isdigit, cell)) or cell.startswith("#"):  # or a spreadsheet's #DIV/0!
        advice = (
            f"If that marks a missing value, read the file with na_values=['', {cell!r}]. If the "
            "row holds units or a second header, delete it."
        )
    if is_feature and np.isnan(values).all():
        advice += " If the column holds categories, name it in categorical=."
    raise ValueError(f"column {column.name!r} holds text, such as {cell!r} in row {row}. {advice}")


def indicators(column: pd.Series) -> FloatArray:
    """Return a 0/1 column for each category but the first, which the intercept stands for."""
    require_filled(column, TAKEN_FOR_BLANK)
    codes, levels = pd.factorize(column.astype(str).str.split().str.join(" "))
    if len(levels) > MAX_LEVELS:
        raise ValueError(
            f"column {column.name!r} has {len(levels)} categories, and the most is {MAX_LEVELS}. "
            "Merge the rare ones or, if it names the rows, leave it out of the features."
        )
    folded = levels.str.casefold()
    if column.dtype != "category" and folded.has_duplicates:
        alike = levels[folded == folded[folded.duplicated()][0]].tolist()
        raise ValueError(
            f"column {column.name!r} has the categories {alike}, which differ only in case. If "
            "they are one, convert the column with .str.lower(); if not, with .astype('category')."
        )
    return np.equal.outer(codes, np.arange(1, len(levels))).astype(float)


def row_labels(frame: pd.DataFrame, names: list[Hashable]) -> list[str]:
    """Return a name for each row: its cells in the ``names`` columns, or else its index."""
    if not names:
        return [f"row {index}" for index in frame.index]
    for name in names:
        require_filled(frame[name], TAKEN_FOR_BLANK)
    # An empty row makes pandas read whole numbers as floats; convert_dtypes undoes that.
    cells = frame[names].convert_dtypes().astype(str).to_numpy().tolist()
    return [" ".join(" ".join(row).split()) for row in cells]
