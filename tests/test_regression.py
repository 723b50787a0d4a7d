import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mobandit.regression import LeastSquares


@given(st.integers(1, 5), st.integers(1, 5), st.integers(1, 3), st.integers(0, 99))
def test_every_estimate_is_the_shortest_least_squares_solution(d, rank, m, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(2, 9, rank)) @ rng.normal(size=(2, rank, d))
    x[1, :3] = x[1, 0]  # the runs gain rank at different times
    x[0, 1] = 0
    y = rng.normal(size=(2, 9, m))
    fit = LeastSquares(2, d, m)
    for t in range(9):
        fit.update(x[:, t], y[:, t])
        for run in range(2):
            expected = np.linalg.lstsq(x[run, : t + 1], y[run, : t + 1], rcond=1e-10)[0].T
            assert fit.estimates[run] == pytest.approx(expected, rel=1e-6, abs=1e-8)


def test_one_pull_with_ridge_four():
    fit = LeastSquares(1, 1, 1, ridge=4)
    fit.update(np.ones((1, 1)), np.ones((1, 1)))
    assert fit.estimates.item() == pytest.approx(0.2)


def test_a_million_updates_on_nearly_collinear_arms_do_not_drift():
    rng = np.random.default_rng(0)
    rotation = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    x = rng.normal(size=(10**6, 3)) * [1, 1e-3, 1e-6] @ rotation
    y = x @ rng.normal(size=(3, 1)) + 0.01 * rng.normal(size=(10**6, 1))
    fit = LeastSquares(1, 3, 1)
    for features, reward in zip(x[:, None], y[:, None], strict=True):
        fit.update(features, reward)
    assert fit.estimates[0] == pytest.approx(np.linalg.lstsq(x, y)[0].T, rel=1e-6)
