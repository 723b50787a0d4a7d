import numpy as np
import pytest
from scipy.stats import norm

import mobandit as mb

THREE_ARMS = mb.FixedArms([[1, 0], [0, 1], [0.8, -0.6]], np.eye(2), noise=0.5)
TRAP = mb.FixedArms([[-1, 0], [0, -1], [0.5, 0.5]], -np.eye(2))


def late_loss(result):
    """Return the mean loss on each round's own objective, over the second half of the runs."""
    return result.turn_losses[:, result.horizon // 2 :].mean()


def test_the_printed_start_can_play_one_bad_arm_for_ever():
    result = mb.simulate(TRAP, mb.MORRGreedy(initial=np.eye(2), threshold=0.01), 400, repeats=3)
    assert result.pareto_regret[:, -1].tolist() == [200] * 3
    assert result.summary()["stuck_runs"].item() == 3


def test_the_default_start_escapes_that_trap():
    result = mb.simulate(TRAP, mb.MORRGreedy(), 400, repeats=20)
    assert result.start_rounds.tolist() == [2] * 20
    assert result.regret().mean == 0 and result.fairness(0.05) == 0.5


def awkward(name):
    rng = np.random.default_rng(0)
    return {
        "M < d": lambda: mb.paper_instance(6, 30, 2),
        "K < d": lambda: mb.FixedArms(mb.UniformBall(4, 7)(rng, 1)[0], rng.normal(size=(8, 7))),
        "collinear": lambda: mb.FixedArms([[1, 0], [2, 0]], [[1, 0], [-1, 1]]),
        "buildings": lambda: mb.table_instance("buildings", means="fitted"),
    }[name]()


@pytest.mark.parametrize("threshold", [None, 0.002])
@pytest.mark.parametrize("name", ["M < d", "K < d", "collinear", "buildings"])
def test_the_default_learns_where_the_printed_start_never_ends(name, threshold):
    problem = awkward(name)
    policies = {
        "printed": mb.MORRGreedy(initial=-problem.objectives, threshold=threshold),
        "default": mb.MORRGreedy(threshold=threshold),
        "uniform": mb.Uniform(),
    }
    table = mb.compare(problem, policies, horizon=1000, repeats=10)
    assert table["printed"].stuck.all() and not table["default"].stuck.any()
    assert late_loss(table["default"]) < 0.05 * late_loss(table["uniform"])
    if threshold is None:
        assert (table["default"].start_rounds == np.linalg.matrix_rank(problem.arms)).all()


def test_the_default_learns_the_paper_instances_that_trap_the_printed_start():
    problems = [mb.paper_instance(10, 50, 10, seed=s) for s in range(40)]
    stuck = mb.simulate(problems, mb.MORRGreedy(initial=np.eye(10)), 500).stuck
    assert stuck.tolist() == [
        np.linalg.matrix_rank(p.arms[p.arms.argmax(0)]) < 10 for p in problems
    ]
    assert 0.3 < stuck.mean() < 0.75
    trapped = [problem for problem, is_stuck in zip(problems, stuck, strict=True) if is_stuck]
    assert late_loss(mb.simulate(trapped, mb.MORRGreedy(), 500)) < 0.03


def test_a_threshold_must_be_exceeded_on_the_span():
    tilted = np.array([[0.6, 0.8, 0], [-0.8, 0.6, 0]])
    for arms in (np.eye(2), tilted):
        problem = mb.FixedArms(arms, arms)
        assert mb.simulate(problem, mb.MORRGreedy(threshold=3), 20).start_rounds.item() == 8
        assert mb.simulate(problem, mb.MORRGreedy(threshold=2.5), 20).start_rounds.item() == 6


@pytest.mark.parametrize("threshold", [None, 2])
def test_the_start_ends_with_fewer_random_arms_than_features(threshold):
    problem = mb.RandomContexts(mb.UniformBall(2, 5), np.eye(3, 5))
    result = mb.simulate(problem, mb.MORRGreedy(threshold=threshold), 400, repeats=5)
    assert result.start_rounds.max() < 40 and late_loss(result) < 0.002


def test_zero_arms_need_no_start():
    result = mb.simulate(mb.FixedArms(np.zeros((3, 2)), np.eye(2)), mb.MORRGreedy(threshold=1), 5)
    assert result.start_rounds.item() == 0 and not result.actions.any()


@pytest.mark.parametrize("contexts", ["fixed", "random"])
def test_units_change_no_choice(contexts):
    p, units = mb.paper_instance(4, 20, 3, contexts=contexts), np.array([1e-4, 1, 500])
    objectives, noise = p.objectives * units[:, None] / 1000, p.noise * units
    if contexts == "fixed":
        scaled = mb.FixedArms(1000 * p.arms, objectives, noise)
    else:
        scaled = mb.RandomContexts(mb.UniformBall(20, 4, radius=1000), objectives, noise)
    before, after = (mb.simulate(q, mb.MORRGreedy(), 200, 5).actions for q in (p, scaled))
    assert np.array_equal(before, after)


def test_lock_in_has_the_reference_rates():
    policies = {"one": mb.MORRGreedy(frequencies=[1, 0]), "two": mb.MORRGreedy()}
    table = mb.compare(THREE_ARMS, policies, horizon=2000, repeats=2000)
    first_mistake = (table["one"].actions[:, 2] == 2).mean()
    assert first_mistake == pytest.approx(norm.cdf(-0.2 / (0.5 * 0.4**0.5)), abs=0.03)
    assert 0.21 < table["one"].locked()[:, 0].mean() < 0.27
    assert 0.001 < table["two"].locked().any(axis=1).mean() < 0.014


def test_turns_follow_frequencies_and_weights():
    fixed = mb.simulate(THREE_ARMS, mb.MORRGreedy(frequencies=[2, 1]), 7, record="targets")
    assert fixed.targets.tolist() == [[0, 0, 1, 0, 0, 1, 0]]
    drawn = mb.simulate(THREE_ARMS, mb.MOROGreedy(weights=[0.8, 0.2]), 500, 20, record="targets")
    assert drawn.targets.mean() == pytest.approx(0.2, abs=0.015)


def test_a_policy_is_a_frozen_value():
    initial = np.eye(2)
    policy = mb.MORRGreedy(initial=initial)
    initial[0, 0] = 5
    assert {policy} == {mb.MORRGreedy(initial=[[1, 0], [0, 1]])}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: mb.MORRGreedy(threshold=-1), "threshold must be finite"),
        (lambda: mb.MORRGreedy(threshold=np.nan), "threshold must be finite"),
        (lambda: mb.MORRGreedy(initial=np.eye(3, 2)), "initial covers 3 objectives"),
        (lambda: mb.MORRGreedy(initial=np.eye(2, 3)), "initial has shape"),
        (lambda: mb.MORRGreedy(frequencies=[0.8, 0.2]), "MOROGreedy"),
        (lambda: mb.MORRGreedy(frequencies=[0, 0]), "not all 0"),
        (lambda: mb.MORRGreedy(frequencies=[1]), "frequencies covers 1"),
        (lambda: mb.MOROGreedy(weights=[2, 1]), "sum to 1"),
        (lambda: mb.MOROGreedy(weights=[1.5, -0.5]), "0 or more"),
        (lambda: mb.MOROGreedy(weights=[1]), "weights covers 1"),
    ],
)
def test_bad_settings_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        mb.simulate(THREE_ARMS, make(), 5)
