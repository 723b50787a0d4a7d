import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import mobandit as mb

# Small whole numbers make ties common.
shapes = st.tuples(st.integers(1, 9), st.integers(1, 5))
tables = arrays(float, shapes, elements=st.integers(-3, 3))

DRUGAN_NOWE = [[0.55, 0.5], [0.53, 0.51], [0.52, 0.54], [0.5, 0.57], [0.51, 0.51], [0.5, 0.5]]
DRUGAN_NOWE += [[0.48, 0.48]] * 14


def beats(u, v):
    return all(a >= b for a, b in zip(u, v, strict=True)) and list(u) != list(v)


@given(tables)
def test_front_and_order_match_brute_force(means):
    expected = [not any(beats(other, row) for other in means) for row in means]
    assert mb.pareto_front(means).tolist() == expected
    assert [mb.dominates(means[0], row) for row in means] == [beats(means[0], r) for r in means]


@given(tables)
def test_gap_is_the_least_lift_that_escapes_domination(means):
    for row, gap in zip(means, mb.pareto_gaps(means), strict=True):
        assert not any(beats(other, row + gap + 1e-6) for other in means)
        assert gap == 0 or any(beats(other, row + gap - 1e-6) for other in means)


def test_gaps_of_many_arms_match_the_formula():
    means = np.random.default_rng(0).normal(size=(400, 6))
    expected = [(means - row).min(axis=1).max() for row in means]
    assert mb.pareto_gaps(means).tolist() == expected


def test_a_dominated_arm_can_have_zero_gap():
    means = [[1.0, 0.0], [1.0, 0.5]]
    assert mb.pareto_front(means).tolist() == [False, True]
    assert mb.pareto_gaps(means).tolist() == [0.0, 0.0]


def test_the_example_of_drugan_and_nowe():
    assert mb.pareto_gaps(DRUGAN_NOWE) == pytest.approx([0, 0, 0, 0, 0.01, 0.02] + [0.04] * 14)
    effective = [0, 0.0075, 0.00083, 0, 0.01917, 0.02917] + [0.04917] * 14
    assert mb.effective_gaps(DRUGAN_NOWE) == pytest.approx(effective, abs=1e-5)


@given(arrays(float, st.tuples(st.integers(1, 6), st.just(2)), elements=st.integers(-3, 3)))
def test_effective_gap_is_the_least_weighted_loss(means):
    w = np.linspace(0, 1, 2001)
    scores = means @ [w, 1 - w]
    by_search = (scores.max(axis=0) - scores).min(axis=1)
    assert mb.effective_gaps(means) == pytest.approx(by_search, abs=5e-3)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_effective_gaps_scale_with_the_means(scale):
    means = scale * np.array([[1, 0], [0, 1], [0.4, 0.4]])
    assert mb.effective_gaps(means) / scale == pytest.approx([0, 0, 0.1])


@pytest.mark.parametrize("function", [mb.pareto_front, mb.pareto_gaps, mb.effective_gaps])
@pytest.mark.parametrize(
    ("means", "message"),
    [
        ([[1, np.nan], [0, 0]], r"means\[0, 1\] is nan"),
        ([[1, 0], [-np.inf, 0]], r"means\[1, 0\] is -inf"),
        ([1, 2, 3], r"shape \(arms, objectives\)"),
        (np.zeros((0, 2)), "empty"),
        ([[1, 2], [3]], "equal length"),
        ([[1j, 2]], "real numbers"),
    ],
)
def test_bad_means_are_refused(function, means, message):
    with pytest.raises((ValueError, TypeError), match=message):
        function(means)


@pytest.mark.parametrize("m", [4, 31, 32, 33, 64, 65, 255, 256, 257])
def test_the_front_is_right_with_any_number_of_objectives(m):
    assert mb.pareto_front(np.eye(m)).all()
    means = np.vstack([np.eye(m), np.eye(m)[-3:] / 2, np.eye(m)[:20]])
    assert np.flatnonzero(~mb.pareto_front(means)).tolist() == [m, m + 1, m + 2]


@pytest.mark.parametrize("size", [1, 1e3, 1e9, 1e15, 1e-9])
def test_effective_gaps_are_right_whatever_the_units(size):
    # A share π of arm 1 leads by size·(π − 0.4) and by 0.6 − π. They meet at this value.
    gaps = mb.effective_gaps([[size, 0], [0, 1], [0.4 * size, 0.4], [-1e9 * size, -1e9]])
    assert gaps[:3] == pytest.approx([0, 0, 0.2 * size / (size + 1)], rel=1e-6, abs=0)


def test_effective_gaps_survive_a_tie_that_rounding_breaks():
    assert mb.effective_gaps([[0.1 + 0.2, 0], [0, 1], [0.3, -1]]) == pytest.approx([0, 0, 0])
    for means in np.random.default_rng(0).integers(4, size=(60, 3, 6, 3)) * 0.1:
        exact = mb.effective_gaps(means.sum(axis=0).round(9))
        assert mb.effective_gaps(means.sum(axis=0)) == pytest.approx(exact, abs=1e-7)
