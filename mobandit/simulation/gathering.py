"""From the logs of the batches to results, and to what can be saved if the job stops early."""

from collections.abc import Generator, Sequence
from contextlib import closing

import numpy as np

from mobandit.problems import Problem
from mobandit.results.comparison import Comparison
from mobandit.results.result import History, Result
from mobandit.simulation.batches import Job
from mobandit.simulation.log import Log

SAVED = (
    "This error's attribute `finished` keeps the work done: {}. In a notebook, reach it as "
    "sys.last_value.finished."
)


class Gathering:
    """Each policy's history on each problem, as far as the batches have come in."""

    def __init__(self, job: Job, problems: Sequence[Problem], max_bytes: float) -> None:
        self.job, self.problems, self.max_bytes = job, problems, max_bytes
        self.histories: list[list[History]] = [[{} for _ in problems] for _ in job.policies]
        # How many rounds each policy has finished in each run.
        self.rounds = np.zeros((len(job.policies), len(problems), job.repeats), dtype=np.int64)

    def collect(self, batches: Generator[list[Log], None, None]) -> Comparison:
        """Return the results. If a policy fails, let the others finish, then raise its error."""
        failed: dict[int, Log] = {}
        try:
            with closing(batches):
                for logs in batches:
                    for i, log in enumerate(logs):
                        self.add(i, log)
                    failed = {i: log for i, log in enumerate(logs) if log.error} | failed
                    stopped = any(log.rounds < self.job.horizon and not log.error for log in logs)
                    interrupted = any(isinstance(log.error, KeyboardInterrupt) for log in logs)
                    if stopped or interrupted or len(failed) == len(logs):
                        break
            # Ctrl-C comes first, so that it is never caught as a policy's error.
            for log in sorted(failed.values(), key=lambda log: isinstance(log.error, Exception)):
                assert log.error
                log.error.add_note(log.note)
                if not log.error.__traceback__:
                    log.error.add_note(f"In the worker:\n{log.trace}")
                raise log.error
        except (Exception, KeyboardInterrupt) as error:
            error.finished = finished = self.comparison()  # type: ignore[union-attr]
            if finished:
                error.add_note(SAVED.format(", ".join(map(repr, finished.values()))))
            elif isinstance(error, KeyboardInterrupt):
                error.add_note("No work had been handed back yet, so none is kept.")
            raise
        whole = self.comparison()
        assert whole
        return whole

    def add(self, policy: int, log: Log) -> None:
        """Copy a batch's log into the histories of the problems that its runs belong to."""
        if not log.rounds:
            return
        indices, repeats = np.divmod(log.runs, self.job.repeats)
        arrays = {name: a.swapaxes(0, 1) for name, a in log.entries.items()} | log.totals
        for index, first, n in zip(*np.unique(indices, True, return_counts=True), strict=True):
            history, rows = self.histories[policy][index], slice(repeats[first], repeats[first] + n)
            for name, values in arrays.items():
                if name not in history:
                    history[name] = np.empty((self.job.repeats, *values.shape[1:]), values.dtype)
                history[name][rows] = values[first : first + n]
            self.rounds[policy, index, rows] = log.rounds

    def comparison(self) -> Comparison | None:
        """Return the most work that fits one comparison: all of it, unless the job stopped.

        Policies that failed are left out, if another got further. So are unfinished runs, if any
        run has finished; otherwise the runs are cut to the rounds that all have played.
        """
        reached = self.rounds.max(axis=(1, 2))
        horizon = int(reached.max())
        if horizon < self.job.horizon:  # Ctrl-C can fall between two policies' turns in a round
            horizon = int(reached[reached >= horizon - 1].min())
        if not horizon:
            return None
        done = self.rounds >= horizon
        totals = done.sum(axis=(1, 2))
        counts = done[totals.argmax()].cumprod(axis=1).sum(axis=1)  # the repeats of each problem
        repeats = int(max(set(counts), key=lambda n: n * (counts >= n).sum()))
        kept, results = np.flatnonzero(counts >= repeats).tolist(), {}
        for i, (label, policy) in enumerate(self.job.policies.items()):
            if repeats and done[i, kept, :repeats].all():
                histories = [cut(self.histories[i][index], repeats, horizon) for index in kept]
                problems, seed = {index: self.problems[index] for index in kept}, self.job.seed
                results[label] = Result(
                    problems, policy, histories, str(label), seed, self.max_bytes
                )
        return Comparison(results) if results else None


def cut(history: History, repeats: int, horizon: int) -> History:
    return {n: a[:repeats, :horizon] if a.ndim > 1 else a[:repeats] for n, a in history.items()}
