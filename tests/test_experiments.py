"""The experiments' design, their command, and the summary that ships with the package."""

import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import mobandit as mb
from mobandit import experiments as ex
from mobandit.experiments import ablation, summary
from mobandit.experiments.__main__ import main

TINY = ex.Scale(instances=2, repeats=2, horizon=30)


def assert_same(fresh, stored):
    """Allow for four stored digits, and for a near tie that another processor breaks otherwise."""
    keys = [table[summary.KEYS].reset_index(drop=True) for table in (fresh, stored)]
    pd.testing.assert_frame_equal(*keys, check_dtype=False)
    allowed = (0.002 * stored["mean"].abs() + 0.03 * stored["half_width"] + 1e-6).to_numpy()
    for column in ("mean", "half_width"):
        near = np.abs(fresh[column].to_numpy() - stored[column].to_numpy()) <= allowed
        assert near.all(), (
            f"{column} has changed. If that is intended, run python -m mobandit.experiments "
            f"--store, and read Chapter 10 again.\n{fresh[~near]}"
        )


def fairness_rows(table):
    return summary.rows_of("G.3", table)


@pytest.mark.slow
def test_a_full_run_gives_the_stored_summary():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert_same(summary.summarize(ex.run(executor=pool)), ex.stored())


def test_one_figure_alone_gives_its_stored_rows():
    assert_same(fairness_rows(ex.run("G.3")), fairness_rows(ex.stored()))


def test_a_tenth_more_noise_is_noticed(monkeypatch):
    monkeypatch.setattr(mb, "paper_instance", partial(mb.paper_instance, noise=0.11))
    with pytest.raises(AssertionError, match="mean has changed"):
        assert_same(fairness_rows(ex.run("G.3")).assign(noise=0.1), fairness_rows(ex.stored()))


def test_a_row_is_the_mean_and_interval_of_the_instances_averages():
    problems = [mb.paper_instance(5, 50, 5, seed=seed) for seed in (0, 1)]
    policies = {"rival": mb.MOGLBUCB(c=0.1), "greedy": mb.MORRGreedy(threshold=0.01)}
    rival, greedy = (r.gaps.sum(axis=1) for r in mb.compare(problems, policies, 30, 2).values())
    rows = ex.select(ex.run("1", TINY), size="5/50/5", policy="MOGLB-UCB", value=0.1, round=30)
    for measure, runs in [("regret", rival), ("excess", rival - greedy)]:
        first, second = runs[:2].mean(), runs[2:].mean()
        row = ex.select(rows, measure=measure).squeeze()
        assert row["mean"] == pytest.approx((first + second) / 2)
        assert row["half_width"] == pytest.approx(12.7062 * abs(first - second) / 2, rel=1e-5)


@pytest.mark.parametrize(
    ("d", "diversity", "length", "rank"),
    [
        (5, "high", 1, 5),
        (5, "moderate", 2, 5),
        (5, "low", 3, 5),
        (10, "high", 1, 10),
        (10, "moderate", 3, 10),
        (10, "low", 6, 9),
    ],
)
def test_the_beta_sets_are_cyclic_windows(d, diversity, length, rank):
    guesses = ex.beta_set(d, diversity)
    windows = [sum(np.eye(d)[(m + j) % d] for j in range(length)) for m in range(d)]
    assert np.allclose(guesses * np.sqrt(length), windows)
    assert np.linalg.matrix_rank(guesses) == rank


def test_the_ablation_goes_from_no_diversity_to_full():
    diversities = [mb.diversity(ablation.fan(angle)) for angle in ablation.ANGLES]
    assert diversities[0] == 0 and diversities[-1] == pytest.approx(1 / 5)
    assert (np.diff(diversities) > 0).all()


def test_with_equal_objectives_the_loss_is_the_pareto_regret():
    found = ablation.measure(mb.MORRGreedy(), 0, 1.0, TINY)
    assert np.allclose(found["loss"], found["regret"]) and (found["loss"] > 0).all()


def test_the_command_writes_a_picture_and_a_table_for_every_figure(tmp_path):
    tiny = ["--instances", "2", "--repeats", "1", "--horizon", "20"]
    command = [sys.executable, "-m", "mobandit.experiments", *tiny]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    out = tmp_path / "_build/experiments"
    # Sizes times curves, as in the paper, and then in our own two figures.
    counts = {"1": 2 * 6, "G.1": 4 * 6, "G.2": 4 * 5, "G.3": 4 * 3, "G.4": 4 * 3, "G.5": 4 * 9}
    counts |= {"tuning": 4 * 4 * (4 + 3), "ablation": 2}
    assert len(list(out.iterdir())) == 2 * len(counts)
    for figure, count in counts.items():
        table = pd.read_csv(out / f"figure-{figure}.csv")
        assert table.groupby(["contexts", "size", "policy", "start", "value"]).ngroups == count
        assert not table.duplicated(summary.KEYS).any() and table["round"].max() == 20
        with Image.open(out / f"figure-{figure}.png") as picture:
            assert np.ptp(np.asarray(picture), axis=2).max() > 100, "nothing is drawn in colour"


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["G.6"], "G.5"),
        (["G.3", "--store"], "every figure at full scale"),
        (["--store", "--repeats", "2"], "every figure at full scale"),
        (["--instances", "1"], "instances"),
    ],
)
def test_a_bad_command_is_refused_before_anything_is_written(arguments, advice, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([*arguments, "--out", str(tmp_path / "out")])
    assert advice in capsys.readouterr().err.splitlines()[-1]
    assert not (tmp_path / "out").exists()


def test_bad_requests_say_what_to_do():
    with pytest.raises(ValueError, match="G.5"):
        ex.run("G.6")
    with pytest.raises(ValueError, match="5 or 10"):
        ex.beta_set(7, "low")
    with pytest.raises(ValueError, match="Run a figure that measures it"):
        ex.draw("G.2", ex.select(ex.stored(), contexts="fixed"))


def test_importing_the_package_leaves_the_experiments_out():
    code = "import sys, mobandit; print('mobandit.experiments' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
