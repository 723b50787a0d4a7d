"""GPUCB and `suggest` on real tables, beside greedy, scikit-learn and uniform draws."""

import time
import warnings
from functools import partial

import numpy as np
import pandas as pd
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern

import mobandit as mb
from benchmarks.measure import figure, seconds
from benchmarks.tables import campaign, groups, missed, shuffled, tables

HORIZON, REPEATS, PEER_REPEATS = 1000, 20, 10
BONUSES = (1, 1.5, 2)  # the peer's, in standard errors


class Scikit:
    """Turns on scikit-learn's Gaussian process, with a length for each feature, told the noise.

    It gets our economies too: one average for each distinct arm, and a fresh fit of the kernel
    only when the rounds have doubled.
    """

    def __init__(self, setting, rng, bonus, noise=0.1):
        kernel = ConstantKernel() * Matern(np.ones(setting.n_features - 1), (0.1, 100), nu=2.5)
        self.kernels, self.due = [kernel] * setting.n_objectives, [4] * setting.n_objectives
        self.rng, self.bonus, self.noise, self.t, self.seen = rng, bonus, noise, 0, {}

    def select(self, arms):
        m, x = self.t % len(self.due), arms[:, :-1] / arms[0, -1]  # standardised, no intercept
        if not self.seen:
            return self.rng.integers(len(arms))
        counts, sums = map(np.array, zip(*self.seen.values(), strict=True))
        refit = {} if self.t >= self.due[m] else {"optimizer": None}
        model = GaussianProcessRegressor(self.kernels[m], alpha=self.noise**2 / counts, **refit)
        with warnings.catch_warnings(action="ignore"):
            model.fit(x[list(self.seen)], sums[:, m] / counts)
            mean, error = model.predict(x, return_std=True)
        if not refit:
            self.kernels[m], self.due[m] = model.kernel_, 2 * self.t
        return np.argmax(mean + self.bonus * error)

    def update(self, arms, action, reward):
        count, total = self.seen.get(action, (0, 0))
        self.seen[action], self.t = (count + 1, total + reward), self.t + 1


def played(problems, policy):
    """Return each run's turn loss, and the processor time of a decision."""
    began = time.process_time()
    losses = mb.simulate(problems, policy, HORIZON).turn_losses.sum(axis=1)
    return losses, (time.process_time() - began) / len(problems) / HORIZON


def geometric_mean(values):
    return f"{np.exp(np.log(values).mean()):.2f}"


def turn_loss():
    ratios = {}
    for name, frame, roles in tables():
        problems = shuffled(frame, roles, REPEATS)
        (ours, our_time), (greedy, _) = (
            played(problems, mb.GPUCB()),
            played(problems, mb.MORRGreedy()),
        )
        peers = [played(problems[:PEER_REPEATS], partial(Scikit, bonus=b)) for b in BONUSES]
        speed = min(taken for _, taken in peers) / our_time
        ratios[name] = [*(ours.mean() / x.mean() for x in [greedy, *(p for p, _ in peers)]), speed]
        yield {
            "table": name,
            "GPUCB": f"{mb.interval(ours):.0f}",
            "greedy": f"{mb.interval(greedy):.0f}",
            **{f"peer, {b}": f"{p.mean():.0f}" for b, (p, _) in zip(BONUSES, peers, strict=True)},
            "speed": f"{figure(1e6 * our_time)} µs, {speed:.1f}×",
        }
    for label, names in groups(ratios):
        means = [geometric_mean(column) for column in np.transpose([ratios[n] for n in names])]
        yield dict(enumerate([f"GPUCB ÷ each, {label}", "", *means]))


def on_linear_problems():
    for size in [(5, 50, 5), (5, 100, 5), (10, 50, 10), (10, 100, 10)]:
        problems = [mb.paper_instance(*size, seed=seed) for seed in range(1000, 1030)]
        ours, greedy = (played(problems, policy)[0] for policy in (mb.GPUCB(), mb.MORRGreedy()))
        ratio = ours.mean() / greedy.mean()
        error = mb.interval(ours - ratio * greedy).half_width / greedy.mean()
        yield {"fixed arms": size, "turn loss ÷ greedy's": f"{ratio:.2f} ± {error:.2f}"}


def suggestions():
    totals = {}
    for name, frame, roles in tables():
        means, rng = mb.from_table(frame, **roles).means, np.random.default_rng(0)
        uniform = np.mean([missed(means, rng.permutation(len(frame))[:50]) for _ in range(500)])
        rows, errors = zip(*(campaign(frame, roles, seed) for seed in range(REPEATS)), strict=True)
        ours, errors = np.mean([missed(means, r) for r in rows]), np.abs(np.concatenate(errors))
        totals[name] = [ours, uniform, np.mean(errors < 1), np.mean(errors < 1.96)]
        columns = ["missed", "missed by uniform draws", "within 1 se", "within 1.96 se"]
        shown = {key: f"{value:.1%}" for key, value in zip(columns, totals[name], strict=True)}
        yield {"table": name, **shown}
    for label, names in groups(totals):
        means = np.mean([totals[name] for name in names], axis=0)
        yield dict(enumerate([f"mean, {label}", *(f"{value:.1%}" for value in means)]))

    sheet = pd.DataFrame(x := rng.random((10_200, 6)), columns=list("abcdef"))
    sheet[["u", "v", "w"]] = np.where(
        np.arange(10_200)[:, None] < 200, np.sin(3 * x[:, :3]), np.nan
    )
    (taken,) = seconds(partial(mb.suggest, sheet, list("abcdef"), ["u", "v"], "w"))
    yield {0: f"10,000 candidates, 200 measurements, 3 objectives: {taken:.1f} s"}
