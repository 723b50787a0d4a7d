"""Read the questions of a master notebook, which is in the format of ``otter assign``."""

from dataclasses import dataclass, field
from pathlib import Path

import nbformat
import yaml  # type: ignore[import-untyped]

from .places import CourseworkError


@dataclass
class Question:
    """One question. ``answer`` is a written question's model answer, with its rubric.

    Each of the ``mistakes`` turns the solution into a wrong answer, by replacing the text
    ``right`` with ``wrong``, and says ``why`` a student might.
    """

    name: str
    points: float
    written: bool
    heading: str = ""
    answer: str = ""
    solution: str = ""
    hidden_tests: list[str] = field(default_factory=list)
    mistakes: list[dict[str, str]] = field(default_factory=list)


def read_questions(master: Path) -> list[Question]:
    questions: list[Question] = []
    block = ""
    for cell in nbformat.read(master, as_version=4).cells:
        first_line = cell.source.partition("\n")[0].strip()
        if cell.cell_type == "raw":
            block, config = first_line, yaml.safe_load(cell.source) or {}
            if block == "# BEGIN QUESTION":
                name, points = config["name"], config.get("points", 1)
                questions.append(Question(name, points, config.get("manual", False)))
            elif block == "# IGNORE" and "mistakes" in config:
                questions[-1].mistakes += config["mistakes"]
        elif block == "# BEGIN QUESTION" and cell.cell_type == "markdown":
            questions[-1].heading = questions[-1].heading or first_line
        elif block == "# BEGIN SOLUTION" and cell.cell_type == "markdown":
            questions[-1].answer += cell.source + "\n"
        elif block == "# BEGIN SOLUTION":
            questions[-1].solution += cell.source + "\n"
        elif block == "# BEGIN TESTS" and first_line == "# HIDDEN":
            questions[-1].hidden_tests.append(cell.source)
    headings = {question.heading for question in questions}
    if "" in headings or len(headings) < len(questions):
        raise CourseworkError(
            f"{master.name} must open each question with a heading of its own, "
            "since written answers are found by their headings."
        )
    return questions
