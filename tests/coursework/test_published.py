"""What students receive is fresh, and holds no solution, rubric or hidden test."""

import subprocess
import sys
import zipfile

import nbformat
import pytest
from coursework.leaks import leaks, secrets

from book._tools.coursework.places import ROOT, SETS


def test_the_committed_set_is_fresh(graders, name):
    made = graders / name / "student" / f"{name}.ipynb"
    fresh, committed = (nbformat.read(path, as_version=4) for path in (made, SETS / made.name))
    assert fresh == committed, "run `make coursework`"


def test_a_master_stores_no_outputs(masters, name):
    cells = nbformat.read(masters[name], as_version=4).cells
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)


def test_a_student_notebook_holds_no_secret(masters, name):
    private = secrets([masters[name]])
    assert leaks(masters[name].read_text(encoding="utf-8"), private) == private != set()
    text = (SETS / f"{name}.ipynb").read_text(encoding="utf-8")
    assert not leaks(text, private)
    assert "hidden=True" not in text and "SOLUTION" not in text and "| Points |" not in text


@pytest.mark.slow
def test_the_wheel_holds_no_secret(masters, tmp_path):
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "-q", "-w", tmp_path, ROOT]
    subprocess.run(command, check=True)
    private = secrets(masters.values())
    with zipfile.ZipFile(next(tmp_path.glob("mobandit-*.whl"))) as wheel:
        assert "mobandit/pareto.py" in wheel.namelist()
        for file in wheel.namelist():
            assert file.startswith("mobandit") and not file.endswith(".ipynb")
            assert not leaks(wheel.read(file).decode(errors="ignore"), private), file
