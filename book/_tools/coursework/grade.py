"""Grade a folder of submissions into tables."""

import json
from pathlib import Path

import pandas as pd

from mobandit.tables.frames import write_csv

from .limits import Limits
from .places import CourseworkError
from .questions import Question
from .scoring import Outcome, score
from .submissions import Submission, read_submission
from .written import export_written


def grade(grader: Path, folder: Path, out: Path, limits: Limits) -> None:
    """Write scores.csv, failures.csv, written.csv and written.html to ``out``."""
    questions = built_questions(grader)
    paths = sorted(path for path in folder.glob("*") if not path.name.startswith("."))
    if not any(path.suffix.lower() == ".ipynb" for path in paths):
        raise CourseworkError(f"found no notebooks in {folder}. Name the folder that holds them.")
    require_no_marks(out / "written.csv")
    out.mkdir(parents=True, exist_ok=True)

    submissions = [read_submission(path) for path in paths]
    export_written(submissions, questions, out)
    coded = [question for question in questions if not question.written]
    rows, failures = [], []
    for number, submission in enumerate(submissions, start=1):
        outcome = score(submission, grader, limits)
        rows.append(score_row(submission, outcome, coded))
        failures += [[submission.id, *failure] for failure in outcome.failures.items()]
        print(f"{number}/{len(paths)} {submission.file!r}: {rows[-1]['status']}", flush=True)
    write_csv(pd.DataFrame(rows), out / "scores.csv")
    write_csv(pd.DataFrame(failures, columns=["id", "question", "message"]), out / "failures.csv")
    print(f"The scores and the written answers are in {out}")


def built_questions(grader: Path) -> list[Question]:
    listing = grader / "questions.json"
    if not listing.exists():
        raise CourseworkError(
            f"there is no grader in {grader}. Check the set's number, and run `make coursework`."
        )
    return [Question(**entry) for entry in json.loads(listing.read_text(encoding="utf-8"))]


def require_no_marks(sheet: Path) -> None:
    """Refuse to overwrite a sheet that somebody has begun to fill in."""
    try:
        marked = sheet.exists() and pd.read_csv(sheet)["mark"].notna().any()
    except (ValueError, KeyError):  # a spreadsheet has saved it in a form of its own
        marked = True
    if marked:
        raise CourseworkError(f"{sheet} has been edited. Move it, or choose another OUT=dir.")


def score_row(submission: Submission, outcome: Outcome, coded: list[Question]) -> dict[str, object]:
    """Return one row. Without a result the scores are empty, so that nobody takes them for 0."""
    return {
        "id": submission.id,
        "file": submission.file,
        "status": "graded" if outcome.scores else "not graded",
        **{question.name: outcome.scores.get(question.name) for question in coded},
        "total": sum(outcome.scores.values()) if outcome.scores else None,
        "out_of": sum(question.points for question in coded),
        "notes": "; ".join(outcome.notes),
    }
