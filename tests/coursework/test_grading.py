"""The parts of grading that need neither a kernel nor the masters."""

import csv
import json
import os
import sys
from dataclasses import asdict

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

psutil = pytest.importorskip("psutil", reason="needs the grader extra")

from book._tools.coursework.build import build  # noqa: E402
from book._tools.coursework.grade import grade  # noqa: E402
from book._tools.coursework.limits import Limits, run_within  # noqa: E402
from book._tools.coursework.places import CourseworkError  # noqa: E402
from book._tools.coursework.questions import Question  # noqa: E402

QUESTIONS = [
    Question("q1", 5, True, "## Question 1. Prove", "| 5 | the rubric |"),
    Question("q2", 10, False, "## Question 2. Code"),
]


@pytest.fixture
def folders(tmp_path):
    grader, inbox = tmp_path / "set-1", tmp_path / "in"
    grader.mkdir()
    inbox.mkdir()
    (grader / "questions.json").write_text(json.dumps([asdict(q) for q in QUESTIONS]))
    return grader, inbox, tmp_path / "out"


def hand_in(path, *cells):
    """Write a notebook that claims to be another set, so that it is read but never run."""
    metadata = {"otter": {"assignment_name": "set-2"}}
    nbformat.write(new_notebook(cells=list(cells), metadata=metadata), path)


def table(path):
    with open(path, encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_every_bad_file_gets_a_row_with_its_reason(folders):
    _, inbox, out = folders
    corrupt = [b"", b'{"cells": [', b"\xff\xfe\x00", b"[]", b'{"cells": [{"source": 3}]}']
    for number, content in enumerate(corrupt):
        (inbox / f"bad {number}.ipynb").write_bytes(content)
    (inbox / "essay.pdf").write_bytes(b"%PDF")
    (inbox / ".ipynb_checkpoints").mkdir()
    hand_in(inbox / "other.ipynb")
    grade(*folders, Limits())
    rows = table(out / "scores.csv")
    reasons = ["not a readable notebook"] * 5 + ["not an .ipynb file", "a copy of set-2"]
    for row, reason in zip(rows, reasons, strict=True):
        assert reason in row["notes"]
        assert (row["status"], row["q2"], row["total"]) == ("not graded", "", "")


def test_names_and_answers_stay_text(folders):
    _, inbox, out = folders
    answer = "=SUM(A1:A9) <script>alert(1)</script>"
    hand_in(inbox / "=1+1 <b>.ipynb", *map(new_markdown_cell, [QUESTIONS[0].heading, answer]))
    grade(*folders, Limits())
    [scores], [written] = table(out / "scores.csv"), table(out / "written.csv")
    assert (scores["id"], scores["file"]) == ("'=1+1 <b>", "'=1+1 <b>.ipynb")
    assert (written["id"], written["answer"]) == ("'=1+1 <b>", "'" + answer)
    page = (out / "written.html").read_text()
    assert "&lt;script&gt;" in page and "<script>" not in page and "<b>" not in page


def test_an_answer_is_all_that_lies_under_its_heading(folders):
    _, inbox, out = folders
    figure = new_output("display_data", {"image/png": "AAAA", "text/html": "<i>raw</i>"})
    cells = [
        new_markdown_cell(QUESTIONS[0].heading + "\n\nThe statement."),
        new_markdown_cell("First part."),
        new_code_cell("plot()", outputs=[new_output("stream", text="slope 0.5"), figure]),
        new_markdown_cell(QUESTIONS[0].heading + "\nSecond part."),
        new_markdown_cell(QUESTIONS[1].heading),
        new_markdown_cell("Something else."),
    ]
    hand_in(inbox / "full.ipynb", *cells)
    hand_in(inbox / "headless.ipynb", *cells[1:3])
    grade(*folders, Limits())
    full, headless = (row["answer"] for row in table(out / "written.csv"))
    assert full == f"First part.\n\n{QUESTIONS[0].heading}\nSecond part."
    assert "No answer found" in headless
    page = (out / "written.html").read_text()
    assert all(part in page for part in ["the rubric", "plot()", "slope 0.5", "base64,AAAA"])
    assert "<i>" not in page and "Something else" not in page


def test_grading_again_never_overwrites_marks(folders):
    _, inbox, out = folders
    hand_in(inbox / "one.ipynb")
    grade(*folders, Limits())
    grade(*folders, Limits())
    marked = (out / "written.csv").read_bytes().replace(b"q1,5,,", b"q1,5,4,")
    (out / "written.csv").write_bytes(marked)
    with pytest.raises(CourseworkError, match="has been edited"):
        grade(*folders, Limits())
    assert (out / "written.csv").read_bytes() == marked


def test_a_missing_folder_is_named(folders):
    grader, inbox, out = folders
    with pytest.raises(CourseworkError, match="no notebooks in .*typo"):
        grade(grader, inbox / "typo", out, Limits())
    with pytest.raises(CourseworkError, match="make coursework"):
        grade(grader.with_name("set-9"), inbox, out, Limits())
    with pytest.raises(CourseworkError, match="MASTERS=dir"):
        build(inbox, out, out)


def test_the_time_limit_ends_a_child_in_another_process_group(tmp_path):
    script = (
        "import subprocess, sys\n"
        "sleep = [sys.executable, '-c', 'import time; time.sleep(60)']\n"
        "child = subprocess.Popen(sleep, start_new_session=True)\n"
        "with open('pid', 'w') as file: file.write(str(child.pid))\n"
        "child.wait()"
    )
    stopped = run_within(Limits(seconds=3), [sys.executable, "-c", script], tmp_path, os.environ)
    assert stopped == "it ran for more than 3 seconds"
    try:
        child = psutil.Process(int((tmp_path / "pid").read_text()))
        psutil.wait_procs([child], timeout=1)
        state = child.status()
    except psutil.NoSuchProcess:
        state = psutil.STATUS_DEAD
    assert state in (psutil.STATUS_DEAD, psutil.STATUS_ZOMBIE)


def test_the_memory_limit(tmp_path):
    hungry = [sys.executable, "-c", "import time; kept = b'x' * 10**8; time.sleep(60)"]
    assert "0.05 GB" in run_within(Limits(30, 0.05), hungry, tmp_path, os.environ)
    assert run_within(Limits(30, 0.05), [sys.executable, "-c", ""], tmp_path, os.environ) == ""
