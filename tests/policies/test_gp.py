import pickle
from functools import partial
from pathlib import Path
from unittest.mock import patch

import moocore
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import yeojohnson
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern

import mobandit as mb
from mobandit.policies import gaussian_process as gp
from mobandit.policies import gp_ucb, measurements
from mobandit.policies.warp import Warp

GRID = np.array([[a, b] for a in range(8) for b in range(8)], dtype=float)
BUMPS = np.column_stack([-np.hypot(*(GRID - peak).T) for peak in ([2, 5], [6, 1])])


def measured(seed, n=14, powers=(1, 1)):
    """Return arms, some pulls of them with repeats, their rewards, and all that as measurements."""
    rng = np.random.default_rng(seed)
    arms, pulls, data = rng.normal(size=(12, 3)), rng.integers(9, size=n), gp.Measurements(3, 2)
    rewards = np.sin(2 * arms[pulls, :2]) + 0.1 * rng.normal(size=(n, 2))
    for arm, reward in zip(pulls, rewards, strict=True):
        data.add(arms[arm], reward)
    return arms, pulls, rewards, data, np.insert(rng.normal(-0.5, 1, (2, 7)), 4, np.log(powers), 1)


def warped(pulls, rewards, power):
    """Each reward after SciPy's map, linearised at its arm's average, and the map's slope there."""
    averages = pd.Series(rewards).groupby(pulls).mean()
    unit, own = averages.std(ddof=0), averages[pulls].to_numpy()
    t = (own - averages.mean()) / unit
    slopes = (yeojohnson(t + 1e-5, power) - yeojohnson(t - 1e-5, power)) / 2e-5
    return unit * yeojohnson(t, power) + slopes * (rewards - own), slopes


def covariance(arms, logs):
    """The prior covariance of the means, with scikit-learn's Matérn kernel."""
    (a, b, c, _), (z, u) = np.exp(logs[:4]), gp.Scales(arms)(arms)
    return gp.LEVEL + a * z @ z.T + b * Matern(np.exp(logs[5:]), nu=1.5)(u) + c * np.eye(len(arms))


class Lookup(Matern):
    """A kernel on row numbers."""

    def __call__(self, x, y=None, eval_gradient=False):
        return self.table[
            np.ix_(*((x if rows is None else rows)[:, 0].astype(int) for rows in (x, y)))
        ]

    def diag(self, x):
        return np.diag(self(x)).copy()

    def __sklearn_clone__(self):
        return self


@given(st.integers(0, 99), st.floats(0.2, 2))
def test_the_posterior_is_scikit_learns(seed, power):
    arms, pulls, rewards, data, logs = measured(seed, powers=(1, power))
    ours = gp.Posterior(data, gp.Scales(arms), logs, arms)
    for m in range(2):
        kernel, centre = Lookup(), data.centre()[m]
        kernel.table = covariance(arms, logs[m])
        y, slopes = warped(pulls, rewards[:, m], np.exp(logs[m, 4]))
        errors = np.exp(logs[m, 3]) * slopes**2
        peer = GaussianProcessRegressor(kernel, alpha=errors, optimizer=None).fit(pulls[:, None], y)
        mean, error = peer.predict(np.arange(12)[:, None], return_std=True)
        assert ours.mean[m] == pytest.approx(mean + centre, abs=1e-4)
        assert ours.variance[m] == pytest.approx(error**2, abs=1e-4)
        assert ours.misfit[m] == pytest.approx(peer.alpha_ @ y, rel=1e-4)


@pytest.mark.parametrize(("power", "pulls"), [(1, [0, 11, 11, 10]), (1.7, [11, 10])])
@given(st.integers(0, 99))
def test_one_step_at_a_time_gives_the_fresh_posterior(power, pulls, seed):
    """That is exact for a new arm, and for a repeat if there is no warp."""
    arms, _, _, data, logs = measured(seed, powers=(1, power))
    stepped = gp.Posterior(data, scales := gp.Scales(arms), logs, arms)
    for step, arm in enumerate(pulls):
        row = data.row(arms[arm])
        before = data.averages[:, row].copy()
        data.add(arms[arm], arms[arm, 1:] + step / 10)
        stepped.observe(arm, before, data.averages[:, row], data.counts[:, row])
    stepped.expect(9)
    data.ask(arms[9])
    held = stepped.warp
    held.averages = np.where(data.counts > 0, data.averages, held.centre)
    with patch.object(gp, "Warp", lambda _: held):
        fresh = gp.Posterior(data, scales, logs, arms)
    for name in ("mean", "variance", "scale"):
        assert getattr(stepped, name) == pytest.approx(getattr(fresh, name), abs=1e-6)


@pytest.mark.parametrize("power", [0.5, 1, 1.9])
def test_the_slope_is_that_of_the_likelihood_of_every_reward(power):
    arms, pulls, rewards, data, logs = measured(0, powers=(power, 1))

    def likelihood(logs):
        y, slopes = warped(pulls, rewards[:, 0], np.exp(logs[4]))
        matrix = covariance(arms, logs)[np.ix_(pulls, pulls)] + np.diag(np.exp(logs[3]) * slopes**2)
        misfit = y @ np.linalg.solve(matrix, y)
        return np.log(slopes).sum() - (np.linalg.slogdet(matrix)[1] + 13 * np.log(misfit)) / 2

    by_differences = [
        (likelihood(logs[0] + h) - likelihood(logs[0] - h)) / 2e-4 for h in 1e-4 * np.eye(8)
    ]
    points, y = gp.Scales(arms)(data.arms), Warp(data)(data.averages, np.exp(logs[:, 4:5]))
    repeats = (data.counts - 1).sum(axis=1)
    slope = gp.evidence_slope(logs, points, y, data.counts, data.scatter, repeats)
    assert slope[0] == pytest.approx(by_differences, abs=1e-4)


@pytest.mark.parametrize(("skew", "low", "high"), [(-1, 1.7, 2), (0, 0.8, 1.2), (1, 0.1, 0.5)])
def test_the_power_undoes_the_skew_and_stops_at_two(skew, low, high):
    arms, data = np.random.default_rng(0).normal(size=(60, 2)), gp.Measurements(2, 1)
    for x in arms:
        data.add(x, skew * np.exp(skew * x[:1]) if skew else x[:1])
    scales = gp.Scales(arms)
    assert low < np.exp(gp.fit(data, scales, None, 30)[0, 4]) <= high
    assert gp.fit(data, scales, None, 30, warped=False)[0, 4] == 0


def test_the_warp_shortens_a_vain_search_among_skewed_arms(monkeypatch):
    rng = np.random.default_rng(0)
    delays = mb.FixedMeans(-np.exp(rng.normal(size=(300, 1))), rng.random((300, 4)), 0.05)
    ours = mb.simulate(delays, mb.GPUCB(), 400).turn_losses.sum()
    monkeypatch.setattr(gp_ucb, "fit", partial(gp.fit, warped=False))
    assert ours < mb.simulate(delays, mb.GPUCB(), 400).turn_losses.sum() / 2


def test_the_scores_for_the_front_are_in_proportion_to_the_hypervolume_added(monkeypatch):
    monkeypatch.setattr(gp_ucb, "DIRECTIONS", 20_000)
    monkeypatch.setattr(gp_ucb, "LOW_SHARE", 0)
    arms, _, _, data, logs = measured(1)
    posterior = gp.Posterior(data, gp.Scales(arms), logs, arms)
    upper = posterior.mean + np.random.default_rng(0).random((2, 12))
    scores = gp_ucb.front_scores(posterior, upper, np.random.default_rng(0))
    volume = moocore.Hypervolume(np.median(posterior.mean, axis=1), maximise=True)
    tried = posterior.tried_means.T
    added = np.array([volume(np.vstack([tried, point])) - volume(tried) for point in upper.T])
    assert scores / scores.max() == pytest.approx(added / added.max(), abs=0.03)


@pytest.mark.parametrize("noise", [0, 0.3])
def test_it_finds_peaks_that_no_line_leads_to(noise):
    policies = {"gp": mb.GPUCB(), "greedy": mb.MORRGreedy()}
    ours, greedy = mb.compare(mb.FixedMeans(BUMPS, GRID, noise), policies, 200, 3).values()
    assert ours.turn_losses[:, 100:].mean() <= (noise > 0) * greedy.turn_losses[:, 100:].mean() / 3


def test_it_does_not_settle_because_the_first_arms_were_all_dull():
    """In this screen of reactions, many give hardly any yield."""
    frame = pd.read_csv(Path(__file__).parents[1] / "benchmarks/data/more/reactions.csv")
    goals = ["turnover+", "yield+"]
    screen = mb.from_table(frame, frame.columns.drop(goals), goals, categorical="catalyst")
    assert not mb.simulate(screen, mb.GPUCB(), 1000, repeats=6).locked(0.5).any()


@pytest.mark.parametrize("aim", ["turns", "front"])
@pytest.mark.parametrize(("unit", "shift", "offset"), [(0.01, 0, 0), (100, 100, 1e9)])
def test_units_and_offsets_change_little(aim, unit, shift, offset):
    arms = GRID * [1e-6, 1e6] + [0, offset]
    problem = mb.FixedMeans(unit * BUMPS + shift, arms, 0.1 * unit)
    usual = mb.FixedMeans(BUMPS, GRID, 0.1)
    ours, base = (mb.simulate(p, mb.GPUCB(aim=aim), 100, 3).regret().mean for p in (problem, usual))
    assert ours / unit == pytest.approx(base, rel=0.3)


@pytest.mark.parametrize("noise", [0, 0.02])
def test_the_front_includes_compromises_that_no_weighted_sum_reaches(noise):
    x = np.linspace(0, 1, 7)
    dent = np.column_stack([x, 1 - x]) ** 2
    problem = mb.FixedMeans(
        np.vstack([dent, dent - 0.5]), np.c_[[*x, *x], [0] * 7 + [1] * 7], noise
    )
    table = mb.compare(problem, {aim: mb.GPUCB(aim=aim) for aim in ("turns", "front")}, 400)
    turns, front = (result.actions[0, 100:] for result in table.values())
    assert np.isin(turns, [0, 6]).mean() > 0.98
    assert set(front) <= set(range(7)) and len(set(front)) >= 7 - (noise > 0)


def test_requests_are_spread_while_rewards_are_awaited_and_then_it_learns():
    agent, rng, waiting, actions = mb.Agent(mb.GPUCB(), 2, 2), np.random.default_rng(0), [], []
    for day in range(160):
        menu = np.arange(64) if day > 140 else rng.permutation(64)[:40]
        actions.append(menu[action := agent.select(GRID[menu])])
        waiting.append((GRID[menu], action, 50 + 8 * rng.normal(BUMPS[actions[-1]], 0.1)))
        if day >= 28:
            agent.update(*waiting.pop(rng.integers(3)))
    assert len(set(actions[:29])) == 29
    assert actions[-2:] == BUMPS.argmax(axis=0).tolist()


def test_too_many_distinct_arms_are_refused_and_nothing_changes(monkeypatch):
    monkeypatch.setattr(measurements, "MAX_DESIGNS", 3)
    agent = mb.Agent(mb.GPUCB(), 2, 1)
    for arm in range(3):
        agent.update(GRID, arm, 1.0)
    before = pickle.dumps(agent)
    with pytest.raises(ValueError, match="3 distinct"):
        agent.update(GRID, 3, 1.0)
    assert pickle.dumps(agent) == before


def test_an_unknown_aim_is_refused():
    with pytest.raises(ValueError, match="aim must be one of"):
        mb.GPUCB(aim="best")
