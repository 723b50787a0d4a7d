import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mobandit as mb


@given(st.integers(1, 4), st.integers(1, 6), st.integers(0, 99))
def test_diversity_is_the_least_eigenvalue_and_at_most_one_over_d(d, m, seed):
    objectives = np.random.default_rng(seed).normal(size=(m, d))
    second_moment = sum(np.outer(row, row) / (row @ row) for row in objectives) / m
    assert mb.diversity(objectives) == pytest.approx(
        np.linalg.eigvalsh(second_moment)[0], abs=1e-12
    )
    assert 0 <= mb.diversity(objectives) <= 1 / d + 1e-12


@pytest.mark.parametrize(("length", "paper", "book"), [(0.99, 1, 1), (0.9, 0, 1), (0.7, 0, 0)])
def test_the_two_conditions_on_a_circle_of_arms(length, paper, book):
    angles = np.radians(np.arange(360))
    arms = length * np.column_stack([np.cos(angles), np.sin(angles)])
    report = mb.diagnose(mb.FixedArms(arms, 3 * np.eye(2)))
    assert (report.diversity, report.regularity) == pytest.approx((0.5, length))
    assert (report.paper_threshold, report.book_threshold) == pytest.approx((1 - 1 / 72, 0.75))
    assert (report.meets_paper_condition, report.meets_book_condition) == (paper, book)
    assert ("paper's condition holds" in repr(report)) == paper


def test_long_arms_are_rescaled_and_the_report_says_so():
    report = mb.diagnose(mb.FixedArms([[8, -6], [6, 6]], np.eye(2)))
    assert report.regularity == pytest.approx(0.6)
    assert "divided by 10" in repr(report)


def test_arms_in_a_subspace_are_judged_within_it():
    report = mb.diagnose(mb.FixedArms(np.eye(2, 3), [[1, 0, 1], [0, 1, 1]]))
    assert (report.rank, report.diversity, report.regularity) == pytest.approx((2, 0, 0.5**0.5))
    assert (report.span_diversity, report.span_regularity) == pytest.approx((0.5, 1))
    assert report.paper_threshold == pytest.approx(1 - 0.5**2 / 8)
    assert report.meets_paper_condition and "span only 2" in repr(report)


def test_an_objective_that_no_arm_touches_gives_no_nan():
    report = mb.diagnose(mb.FixedArms([[1, 1]], [[1, -1], [0, 0]]))
    assert (report.span_diversity, report.span_regularity) == (0, 0)


def test_random_contexts_are_judged_from_a_sample():
    report = mb.diagnose(mb.RandomContexts(mb.UniformBall(3, 2, radius=0.5), np.eye(2)))
    assert report.paper_threshold == pytest.approx(1 - 0.5**2 / 8)
    assert report.regularity == pytest.approx(0.5, abs=0.002) and not report.meets_book_condition
