"""Score the coded questions of one submission, in a process and a folder of its own."""

import json
import os
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import nbformat

from .limits import Limits, run_within
from .submissions import Submission

WORKER = Path(__file__).with_name("worker.py")


@dataclass
class Outcome:
    """Points and failed tests by question. There are no scores if it could not be graded."""

    scores: dict[str, float] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def score(submission: Submission, grader: Path, limits: Limits) -> Outcome:
    """Run ``submission`` against the set that was built in the folder ``grader``."""
    if submission.fault:
        return Outcome(notes=[submission.fault])
    if submission.set_name not in ("", grader.name):  # some editors drop the name
        return Outcome(notes=[f"it is a copy of {submission.set_name}, not of {grader.name}"])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        notebook, report = Path(scratch, f"{grader.name}.ipynb"), Path(scratch, "outcome.json")
        write_code(submission, notebook)
        paths = [WORKER, notebook, grader.resolve() / "grader.zip", report]
        env = os.environ | {
            "COURSEWORK_ID": submission.id,  # hidden tests draw the student's instance from this
            "TMPDIR": scratch,  # so that a run which is stopped leaves nothing behind
            "OMP_NUM_THREADS": "1",
            "TQDM_DISABLE": "1",
        }
        stopped = run_within(limits, [sys.executable, "-P", *map(str, paths)], Path(scratch), env)
        if stopped or not report.exists():
            return Outcome(notes=[stopped or "the grader ended without a result"])
        outcome = Outcome(**json.loads(report.read_text(encoding="utf-8")))
    if submission.typed_id.lower() != submission.id.lower():
        outcome.notes.append(f"its STUDENT_ID is {submission.typed_id!r}, unlike the file's name")
    return outcome


def write_code(submission: Submission, path: Path) -> None:
    """Write the code alone as a new notebook, so that the student's choice of kernel is lost."""
    cells = [
        nbformat.v4.new_code_cell(cell.source)
        for cell in submission.cells
        if cell.is_code and "otter_ignore" not in cell.tags
    ]
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "otter": {"assignment_name": path.stem},
    }
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)
