"""Build every set, and publish it only if its own solutions earn full marks."""

import shutil
import tempfile
from pathlib import Path

from .assign import assign
from .limits import Limits
from .places import CourseworkError, masters_in
from .questions import read_questions
from .scoring import score
from .submissions import read_submission

EXAMPLE_ID = "example"  # the STUDENT_ID in the masters


def build(masters: Path, sets: Path, graders: Path) -> None:
    if not masters_in(masters):
        raise CourseworkError(
            f"{masters} holds no master such as set-1.ipynb. Name their folder with MASTERS=dir."
        )
    sets.mkdir(parents=True, exist_ok=True)
    for master in masters_in(masters):
        with tempfile.TemporaryDirectory() as scratch:
            made = Path(scratch, master.stem)
            assign(master, made)
            require_full_marks(master, made)
            shutil.copytree(made, graders / master.stem, dirs_exist_ok=True)
            shutil.copy(made / "student" / master.name, sets / master.name)
        print(f"{master.stem}: the solutions earn full marks; wrote {sets / master.name}")
    print(f"The graders and solutions are in {graders}")


def require_full_marks(master: Path, made: Path) -> None:
    solved = shutil.copy(made / "solutions" / master.name, made.parent / f"{EXAMPLE_ID}.ipynb")
    outcome = score(read_submission(Path(solved)), made, Limits())
    faults = outcome.notes + [
        f"{question.name} does not earn {question.points} points. "
        + outcome.failures.get(question.name, "")
        for question in read_questions(master)
        if not question.written and outcome.scores.get(question.name) != question.points
    ]
    if faults:
        raise CourseworkError(f"the solutions in {master} fail:\n" + "\n".join(faults))
