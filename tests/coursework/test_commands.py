"""The two commands from end to end. Each notebook that is run costs several seconds."""

import csv
import shutil
import subprocess
import sys
import unicodedata

import nbformat
import pytest
from coursework.papers import as_numbers, code_under, is_numerical, mistaken, read, run, set_id

from book._tools.coursework.places import ROOT, SETS
from book._tools.coursework.questions import read_questions

pytestmark = pytest.mark.slow


def command(*arguments):
    words = [sys.executable, "-m", "book._tools.coursework", *map(str, arguments)]
    return subprocess.run(words, cwd=ROOT, capture_output=True, text=True)


def grade(graders, name, folder, *options):
    out = folder.parent / "out"
    done = command("grade", name[-1], folder, "--graders", graders, "--out", out, *options)
    assert done.returncode == 0, done.stderr
    with open(out / "scores.csv", encoding="utf-8-sig") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "handed in").mkdir()
    return tmp_path / "handed in"


def test_solutions_earn_everything_and_blanks_and_mistakes_nothing(
    masters, graders, name, inbox, monkeypatch
):
    coded = [question for question in read_questions(masters[name]) if not question.written]
    right, wrong = read(graders, name), read(graders, name)
    set_id(right, "Tést Cöpy 1")
    right.metadata.kernelspec.name = "a-kernel-that-we-lack"
    nbformat.write(right, inbox / unicodedata.normalize("NFD", "tést cöpy 1.ipynb"))
    shutil.copy(SETS / f"{name}.ipynb", inbox / "blank.ipynb")
    monkeypatch.chdir(graders / name / "solutions")
    source = run(wrong)  # the copier keeps this notebook's ID along with its numbers
    for q in coded:
        answer = as_numbers(q, source) if is_numerical(q) else mistaken(q, q.mistakes[0])
        code_under(wrong, q).source = answer
    nbformat.write(wrong, inbox / "wrong.ipynb")

    rows = grade(graders, name, inbox)
    for question in coded:
        scores = [float(rows[who][question.name]) for who in ("tést cöpy 1", "blank", "wrong")]
        assert scores == [question.points, 0, 0], question.name
    assert float(rows["tést cöpy 1"]["total"]) == float(rows["blank"]["out_of"])
    assert rows["tést cöpy 1"]["notes"] == ""
    assert "STUDENT_ID is 'example'" in rows["wrong"]["notes"]


def with_first_cell(graders, source):
    notebook = read(graders, "set-1")
    notebook.cells.insert(0, nbformat.v4.new_code_cell(source))
    return notebook


def test_a_crash_spoils_no_other_question_or_notebook(graders, inbox):
    nbformat.write(with_first_cell(graders, "import os; os._exit(1)"), inbox / "dies.ipynb")
    nbformat.write(with_first_cell(graders, "1 / 0"), inbox / "example.ipynb")
    rows = grade(graders, "set-1", inbox)
    assert rows["dies"]["status"] == "not graded" and "Kernel died" in rows["dies"]["notes"]
    assert float(rows["example"]["total"]) == float(rows["example"]["out_of"])
    assert "ZeroDivisionError" in rows["example"]["notes"]


def test_an_endless_loop_is_stopped(graders, inbox):
    loop = "import time\nwhile True: time.sleep(1)"
    nbformat.write(with_first_cell(graders, loop), inbox / "loops.ipynb")
    (inbox / "next.ipynb").write_text("{")
    rows = grade(graders, "set-1", inbox, "--seconds", 12)
    assert (rows["loops"]["total"], rows["loops"]["status"]) == ("", "not graded")
    assert "more than 12 seconds" in rows["loops"]["notes"] and "next" in rows


@pytest.mark.parametrize("broken", [False, True])
def test_build_publishes_only_what_its_solutions_pass(masters, inbox, tmp_path, broken):
    master = nbformat.read(masters["set-1"], as_version=4)
    question = next(q for q in read_questions(masters["set-1"]) if not q.written)
    if broken:
        code_under(master, question).source = mistaken(question, question.mistakes[0])
    nbformat.write(master, inbox / "set-1.ipynb")
    sets, graders = tmp_path / "sets", tmp_path / "graders"
    done = command("build", "--masters", inbox, "--sets", sets, "--graders", graders)
    assert done.returncode == broken, done.stderr
    assert (f"{question.name} does not earn" in done.stderr) == broken
    assert (sets / "set-1.ipynb").exists() == (graders / "set-1/grader.zip").exists() != broken
