"""Made with no arguments, a published policy plays about as well in any units."""

import numpy as np
import pytest

import mobandit as mb
from mobandit.policies.noise import NoiseEstimate

SHARED = [
    mb.MORRGreedy(),
    mb.MOROGreedy(),
    mb.MOGLBUCB(),
    mb.ParetoUCB(),
    mb.ScalarizedUCB(),
    mb.ScalarizedUCB(kind="chebyshev"),
]
PER_ARM = [mb.LinUCB(), mb.LinUCBd()]
UNITS = {
    "rewards × 0.01": {"gain": 0.01},
    "rewards × 100": {"gain": 100},
    "rewards + 100": {"shift": 100},
    "offset": {"offset": 1e9},
    "Unix time": {"offset": 1.8e9, "sizes": [3600, 1, 1, 1]},
    "date": {"offset": 20260115, "sizes": [15, 1, 1, 1]},
    "huge and tiny": {"sizes": [1e6, 1e-6, 1, 1]},
}


def problem(kind, seed=0, gain=1, shift=0, offset=0, sizes=1, noise=0.1):
    """Return one problem in the given units. Its last feature is an intercept."""
    rng = np.random.default_rng(seed)

    def features(rng, *shape):
        x = rng.uniform(-1, 1, (*shape, 4))
        x[..., 3] = 1
        return x * sizes + [offset, 0, 0, 0]

    theta = gain * rng.normal(size=(3, 4)) / sizes
    theta[:, 3] += shift - offset * theta[:, 0]
    if kind is mb.RandomContexts:
        return kind(lambda rng, n: features(rng, n, 2), theta, gain * noise)
    return kind(features(rng, 15), theta, gain * noise)


def regret(problem, policy, horizon=300):
    return mb.simulate(problem, policy, horizon, repeats=12).regret().mean


def loss(kind, policy, **units):
    """Return a greedy policy's turn loss, or another's regret, over many problems.

    Units change which arms a start pulls, and on any one problem that is a matter of luck.
    """
    result = mb.simulate([problem(kind, seed, **units) for seed in range(20)], policy, 300)
    return (result.turn_losses if "Greedy" in policy.name else result.gaps).mean()


CASES = [(mb.FixedArms, policy) for policy in SHARED]
CASES += [(mb.RandomContexts, policy) for policy in SHARED[:3]]
CASES += [(mb.FiniteContexts, policy) for policy in PER_ARM]
each_case = pytest.mark.parametrize(
    ("kind", "policy"), CASES, ids=[f"{kind.__name__}, {policy.name}" for kind, policy in CASES]
)


@each_case
def test_units_hardly_change_the_loss(kind, policy):
    usual = loss(kind, policy)
    for name, units in UNITS.items():
        found = loss(kind, policy, **units) / units.get("gain", 1)
        assert usual / 1.5 < found < 1.5 * usual, name


@each_case
def test_less_noise_does_no_harm(kind, policy):
    usual = loss(kind, policy)
    for noise in (0, 1e-3):
        assert loss(kind, policy, noise=noise) < 1.1 * usual


@pytest.mark.parametrize("policy", [mb.MORRGreedy(), mb.MOGLBUCB(), *PER_ARM], ids=str)
@pytest.mark.parametrize("units", UNITS)
def test_without_noise_one_pull_for_each_parameter_is_enough_to_predict(policy, units):
    arms, theta = (p := problem(mb.FixedArms, **UNITS[units])).arms, p.objectives[0]
    agent = mb.Agent(policy, 4, 1)
    for x in arms[:4]:
        agent.update([x], 0, x @ theta)
    found = [agent.rate([x])[0][0] if policy in PER_ARM else agent.estimates[0] @ x for x in arms]
    assert found == pytest.approx(p.means[:, 0], abs=1e-4 * np.ptp(p.means[:, 0]))


def test_the_start_counts_the_rank_when_dummies_stand_in_for_the_intercept():
    rng = np.random.default_rng(0)
    time, dummies = 1.8e9 + rng.uniform(0, 60, 30), np.eye(3)[rng.integers(3, size=30)]
    arms = np.column_stack([time, dummies, time / 86400, np.zeros(30)])
    result = mb.simulate(mb.FixedArms(arms, np.eye(2, 6, 1)), mb.MORRGreedy(), 20)
    assert result.start_rounds.item() == 4


@pytest.mark.parametrize("units", UNITS)
def test_units_do_not_change_the_rank_in_a_diagnosis(units):
    assert mb.diagnose(problem(mb.FixedArms, **UNITS[units])).rank == 4


def test_a_feature_that_is_tiny_at_first_may_grow():
    agent, theta = mb.Agent(mb.MORRGreedy(), 3, 1), np.array([1.0, 2.0, 3.0])
    for x in np.array([[1, 1e-11, 0], [2, 2e-11, 0], [0, 1, 1], [1, 1, 1 - 1e-11], [0, 1, -1]]):
        agent.update([x], 0, x @ theta)
    assert agent.estimates[0] == pytest.approx(theta, rel=1e-4)


def test_the_rounding_in_a_cosine_is_no_feature():
    arms = [[np.cos(np.pi / 2), 1], [np.cos(3 * np.pi / 2), -1]]
    assert mb.simulate(mb.FixedArms(arms, np.eye(2)), mb.MORRGreedy(), 9).start_rounds.item() == 1


@pytest.mark.parametrize("name", ["cars", "concrete", "buildings"])
def test_moglb_does_as_well_on_a_table_as_when_told_the_radius(name):
    table = mb.table_instance(name, means="fitted")
    told = mb.MOGLBUCB(c=1, radius=np.linalg.norm(table.objectives, axis=1).max())
    found, target = (mb.simulate(table, p, 400, 2).regret().mean for p in (mb.MOGLBUCB(), told))
    assert found < target


def test_pareto_ucb_does_nearly_as_well_on_concrete_as_when_told_the_noise():
    table = mb.table_instance("concrete", means="fitted", noise=0.1)
    assert regret(table, mb.ParetoUCB(), 1000) < 1.2 * regret(table, mb.ParetoUCB(scale=0.2), 1000)


@pytest.mark.parametrize("policy", PER_ARM, ids=str)
def test_linucb_beats_its_published_schedule_when_the_noise_is_below_1(policy):
    contexts = problem(mb.FiniteContexts)
    assert regret(contexts, policy) < regret(contexts, mb.LinUCB(alpha="schedule"))


@pytest.mark.parametrize("policy", [*SHARED[2:5], mb.LinUCB()], ids=str)
def test_a_sure_arm_seldom_shuts_out_a_better_one_that_begins_badly(policy):
    def law(rng, means):
        return np.where(means == 0.5, means, rng.random(means.shape) < means)

    result = mb.simulate(mb.FixedMeans([[0.5], [0.8]], noise=law), policy, 1000, repeats=40)
    assert (result.pulls[:, 1] < 100).mean() < 0.1  # its first reward is 0 in a fifth of the runs


@pytest.mark.parametrize("policy", [*SHARED[2:], mb.LinUCB()], ids=str)
@pytest.mark.parametrize("level", [0, 100])
def test_while_every_reward_is_the_same_every_arm_is_tried_again(policy, level):
    result = mb.simulate(mb.FixedMeans(np.full((3, 1), level), noise=0), policy, 60)
    assert result.pulls.min() > 10


@pytest.mark.parametrize("policy", SHARED[3:], ids=str)
def test_each_objective_may_have_its_own_unit(policy):
    means, units = problem(mb.FixedArms).means, np.array([1e-3, 1, 1e3])
    before, after = (mb.FixedMeans(means * u, noise=0.1 * u) for u in (np.ones(3), units))
    pulls = [mb.simulate(p, policy, 300, 3).pulls.tolist() for p in (before, after)]
    assert pulls[0] == pulls[1]


def test_the_noise_estimate_by_hand():
    noise, yes = NoiseEstimate(1, 2, 1), np.array([True])
    for arm, reward in enumerate([1.0, 5.0]):  # their variance is 4
        noise.add(arm, np.array([[reward]]), np.zeros((1, 1)), yes)
    for arm, residual in [(0, 1.0)] * 30 + [(1, 3.0), (1, -3.0)]:
        noise.add(arm, np.zeros((1, 1)), np.array([[residual]]), ~yes)
    assert noise.sigma.item() ** 2 == pytest.approx((4 + 10 * 1 + 2 * 9) / (1 + 10 + 2))


@pytest.mark.parametrize("policy", PER_ARM, ids=str)
def test_with_no_ridge_an_arm_is_rated_by_least_squares_where_that_is_determined(policy):
    rng, agent = np.random.default_rng(0), mb.Agent(policy, 3, 1)
    plane = rng.normal(size=(2, 3))
    x, y, query = rng.normal(size=(6, 2)) @ plane, rng.normal(size=6), [0.3, -2] @ plane
    for features, reward in zip(x, y, strict=True):
        agent.update([features, features], 0, reward)
    ratings, widths = agent.rate([query, query])
    weights = query @ np.linalg.pinv(x, rcond=1e-10)
    assert ratings[0] == pytest.approx(weights @ y)
    assert widths == pytest.approx([np.linalg.norm(weights), np.inf])
    assert agent.rate([np.cross(*plane)] * 2)[1][0] == np.inf


def test_one_constant_gives_the_published_rule_with_its_other_constant():
    contexts, arms = problem(mb.FiniteContexts), problem(mb.FixedArms)
    for p, short, full in [
        (contexts, mb.LinUCB(ridge=2), mb.LinUCB(alpha="schedule", ridge=2)),
        (contexts, mb.LinUCB(alpha=0), mb.LinUCB(alpha=0, ridge=1)),
        (arms, mb.MOGLBUCB(c=0), mb.MOGLBUCB(c=0, radius=1)),
        (arms, mb.MOGLBUCB(radius=3), mb.MOGLBUCB(c=1, radius=3)),
    ]:
        assert np.array_equal(mb.simulate(p, short, 80).actions, mb.simulate(p, full, 80).actions)
    with pytest.raises(ValueError, match="alpha must be one of"):
        mb.LinUCB(alpha="published")
