"""Lay out the written answers for marking. A student's text is never rendered or calculated."""

from html import escape
from pathlib import Path

import pandas as pd

from mobandit.tables.frames import write_csv

from .questions import Question
from .submissions import Cell, Submission

NOT_FOUND = "(No answer found. Look in the notebook: the question's heading may have changed.)"
HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Written answers</title>
<style>
body { font-family: sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
pre { white-space: pre-wrap; overflow-wrap: anywhere }
pre.code, details { background: #f3f3f3; padding: .5rem }
h3 { border-top: 1px solid #999; padding-top: .5rem }
img { max-width: 100% }
</style>
<h1>Written answers</h1>
"""


def export_written(submissions: list[Submission], questions: list[Question], out: Path) -> None:
    """Write written.html to read and written.csv to fill in, both ordered by question."""
    page, rows = [HEAD], []
    for question in (q for q in questions if q.written):
        page.append(f"<h2>{escape(question.heading.lstrip('# '))}</h2>")
        page.append("<details open><summary>Model answer and rubric</summary>")
        page.append(f"<pre>{escape(question.answer)}</pre></details>")
        for submission in submissions:
            cells = answer_cells(submission, question, questions)
            missing = f"(Not read: {submission.fault}.)" if submission.fault else NOT_FOUND
            answer = "\n\n".join(cell.source for cell in cells if not cell.is_code)
            rows.append([submission.id, question.name, question.points, "", answer or missing])
            page.append(f"<h3>{escape(submission.id)}</h3>")
            page += [as_html(cell) for cell in cells] or [f"<p>{escape(missing)}</p>"]
    (out / "written.html").write_text("\n".join(page), encoding="utf-8")
    columns = ["id", "question", "out_of", "mark", "answer"]
    write_csv(pd.DataFrame(rows, columns=columns), out / "written.csv")


def answer_cells(submission: Submission, asked: Question, questions: list[Question]) -> list[Cell]:
    """Return the cells between the statement of ``asked`` and that of the next question."""
    unseen, current, cells = {question.heading for question in questions}, "", []
    for cell in submission.cells:
        first_line = cell.source.strip().partition("\n")[0].strip()
        if first_line in unseen:  # a student may repeat a heading in the answer
            unseen.remove(first_line)
            current = first_line
        elif current == asked.heading:
            cells.append(cell)
    return cells


def as_html(cell: Cell) -> str:
    parts = [f'<pre class="{"code" if cell.is_code else "text"}">{escape(cell.source)}</pre>']
    if cell.printed:
        parts.append(f"<pre>{escape(cell.printed)}</pre>")
    parts += [f'<img alt="A submitted figure" src="{escape(data)}">' for data in cell.pictures]
    return "\n".join(parts)
