"""Make answers, right and wrong, from a built set, and run them without a kernel."""

import re

import nbformat


def read(graders, name, version="solutions"):
    return nbformat.read(graders / name / version / f"{name}.ipynb", as_version=4)


def code_under(notebook, question):
    """Return the cell that holds a question's solution."""
    [cell] = [cell for cell in notebook.cells if cell.source == question.solution.strip()]
    return cell


def mistaken(question, mistake):
    assert mistake["right"] in question.solution, f"{question.name}: update {mistake}"
    return question.solution.replace(mistake["right"], mistake["wrong"])


def set_id(notebook, student):
    [cell] = [cell for cell in notebook.cells if re.search("(?m)^STUDENT_ID =", cell.source)]
    cell.source = f"STUDENT_ID = {student!r}"


def run(notebook, *, experiments=False):
    """Return the names that a notebook defines. Its checks are left to the caller."""
    names = {}
    for cell in notebook.cells:
        slow = "otter_ignore" in cell.metadata.get("tags", []) and not experiments
        if cell.cell_type == "code" and not slow and not cell.source.startswith("grader.check"):
            exec(cell.source, names)
    return names


def is_numerical(question):
    return any("COURSEWORK_ID" in test for test in question.hidden_tests)


def as_numbers(question, names):
    """Return a cell that types out a numerical question's answers, as a copier would."""
    lines = [line for line in question.solution.splitlines() if line.endswith("# SOLUTION")]
    answers = [line.split(" = ")[0] for line in lines]
    return "\n".join(f"{answer} = {float(names[answer])!r}" for answer in answers)
