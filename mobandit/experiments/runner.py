"""Run what some figures need, each run once, and return one tidy table."""

import operator
import signal
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np
from pandas import DataFrame
from tqdm import tqdm

import mobandit as mb
from mobandit import checks
from mobandit.experiments import ablation
from mobandit.experiments.design import (
    EPSILONS,
    FIGURES,
    FULL,
    GREEDY,
    START,
    Entry,
    Scale,
    instances,
)
from mobandit.experiments.summary import KEYS, curve_rounds


def run(
    figures: str | Iterable[str] = FIGURES, scale: Scale = FULL, executor: Executor | None = None
) -> DataFrame:
    """Return a row for each measurement: a mean over instances, and its 95% half-width.

    The measures are ``regret``, ``fairness 0.1``, ``fairness 0.05``, MORR-Greedy's
    ``start_rounds`` and ``excess``. That is the regret less MORR-Greedy's with λ = 0.01, paired
    by instance. A row does not depend on which other figures are run.
    """
    *_, (_, table) = one_by_one(figures, scale, executor)
    return table


def one_by_one(
    figures: str | Iterable[str], scale: Scale, executor: Any = None
) -> Iterator[tuple[str, DataFrame]]:
    """Yield each figure as it is finished, with the table so far. Nothing is run twice."""
    names = [figures] if isinstance(figures, str) else list(figures)
    done: set[Entry] = set()
    rows: list[dict[str, Any]] = []
    for name in dict.fromkeys([checks.choice("figure", name, FIGURES) for name in names]):
        settings = defaultdict(list)
        for entry in sorted(set(FIGURES[name]) - done):
            settings[entry.contexts, entry.size].append(entry)
        done.update(FIGURES[name])
        jobs = [partial(play, group, scale) for group in settings.values()]
        if name == "ablation":
            jobs += [partial(ablation.ablate, noise, scale) for noise in ablation.NOISES]
        for part in (executor.map if executor else map)(operator.call, jobs):
            rows += part
        table = DataFrame(rows).reindex(columns=[*KEYS, "mean", "half_width"])
        yield name, table.sort_values(KEYS, ignore_index=True)


def prepare_worker() -> None:
    """Leave Ctrl-C to the main process, which then ends the worker at once."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tqdm.set_lock(threading.RLock())  # its usual lock would outlive the worker, with a warning


def play(entries: list[Entry], scale: Scale) -> list[dict[str, Any]]:
    """Return the rows of entries that share their instances, and so their contexts and noise."""
    contexts, size = entries[0].contexts, entries[0].size
    problems = instances(contexts, size, scale.instances)
    reference = Entry(contexts, size, GREEDY, START[contexts], 0.01)
    policies = {str(e): e.build(problems[0].n_features) for e in [reference, *entries]}
    results = mb.compare(problems, policies, scale.horizon, scale.repeats)
    least = results[str(reference)].final_regret
    rows = []
    for entry in entries:
        result = results[str(entry)]
        regret = result.pareto_regret
        last = {f"fairness {epsilon}": result.fairness_interval(epsilon) for epsilon in EPSILONS}
        last["excess"] = result.interval(regret[:, -1] - least)
        if entry.policy == GREEDY:
            last["start_rounds"] = result.interval(result.start_rounds)
        found = {(name, scale.horizon): interval for name, interval in last.items()}
        for t in curve_rounds(scale.horizon):
            found["regret", t] = result.interval(regret[:, t - 1])
        case = {**entry._asdict(), "noise": np.asarray(problems[0].noise)[0]}
        for (name, t), interval in found.items():
            numbers = {"mean": interval.mean, "half_width": interval.half_width}
            rows.append({**case, "measure": name, "round": t, **numbers})
    return rows
