"""Turn one master into a student notebook, a solved notebook and a grader."""

import contextlib
import io
import json
import re
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path

import nbformat

from .questions import read_questions


def assign(master: Path, folder: Path) -> None:
    """Write student/, solutions/, grader.zip and questions.json to ``folder``."""
    from otter.assign import main as otter_assign  # type: ignore[import-untyped]

    questions = [asdict(question) for question in read_questions(master)]
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(io.StringIO()):
        made = Path(scratch).resolve()
        otter_assign(str(master.resolve()), str(made), no_pdfs=True, no_run_tests=True)
        tidy(made / "student" / master.name, folder / "student" / master.name)
        tidy(made / "autograder" / master.name, folder / "solutions" / master.name)
        shutil.copy(next(made.glob("autograder/*.zip")), folder / "grader.zip")
    (folder / "questions.json").write_text(json.dumps(questions, indent=1), encoding="utf-8")


def tidy(source: Path, target: Path) -> None:
    """Drop otter's PDF markers, which show as empty cells, and its random cell ids."""
    notebook = nbformat.read(source, as_version=4)
    for cell in notebook.cells:
        cell.source = re.sub(r"<!-- (BEGIN|END) QUESTION -->", "", cell.source).strip()
    notebook.cells = [cell for cell in notebook.cells if cell.source]
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    target.parent.mkdir(exist_ok=True)
    nbformat.write(notebook, target)
