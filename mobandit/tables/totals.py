"""Recognise a row of sums or averages by its arithmetic, whatever it is called.

In a small table or a designed grid, an honest row may well equal the sum or the average of some
others. So a row is refused only if it sums up the whole table exactly, or if its agreement
with some of it is too close to be chance.
"""

from collections.abc import Iterator

import numpy as np

from mobandit.checks import BoolArray, FloatArray, IntArray

ROUNDING = 0.02  # a cell that is this near a sum or an average, relatively, may be one
CHANCE = 3e-4  # of a coincidence, below which we no longer believe in one
FEW_LEVELS = 6  # a feature that repeats so few values was probably designed


def find_total(values: FloatArray, is_objective: BoolArray) -> tuple[int, IntArray] | None:
    """Return a row of ``values`` that sums or averages others, and those others. NaN is blank."""
    n, filled = len(values), ~np.isnan(values)
    if n < 4:  # the third of three rows is too easily the sum or the middle of the other two
        return None
    if len(rows := exact_totals(values, is_objective)):
        return rows[-1], np.delete(np.arange(n), rows[-1])
    sums, counts = (np.pad(a.cumsum(0), [(1, 0), (0, 0)]) for a in (np.nan_to_num(values), filled))
    for starts, stops in blocks(values, sums, is_objective):
        inside = ((starts <= np.arange(n)) & (np.arange(n) < stops))[:, None]
        total = sums[stops] - sums[starts] - inside * np.nan_to_num(values)
        count = counts[stops] - counts[starts] - inside * filled
        misses = np.abs([values - total, values - total / np.maximum(count, 1)])
        agrees = (misses <= ROUNDING * np.abs(values)).any(axis=0) & (count > 1)
        # A row is worth weighing if two thirds of its cells agree, or all of its objectives do.
        most = 3 * agrees.sum(axis=1) >= 2 * (filled & (count > 1)).sum(axis=1)
        outcomes = (agrees | ~filled)[:, is_objective].all(1) & agrees[:, is_objective].any(1)
        likely = np.flatnonzero((most | outcomes) & agrees.any(axis=1))
        # In a long table many rows come near, so only the closest are weighed. Zeros, and copies
        # of the row above, agree too easily to count as close.
        telling = agrees & (values != 0) & (values != np.roll(values, 1, axis=0))
        relative = np.divide(misses.min(0), np.abs(values), np.ones(values.shape), where=telling)
        for row in likely[np.log(relative[likely] + 1e-9).sum(axis=1).argsort()[:3]].tolist():
            block = np.setdiff1d(np.arange(starts[row], stops[row]), row)
            places = 1 if row in (0, n - 1) and len(block) == n - 1 else n  # it had to choose from
            if places * chance(values, row, block, agrees[row], is_objective) < CHANCE:
                return row, block
    return None


def exact_totals(values: FloatArray, is_objective: BoolArray) -> IntArray:
    """Return the rows that are, in every cell, the sums of all the others or their averages.

    Small whole numbers agree so easily that :func:`chance` would excuse these.
    """
    blank, cells = np.isnan(values), np.nan_to_num(values)
    sums, counts = cells.sum(axis=0) - cells, (~blank).sum(axis=0) - ~blank
    terms = (cells != 0).sum(axis=0) - (cells != 0)  # a sum of one term is only a copy
    is_sum = (np.isclose(cells, sums, rtol=1e-9, atol=0) | blank).all(axis=1)
    is_sum &= ((cells != 0) & (terms > 1))[:, is_objective].any(axis=1)
    is_sum &= (np.count_nonzero(cells, axis=1) > 1) & (cells.any(axis=1).sum() > 3)
    # A design's centre is its average too, but has no fraction where all other results are whole.
    fractions = cells % 1 > 0
    is_mean = (fractions & (fractions.sum(axis=0) == 1) & (counts > 2))[:, is_objective].any(axis=1)
    miss = np.abs(cells - sums / np.maximum(counts, 1))
    is_mean &= ((miss <= np.where(fractions, 0.05, 0) + 1e-9) | blank).all(axis=1)
    return np.flatnonzero(is_sum | is_mean)


def blocks(
    values: FloatArray, sums: FloatArray, is_objective: BoolArray
) -> Iterator[tuple[IntArray, IntArray]]:
    """Yield, for each row, the start and the stop of a run of rows that it might sum up."""
    rows = np.arange(len(values))
    top, foot = 0 * rows, 0 * rows + len(values)
    yield from [(top, foot), (top, rows), (rows + 1, foot)]
    # A subtotal's own size says how far up or down its group must reach.
    for column in np.flatnonzero(is_objective)[:3]:
        sizes = np.abs(np.nan_to_num(values[:, column]))
        running = np.append(0, sizes.cumsum())
        halfway = (running[1:] + running[:-1]) / 2
        yield halfway.searchsorted(running[:-1] - sizes).clip(0, rows), rows
        yield rows + 1, halfway.searchsorted(running[1:] + sizes).clip(rows + 1, foot)


def chance(
    values: FloatArray, row: int, block: IntArray, agrees: BoolArray, is_objective: BoolArray
) -> float:
    """Return a rough chance that an honest ``row`` would agree so well with the ``block``.

    It is a product over the columns that agree, of the cell's miss over the spread that an honest
    cell would have.
    """
    others, product = np.delete(values, row, axis=0), 1.0
    for column in np.flatnonzero(agrees):
        if in_proportion(values[np.append(block, row), : column + 1][:, agrees[: column + 1]]):
            continue  # such as power to load in a sweep: if the loads add up, so must the powers
        cell, part = values[row, column], without_blanks(values[block, column])
        rest = without_blanks(others[:, column])
        step, levels = grain(np.append(rest, cell)), len(np.unique(rest))
        # So far as a column follows linearly from earlier ones, it agrees whenever they do.
        free = unexplained(others[:, : column + 1][:, agrees[: column + 1]])
        if abs(cell - part.sum()) <= abs(cell - part.mean()):
            # The further a sum lies from the usual values, the rarer it is in an honest row.
            miss, spread = abs(cell - part.sum()), max(np.abs(rest - np.median(rest)).mean(), step)
            spread *= (1 + ((cell - np.median(rest)) / spread) ** 2 / 2) * free
        else:
            miss, spread = abs(cell - part.mean()), part.std() * free
            centre = abs(cell - (part.min() + part.max()) / 2) <= 0.01 * part.std()
            if not is_objective[column] and (centre or levels <= min(FEW_LEVELS, len(rest) - 1)):
                continue  # a design's centre point is the average of the design
        product *= min(1, max(max(3 * miss, step) / max(spread, step), np.mean(rest == cell)))
        if grain(rest) > 1.5 * step:  # such as the only fraction among whole numbers
            product /= min(len(rest), 10)
    disagreeing = int((~agrees & ~np.isnan(values[row])).sum())
    return product * 3.0**disagreeing  # each such cell speaks for an honest row


def in_proportion(table: FloatArray) -> bool:
    """Return whether the last column is a multiple of an earlier one, but for rounding."""
    x, y = table[:, :-1], table[:, -1:]
    return bool((np.isclose(x * y[-1], y * x[-1], rtol=1e-3, atol=0).all(0) & (x[-1] != 0)).any())


def unexplained(table: FloatArray) -> float:
    """Return the share of the last column's spread that the others leave unexplained."""
    table = table[~np.isnan(table).any(axis=1)]
    if len(table) < 3:
        return 1.0
    centred = table - table.mean(axis=0)
    centred /= np.maximum(np.linalg.norm(centred, axis=0), 1e-150)
    x, y = centred[:, :-1], centred[:, -1]
    return float(np.linalg.norm(y - x @ np.linalg.lstsq(x, y)[0]))


def without_blanks(column: FloatArray) -> FloatArray:
    return column[~np.isnan(column)]


def grain(column: FloatArray) -> float:
    """Return the largest step of which all the values are multiples, to twelve digits."""
    digit = 10.0 ** (np.ceil(np.log10(np.abs(column).max() + 1e-200)) - 12)
    return float(digit * max(1, np.gcd.reduce(np.rint(column / digit).astype(np.int64))))
