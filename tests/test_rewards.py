"""The laws of the rewards."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mobandit as mb

MEANS = np.array([[0.55, 0.5], [0.2, 1.0], [0.0, 0.7]])


def counts(rng, means):
    return rng.poisson(means)  # how many numbers this draws depends on the means


def one_shock(rng, means):
    means += rng.normal()
    return means


LAWS = [mb.Bernoulli(), mb.Gaussian(covariance=[[1, 0.5], [0.5, 2]]), counts, one_shock]


def rewards(noise, means=MEANS, policy=None, horizon=2000, repeats=5):
    problem = mb.FixedMeans(means, noise=noise)
    return mb.simulate(problem, policy or mb.Uniform(), horizon, repeats, record="rewards")


@pytest.mark.parametrize("law", LAWS)
def test_rewards_average_to_the_means(law):
    result = rewards(law)
    for arm, mean in enumerate(MEANS):
        assert result.rewards[result.actions == arm].mean(axis=0) == pytest.approx(mean, abs=0.08)


def test_bernoulli_rewards_are_independent_coins():
    result = rewards(mb.Bernoulli())
    assert set(np.unique(result.rewards)) == {0, 1}
    assert result.rewards[result.actions == 1, 1].all()
    assert not result.rewards[result.actions == 2, 0].any()
    both = result.rewards[result.actions == 0].all(axis=1).mean()
    assert both == pytest.approx(0.55 * 0.5, abs=0.025)


@given(st.integers(1, 4), st.integers(1, 4), st.integers(0, 99))
def test_gaussian_noise_has_its_covariance_at_any_rank_and_in_any_units(m, rank, seed):
    rng = np.random.default_rng(seed)
    factor = rng.normal(size=(m, rank)) * 10.0 ** rng.integers(-6, 7, (m, 1))
    law = mb.Gaussian(covariance=factor @ factor.T)
    noise = rewards(law, np.zeros((1, m)), horizon=256, repeats=20).rewards.reshape(-1, m)
    sizes = np.linalg.norm(factor, axis=1)
    error = (noise.T @ noise / len(noise) - factor @ factor.T) / np.outer(sizes, sizes)
    assert np.abs(error).max() < 0.1
    assert np.linalg.matrix_rank(noise / sizes, tol=1e-4) <= rank


def test_a_diagonal_covariance_gives_the_draws_of_plain_noise():
    plain, law = (
        rewards(noise) for noise in ([0.5, 2], mb.Gaussian(covariance=np.diag([0.25, 4])))
    )
    assert law.rewards == pytest.approx(plain.rewards)


def test_a_seed_gives_the_rewards_that_it_gave_in_the_first_release():
    problem = mb.FixedArms([[0, 0]], np.eye(2), noise=[1, 2])
    result = mb.simulate(problem, mb.Uniform(), 300, repeats=2, seed=7, record="rewards")
    assert result.rewards[1, 299].tolist() == [0.7835907516761649, -2.0621733542948775]


def test_an_own_law_is_called_for_each_pull():
    result = rewards(one_shock, horizon=300)
    shocks = result.rewards - result.means
    assert shocks[..., 0] == pytest.approx(shocks[..., 1])
    assert len(np.unique(shocks[..., 0])) == shocks[..., 0].size


@pytest.mark.parametrize("law", LAWS)
def test_a_run_depends_on_no_other_run_or_policy_nor_on_the_horizon_or_the_split(law):
    problems = [mb.FixedMeans(MEANS, noise=noise) for noise in (law, 0.1, mb.Bernoulli(), law)]
    policies = {"uniform": mb.Uniform(), "greedy": mb.MORRGreedy()}
    table = mb.compare(problems, policies, 280, 3, record="rewards")
    with ThreadPoolExecutor(5) as pool:
        alone = mb.simulate(problems, mb.MORRGreedy(), 270, 3, record="rewards", executor=pool)
    uniform, greedy = table.values()
    assert np.array_equal(alone.rewards, greedy.rewards[:, :270])
    same = uniform.actions == greedy.actions
    assert same.any() and np.array_equal(uniform.rewards[same], greedy.rewards[same])


def test_laws_serve_changing_arms_too():
    def sampler(rng, n):
        return rng.uniform(0, 0.5, (n, 4, 2))

    problems = [
        mb.RandomContexts(sampler, [[1, 1]], mb.Bernoulli()),
        mb.FiniteContexts(np.eye(2), [[0.2, 0.9], [0.6, 0.1]], mb.Bernoulli()),
    ]
    result = mb.simulate(problems, mb.Uniform(), 3000, record="rewards")
    assert set(np.unique(result.rewards)) == {0, 1}
    assert result.rewards.mean(axis=1) == pytest.approx(result.means.mean(axis=1), abs=0.03)


def test_fixed_means_need_not_be_linear_and_are_unrelated_by_default():
    assert np.array_equal(mb.FixedMeans(MEANS).arms, np.eye(3))
    bent = mb.FixedMeans([[0], [1], [0]], arms=[[1, 0], [1, 1], [1, 2]], noise=0)
    assert bent.gaps.tolist() == [1, 0, 1]
    assert bent.objectives == pytest.approx(np.array([[1 / 3, 0]]))
    assert mb.simulate(mb.FixedMeans(MEANS, noise=0), mb.MORRGreedy(), 9).pulls.tolist() == [
        [4, 4, 1]
    ]


def test_the_proof_takes_sigma_from_the_law():
    laws = [0.5, mb.Bernoulli(), mb.Gaussian(covariance=[[0.25, 0.1], [0.1, 0.04]])]
    assert len({mb.guarantee(mb.FixedArms(np.eye(2), np.eye(2), law), 9).rho for law in laws}) == 1
    with pytest.raises(ValueError, match="law of your own"):
        mb.guarantee(mb.FixedArms(np.eye(2), np.eye(2), counts), 9)


def rare(rng, n):
    return np.where(rng.random((n, 2, 1)) < 0.01, 1.5, 0.5)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: rewards(mb.Bernoulli(), [[0.5, 1.2]]), r"Bernoulli.*means\[0, 1\] is 1.2"),
        (lambda: mb.FixedArms([[-1]], [[1]], mb.Bernoulli()), r"means\[0, 0\] is -1"),
        (lambda: mb.table_instance("cars", noise=mb.Bernoulli()), r"in \[0, 1\]"),
        (
            lambda: mb.simulate(mb.RandomContexts(rare, [[1]], mb.Bernoulli()), mb.Uniform(), 999),
            "is 1.5",
        ),
        (lambda: rewards(mb.Bernoulli), r"Write Bernoulli\("),
        (lambda: rewards(np.eye(2)), r"Gaussian\(covariance"),
        (lambda: mb.Gaussian(covariance=[[1, 2], [2, 1]]), "covariance.*positive semidefinite"),
        (lambda: mb.Gaussian(covariance=[[1e12, 0], [0, -1e-12]]), "positive semidefinite"),
        (lambda: mb.Gaussian(covariance=[[0, 1e-9], [1e-9, 1]]), "positive semidefinite"),
        (lambda: mb.Gaussian(covariance=[[1, 0.5], [0, 1]]), "covariance must be symmetric"),
        (lambda: mb.Gaussian(covariance=[[1, 0]]), "covariance must be square"),
        (lambda: mb.Gaussian(covariance=[[np.nan]]), r"covariance\[0, 0\] is nan"),
        (lambda: rewards(mb.Gaussian(covariance=np.eye(3))), "noise covers 3 objectives"),
        (lambda: rewards(lambda rng, means: means * np.nan), r"noise\(rng, means\)\[0\] is nan"),
        (lambda: rewards(lambda rng, m: m if m[0] else m + np.inf), r"means\)\[0\] is inf"),
        (lambda: rewards(lambda rng, means: rng.normal()), r"noise\(rng, means\) returned shape"),
        (lambda: rewards(lambda means: means), r"def law\(rng, means\)"),
        (lambda: rewards(lambda _, m: np.random.default_rng().normal(m)), "same seed"),
        (lambda: mb.FixedMeans(MEANS, arms=np.eye(2)), "arms has 2 rows, but means has 3"),
        (lambda: mb.FixedMeans(np.zeros((10**5, 1))), "at most 5000 arms"),
    ],
)
def test_what_is_no_law_is_refused_by_name(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()


def test_two_laws_of_one_subclass_are_kept_apart():
    class Capped(mb.Bernoulli):
        def __init__(self, cap):
            self.cap = cap

        def rewards(self, means, luck):
            return np.minimum(means, self.cap)

    problems = [mb.FixedMeans([[1]], noise=Capped(cap)) for cap in (0.25, 0.5)]
    assert mb.simulate(problems, mb.Uniform(), 1, record="rewards").rewards.tolist() == [
        [[0.25]],
        [[0.5]],
    ]
