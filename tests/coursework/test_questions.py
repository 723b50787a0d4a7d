"""Each question's tests, run by otter in this process, one wrong answer at a time."""

import ast
import contextlib
import re
import shutil

import nbformat
import pytest
from coursework.papers import as_numbers, is_numerical, mistaken, read, run, set_id

from book._tools.coursework.places import SETS
from book._tools.coursework.questions import read_questions

otter = pytest.importorskip("otter", reason="needs the grader extra")


@pytest.fixture
def questions(masters, name):
    return read_questions(masters[name])


@pytest.fixture
def coded(questions):
    return [question for question in questions if not question.written]


@pytest.fixture
def solved(graders, name, monkeypatch):
    """The names that the solutions define. Their ``grader`` holds the hidden tests too."""
    monkeypatch.chdir(graders / name / "solutions")
    return run(read(graders, name))


def check(question, names):
    return names["grader"].check(question.name, global_env=names)


def passed(result, hidden):
    return all(case.passed for case in result.test_case_results if case.test_case.hidden == hidden)


def test_the_points_add_up(questions):
    assert sum(question.points for question in questions) == 100
    for question in questions:
        assert question.heading.endswith(f"({question.points} points)")
        if question.written:
            rubric = re.findall(r"^\| (\d+) \|", question.answer, flags=re.MULTILINE)
            assert sum(map(int, rubric)) == question.points, question.name


def test_the_hidden_tests_catch_each_plausible_mistake(coded, solved):
    for question in coded:
        assert check(question, solved).score == pytest.approx(question.points)
        assert question.mistakes, f"{question.name} lists no mistake"
        for mistake in question.mistakes:
            names = dict(solved)
            exec(mistaken(question, mistake), names)
            result = check(question, names)
            assert result.score == 0 and not passed(result, hidden=True), mistake["why"]


def test_returning_the_visible_answers_as_constants_earns_nothing(graders, name, coded, solved):
    visible = otter.Notebook(str(graders / name / "student" / f"{name}.ipynb"), tests_dir="")
    functions = [question for question in coded if question.solution.startswith("def ")]
    assert functions
    for question in functions:
        function, answers = ast.parse(question.solution).body[0].name, {}

        def record(*inputs, right=solved[function], answers=answers):
            return answers.setdefault(repr(inputs), right(*inputs))

        def recite(*inputs, answers=answers):
            return answers.get(repr(inputs), next(iter(answers.values())))

        visible.check(question.name, global_env=solved | {function: record})
        result = check(question, solved | {function: recite})
        assert passed(result, hidden=False) and result.score == 0, question.name


def test_own_numbers_pass_and_copied_ones_fail(graders, name, coded, solved, monkeypatch):
    [question] = filter(is_numerical, coded)
    notebook, neighbours = read(graders, name), as_numbers(question, solved)
    for student in [f"S{number:07}" for number in range(40)] + ["tést ïd", "7"]:
        monkeypatch.setenv("COURSEWORK_ID", student)
        set_id(notebook, student)
        names = run(notebook)
        own = as_numbers(question, names)
        exec(own, names)
        assert check(question, names).score == pytest.approx(question.points), student
        exec(neighbours, names)
        assert check(question, names).score == 0, student
        neighbours = own


def test_a_downloaded_set_runs_alone_and_every_check_gives_a_hint(name, tmp_path):
    notebook = nbformat.read(shutil.copy(SETS / f"{name}.ipynb", tmp_path), as_version=4)
    with contextlib.chdir(tmp_path):
        names = run(notebook, experiments=True)
        checks = [cell.source for cell in notebook.cells if cell.source.startswith("grader.check")]
        results = [eval(source, names) for source in checks]
    assert len(results) >= 4
    for result in results:
        assert re.search(r"AssertionError: .{15}", result.summary()), result.summary()


@pytest.mark.slow
def test_the_experiments_give_the_numbers_in_the_rubrics(graders, name, questions, solved):
    experiments = [question for question in questions if question.written and question.solution]
    assert experiments and all("\nassert " in question.solution for question in experiments)
    run(read(graders, name), experiments=True)
