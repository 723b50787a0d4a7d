"""Run the package's own tests with the lowest versions that pyproject.toml allows."""

import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]
TESTS = ["mobandit", "tests/policies", "tests/theory", "tests/viz", *ROOT.glob("tests/test_*.py")]


def main():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = [wanted.replace(">=", "==") for wanted in project["dependencies"]]
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = [Path(folder, "bin/python"), "-m"]
        tools = ["pytest", "pytest-xdist", "hypothesis", "mabwiser", "scikit-learn"]
        subprocess.run([*python, "pip", "install", "-q", *pins, *tools, "-e", ROOT], check=True)
        options = ["-q", "-n", "auto", "-m", "not slow", "-k", "not dask and not million"]
        return subprocess.run([*python, "pytest", *options, *TESTS], cwd=ROOT).returncode


if __name__ == "__main__":
    if sys.version_info[:2] == (3, 11):
        sys.exit(main())
    print("The lowest versions were NOT tested: they need Python 3.11.")
