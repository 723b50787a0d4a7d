"""Run policies on problems: check the job, split it into batches and gather the results."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mobandit import checks
from mobandit.comparison import Comparison
from mobandit.policies.base import Policy
from mobandit.policies.own import PolicyClass, as_policy
from mobandit.problems import FixedArms, Problem
from mobandit.progress import progress_bar
from mobandit.results import Result
from mobandit.rounds import RECORDABLE, Batch, Log, block_length, layout, play

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_BYTES = 4e9


def simulate(
    problems: Problem | Iterable[Problem],
    policy: Policy | PolicyClass,
    horizon: int,
    repeats: int = 1,
    seed: int = 0,
    *,
    record: str | Sequence[str] = (),
    executor: "Executor | None" = None,
    max_bytes: float = MAX_BYTES,
) -> Result:
    """Play a policy on each problem ``repeats`` times, for ``horizon`` rounds.

    A run depends only on its problem, the policy, ``seed`` and its position. It does not depend
    on the horizon, on the runs after it, or on how the runs are shared out.

    Args:
        problems: one problem or several, whose sizes may differ.
        policy: a built-in policy, or your own class (see :func:`check_policy`).
        horizon: T, the number of rounds in a run.
        repeats: the number of runs on each problem.
        seed: fixes the contexts, the noise and the policy's own draws.
        record: what else to keep after each round, from ``"min_eigenvalue"``, ``"gram"``,
            ``"estimates"``, ``"targets"``, ``"features"`` and ``"rewards"``. Each becomes an
            attribute of the result.
        executor: a ``concurrent.futures.Executor`` to share the runs among.
        max_bytes: a job whose result would be larger is refused before it starts.

    >>> import mobandit as mb
    >>> problem = mb.FixedArms([[1, 0], [0, 1], [0.8, -0.6]], [[1, 0], [0, 1]], noise=0)
    >>> mb.simulate(problem, mb.MORRGreedy(), horizon=6).actions.tolist()
    [[0, 1, 0, 1, 0, 1]]
    """
    problems = as_problems(problems)
    if isinstance(policy, Mapping):
        raise TypeError("policy is a dict. To play several policies, use compare.")
    policy = as_policy(policy)
    return compare(
        problems,
        {policy.name: policy},
        horizon,
        repeats,
        seed,
        record=record,
        executor=executor,
        max_bytes=max_bytes,
    )[policy.name]


def compare(
    problems: Problem | Iterable[Problem],
    policies: Mapping[str, Policy | PolicyClass],
    horizon: int,
    repeats: int = 1,
    seed: int = 0,
    *,
    record: str | Sequence[str] = (),
    executor: "Executor | None" = None,
    max_bytes: float = MAX_BYTES,
) -> Comparison:
    """Like :func:`simulate`, for a dict of named policies that meet the same contexts and noise."""
    problems = as_problems(problems)
    if not isinstance(policies, Mapping) or not policies:
        raise TypeError(
            f"policies must be a dict with at least one entry, such as "
            f"{{'greedy': MORRGreedy()}}, but is {policies!r}."
        )
    players = [as_policy(policy) for policy in policies.values()]
    horizon, repeats = checks.count("horizon", horizon), checks.count("repeats", repeats)
    seed = checks.count("seed", seed, least=0)
    several = isinstance(record, Iterable) and not isinstance(record, str)
    record = list(record) if several else [str(record)]
    for name in record:
        checks.choice("record", name, RECORDABLE)
    check_size(problems, len(players), horizon, repeats, record, max_bytes)

    logs: list[list[Log]] = [[{} for _ in problems] for _ in players]
    batches = split(problems, players, repeats, 1 if executor is None else os.cpu_count() or 1)
    for batch, played in run(batches, players, horizon, seed, record, executor):
        for by_problem, log in zip(logs, played, strict=True):
            file_runs(log, batch, by_problem, repeats)
    return Comparison(
        {
            label: Result(problems, policy, by_problem, str(label))
            for label, policy, by_problem in zip(policies, players, logs, strict=True)
        }
    )


def as_problems(problems: Problem | Iterable[Problem]) -> list[Problem]:
    """Return one problem or several as a list."""
    listed = list(problems) if isinstance(problems, Iterable) else [problems]
    if not listed:
        raise ValueError("problems is empty. Give at least one problem.")
    for problem in listed:
        if not isinstance(problem, Problem):
            is_list = isinstance(problems, list | tuple | Iterator)
            verb, culprit = ("holds", problem) if is_list else ("is", problems)
            raise TypeError(
                f"problems {verb} a {type(culprit).__name__}. Make a problem with FixedArms, "
                "RandomContexts, paper_instance or from_table."
            )
    return listed


def check_size(
    problems: list[Problem],
    n_policies: int,
    horizon: int,
    repeats: int,
    record: Sequence[str],
    max_bytes: float,
) -> None:
    """Refuse a job whose logs and regret curves would not fit in ``max_bytes``."""
    entries = [entry for problem in problems for entry in layout(problem, record).values()]
    logged = sum(math.prod(shape) * np.dtype(dtype).itemsize for shape, dtype in entries)
    per_round = n_policies * (logged + 8 * len(problems))
    room = checks.number("max_bytes", max_bytes, positive=True) / per_round
    if horizon * repeats > room:
        fixes = [
            f"{name} to {int(room / other)}"
            for name, other in [("horizon", repeats), ("repeats", horizon)]
            if room >= other
        ]
        raise ValueError(
            f"the result would take {per_round * horizon * repeats / 1e9:.3g} GB, more than "
            f"max_bytes ({max_bytes / 1e9:.3g} GB). Lower "
            f"{' or '.join(fixes) or 'both horizon and repeats'}, or raise max_bytes."
        )


def split(
    problems: list[Problem], policies: list[Policy], repeats: int, n_workers: int
) -> list[Batch]:
    """Group the runs by shape, in batches whose working arrays stay small."""
    groups: dict[tuple[bool, int, int, int], list[int]] = defaultdict(list)
    for index, p in enumerate(problems):
        shape = (isinstance(p, FixedArms), p.n_arms, p.n_features, p.n_objectives)
        groups[shape].extend(range(index * repeats, (index + 1) * repeats))
    batches = []
    for (fixed, k, d, m), runs in groups.items():
        rounds_held = 1 if fixed else block_length(problems[runs[0] // repeats])
        floats_per_run = (rounds_held * k + d) * (d + m) + 512 * m
        floats_per_run += k * sum(policy.floats_per_arm(d) for policy in policies)
        n_batches = max(n_workers, math.ceil(len(runs) * floats_per_run / 2**22))
        for part in np.array_split(runs, min(n_batches, len(runs))):
            batches.append(Batch(part.tolist(), [problems[run // repeats] for run in part]))
    return batches


def run(
    batches: list[Batch],
    policies: list[Policy],
    horizon: int,
    seed: int,
    record: Sequence[str],
    executor: "Executor | None",
) -> Iterator[tuple[Batch, list[Log]]]:
    """Yield each batch with its logs. A job that lasts shows a progress bar."""
    job = (policies, horizon, seed, record)
    total = horizon * sum(len(batch.runs) for batch in batches)
    with progress_bar(total) as bar:
        if executor is None:
            for batch in batches:
                yield batch, play(batch, *job, bar.update)
            return
        if isinstance(executor, type) or not hasattr(executor, "submit"):
            raise TypeError(
                f"executor is {executor!r}. Pass a concurrent.futures.Executor, such as "
                "ProcessPoolExecutor() or a Dask client.get_executor()."
            )
        futures = [executor.submit(play, batch, *job) for batch in batches]
        try:
            for batch in batches:
                yield batch, futures.pop(0).result()
                bar.update(horizon * len(batch.runs))
        finally:
            for future in futures:
                future.cancel()


def file_runs(log: Log, batch: Batch, by_problem: list[Log], repeats: int) -> None:
    """Copy a batch's log into the logs of the problems that its runs belong to."""
    indices, rows = np.divmod(batch.runs, repeats)
    for index in np.unique(indices):
        mine = np.flatnonzero(indices == index)
        for name, values in log.items():
            if name not in by_problem[index]:
                by_problem[index][name] = np.empty((repeats, *values.shape[1:]), values.dtype)
            by_problem[index][name][rows[mine]] = values[mine[0] : mine[-1] + 1]
