"""What to measure next, from a table that is partly filled in."""

from collections.abc import Hashable, Iterable
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np

from mobandit import checks
from mobandit.checks import BoolArray, FloatArray
from mobandit.policies.gaussian_process import Posterior, fit
from mobandit.policies.gp_ucb import AIMS, front_scores, optimistic
from mobandit.policies.measurements import Measurements, Scales, designs, middle_ranks

if TYPE_CHECKING:
    from pandas import DataFrame

    from mobandit.tables.columns import Names

OPTIMISM = 1.25  # tuned: the bonus in standard errors. It is fixed, as a search never settles
STEPS = 30  # of the fit, which starts afresh at every call
MAX_NUMBERS = 10**8  # objectives × rows × designs measured; the working arrays are a few of these


def suggest(
    frame: "DataFrame",
    features: "Names",
    maximize: "Names | None" = None,
    minimize: "Names | None" = None,
    *,
    n: int = 3,
    aim: str = "front",
    pending: Iterable[Hashable] = (),
    categorical: "Names | None" = None,
    seed: int = 0,
) -> "DataFrame":
    """Return ``n`` different rows of ``frame`` to measure next, by optimism as in :class:`GPUCB`.

    A row whose objectives are all empty is a candidate, and the others are measurements. An
    empty cell among filled ones is a result still awaited. An objective that is filled in on every
    row, such as a cost, is taken as known and does not count. Rows with equal features are repeats
    of one design. The table is the only state, and is not changed.

    Each objective gains two columns in the table's units: ``<name>_predicted``, and
    ``<name>_se``, the standard error with which that predicts the row's measurement. It is
    infinite until the objective has two different results; with none, the prediction is 0.

    Args:
        frame: the table. It, ``features``, ``maximize``, ``minimize`` and ``categorical`` are as
            for :func:`from_table`.
        n: how many rows to return, the most promising first.
        aim: ``"front"`` seeks the whole front, and ``"turns"`` each objective's best.
        pending: the index labels of rows that are being measured, and so are not suggested.
        seed: breaks ties, as on a blank sheet.

    >>> import mobandit as mb, numpy as np, pandas as pd
    >>> sheet = pd.DataFrame({"heat": range(0, 90, 10), "crust": np.nan})
    >>> sheet.loc[[0, 2, 4, 6, 8], "crust"] = [0, 6, 8, 7, 2]
    >>> mb.suggest(sheet, "heat", maximize="crust", n=1).round()
       heat  crust  crust_predicted  crust_se
    5    50    NaN              8.0       2.0
    """
    from mobandit.tables.frames import TextFrame
    from mobandit.tables.sheet import read_sheet

    checks.choice("aim", aim, AIMS)
    n, rng = checks.count("n", n), np.random.default_rng(checks.count("seed", seed, least=0))
    sheet = read_sheet(frame, features, maximize, minimize, categorical, blanks=True)
    arms, rewards = sheet.features, sheet.signs * sheet.outcomes
    given = ~np.isnan(rewards).any(axis=0)  # such as a cost, which follows from the recipe
    empty = np.isnan(rewards[:, ~given]).all(axis=1) & ~given.all()
    awaited = empty & pending_rows(sheet.frame, pending)
    free = empty & ~awaited
    if free.sum() < n:
        raise ValueError(
            f"n is {n}, but the number of candidates in frame is {free.sum()}. Those are the rows "
            "that are not pending and whose objectives are empty. Add such rows, or lower n."
        )

    design = designs(arms)
    if rewards.size * (len(set(design[~free].tolist())) + n) > MAX_NUMBERS:
        raise ValueError(
            f"frame is too large: its rows × objectives × designs measured or asked for must be "
            f"at most {MAX_NUMBERS:.0e}. Keep a random sample of the candidates."
        )
    scales = Scales(arms)

    def learn(results: FloatArray, rows: slice | list[int]) -> Posterior:
        data = Measurements(arms.shape[1], len(sheet.signs))
        for x, y in zip(arms[~free], results[~free], strict=True):
            data.add(x, y)
        return Posterior(data, scales, fit(data, scales, None, STEPS, warped=False), arms[rows])

    ranked = np.apply_along_axis(normal_scores, 0, rewards)
    posterior = learn(ranked, slice(None))
    posterior.mean[given], posterior.variance[given] = ranked.T[given], 0
    chosen: list[int] = []
    left = free.copy()
    order = rng.permutation(np.lexsort(arms.T))  # for ties, however the sheet is sorted
    asked = np.isin(design, design[awaited])
    for turn in range((~free).sum(), (~free).sum() + n):
        # Repeat a design that has just been asked for only if nothing else is left.
        rows = order[(left & ~asked if (left & ~asked).any() else left)[order]]
        upper = optimistic(posterior, OPTIMISM)
        if aim == "front":
            scores = front_scores(posterior, upper[:, rows], rng)
        else:
            scores = upper[turn % len(upper), rows]
        chosen.append(row := int(rows[scores.argmax()]))
        posterior.expect(row)
        left[row], asked = False, asked | (design == design[row])

    forecast = learn(rewards, chosen)
    predicted, errors = sheet.signs[:, None] * forecast.mean + 0.0, forecast.errors()
    predicted[given], errors[given] = sheet.outcomes[chosen].T[given], 0
    found = TextFrame(sheet.frame.iloc[chosen].copy())
    for name, mean, error in zip(sheet.objectives, predicted, errors, strict=True):
        found[f"{str(name).strip()}_predicted"] = mean
        found[f"{str(name).strip()}_se"] = error
    return found


def normal_scores(results: FloatArray) -> FloatArray:
    """Return each result's rank, as a quantile of the normal law. NaN stays NaN.

    The search uses these. They have the same front as the results, and a few huge costs cannot
    drown the differences among the good rows.
    """
    scores, known = results.copy(), ~np.isnan(results)
    values, _, shares = middle_ranks(results[known])
    quantiles = np.array([NormalDist().inv_cdf(share) for share in shares])
    scores[known] = quantiles[np.searchsorted(values, results[known])]
    return scores


def pending_rows(frame: "DataFrame", pending: Iterable[Hashable]) -> BoolArray:
    """Return which rows have the ``pending`` labels."""
    if not frame.index.is_unique:
        raise ValueError("frame has repeated index labels. Call frame.reset_index(drop=True).")
    if hasattr(pending, "columns"):
        raise TypeError("pending is a table. Give the labels of its rows, as rows.index.")
    several = isinstance(pending, Iterable) and not isinstance(pending, str)
    labels = list(pending) if several else [] if pending is None else [pending]
    if labels and all(isinstance(label, bool | np.bool_) for label in labels):
        raise TypeError("pending is a mask. Give the labels of its rows, as frame.index[mask].")
    if unknown := [label for label in labels if label not in frame.index]:
        raise ValueError(
            f"pending holds {unknown[0]!r}, which is no label of frame.index. If it is in a column "
            "that names the rows, pass frame.set_index(that column)."
        )
    return frame.index.isin(labels)
