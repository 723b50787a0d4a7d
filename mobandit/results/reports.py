"""Tables and plots, for one result or a comparison alike."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from mobandit import checks
from mobandit.results.intervals import Interval
from mobandit.results.tolerance import tolerances

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

    from mobandit.results.result import Result
    from mobandit.viz import Figure

ROW_BYTES = 128  # for a row of to_frame, while it is being built


class Reportable(ABC):
    """The reports that :class:`Result` and :class:`Comparison` share."""

    @abstractmethod
    def _results(self) -> Mapping[str, "Result"]: ...

    def summary(self, epsilon: float | None = None) -> "DataFrame":
        """Return one row for each policy.

        The columns are the final Pareto ``regret``, its paired ``difference`` from the first
        policy's, the ``fairness`` index at ``epsilon``, the ``stuck_runs`` that never left the
        start, and each objective's mean reward if the problems share their objectives. A ``_ci``
        column holds the half-width of a 95% interval; a single run has none.

        By default each objective of each problem has its own ε: 0.05 times the power of ten
        nearest to the best arm's lead over a middling one. The column ``epsilon`` shows the
        largest. An ``epsilon`` that you give holds for all, in the units of the regret.
        """
        from mobandit.tables.frames import TextFrame

        results = self._results()
        baseline = next(iter(results.values())).final_regret
        rows = []
        for result in results.values():
            row = columns(regret=result.regret())
            if len(results) > 1:
                row |= columns(difference=result.interval(result.final_regret - baseline))
            row |= columns(fairness=result.fairness_interval(epsilon))
            row["epsilon"] = max(tolerances(epsilon, p).max() for p in result.problems)
            row["stuck_runs"] = int(result.stuck.sum())
            labels, *others = objective_labels(result)
            if not others:
                for label, rewards in zip(labels, result.mean_rewards.T, strict=True):
                    row |= columns(**{f"mean_{label}": result.interval(rewards)})
            rows.append(row)
        return TextFrame(rows, index=list(results)).rename_axis("policy")

    def by_objective(self, epsilon: float | None = None) -> "DataFrame":
        """Return one row for each policy and objective, where lock-in cannot hide.

        ``reward`` is the mean per round and ``loss`` its distance from the objective's best, both
        in a table's own units. ``share`` is the part of the rounds with a loss below ``epsilon``.
        That argument is as in :meth:`summary`, but its column is in the units of ``loss``.
        """
        from mobandit.tables.frames import TextFrame

        rows = []
        for name, result in self._results().items():
            labels, *others = objective_labels(result)
            if others:
                raise ValueError(
                    f"one problem has the objectives {list(labels)} and another {list(others[0])}. "
                    "Take one problem at a time, with result.for_problem(index)."
                )
            measures = {"reward": result.mean_rewards, "loss": result.mean_losses}
            measures["share"] = result.shares(epsilon)
            used = np.max([abs(p.unit) * tolerances(epsilon, p) for p in result.problems], axis=0)
            for m, label in enumerate(labels):
                means = {key: result.interval(values[:, m]) for key, values in measures.items()}
                row = {"policy": name, "objective": label, **columns(**means)}
                rows.append(row | {"epsilon": used[m]})
        return TextFrame(rows).set_index(["policy", "objective"])

    def to_frame(self, every: int = 1) -> "DataFrame":
        """Return a tidy table, with one row for each policy, problem, repeat and round.

        Args:
            every: keep only the rounds that are multiples of this, and the last.
        """
        import pandas as pd

        from mobandit.tables.frames import TextFrame

        every = checks.count("every", every)
        results, frames = self._results(), []
        first = next(iter(results.values()))
        kept = np.unique(np.r_[every - 1 : first.horizon : every, first.horizon - 1])
        n_rows = len(results) * len(first.problems) * first.repeats * len(kept)
        checks.room(
            "the table", ROW_BYTES * n_rows, first.max_bytes, "Keep fewer rounds, with every="
        )
        for name, result in results.items():
            for index, problem in enumerate(result.problems):
                part = result.for_problem(index)
                actions = part.actions[:, kept].ravel()
                table = {
                    "policy": name,
                    "problem": index,
                    "repeat": np.repeat(np.arange(result.repeats), len(kept)),
                    "round": np.tile(kept + 1, result.repeats),
                    "action": actions,
                    "arm": pd.array(problem.arm_labels, dtype="str").take(actions),
                    "pareto_gap": part.gaps[:, kept].ravel(),
                    "pareto_regret": part.pareto_regret[:, kept].ravel(),
                }
                frames.append(pd.DataFrame(table))
        return TextFrame(pd.concat(frames, ignore_index=True))

    def to_csv(self, path: str | PathLike[str], every: int = 1) -> None:
        """Write :meth:`to_frame` to a file, in a form that is safe to open in a spreadsheet."""
        from mobandit.tables.frames import write_csv

        write_csv(self.to_frame(every), path)

    def plot(self, ax: "Axes | None" = None) -> "Figure | None":
        """Draw mean Pareto regret with 95% bands on ``ax``, or else return a new figure."""
        from mobandit import viz

        results = self._results()
        figure = None
        if ax is None:
            names = ", ".join(map(str, results))
            height = (
                viz.style.ALONE[1] + viz.style.LINE * viz.drawing.legend_below(list(results))[1]
            )
            alt = f"Mean Pareto regret against the round, for {names}."
            figure, ax = viz.figure(alt, height=height)
        viz.curves(ax, results, lambda result: result.interval(result.pareto_regret))
        ax.set(ylabel="Pareto regret", ylim=(0, None))
        return figure


def objective_labels(result: "Result") -> list[tuple[str, ...]]:
    """Return each distinct list of objectives among the problems."""
    return list(dict.fromkeys(tuple(problem.objective_labels) for problem in result.problems))


def columns(**intervals: Interval) -> dict[str, Any]:
    """Return a column for each mean, and one for its half-width where that is known."""
    row = {}
    for name, estimate in intervals.items():
        row[name] = float(estimate.mean)
        if np.isfinite(estimate.half_width):
            row[f"{name}_ci"] = float(estimate.half_width)
    return row
