"""Read what a student handed in, without running it."""

import json
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

PICTURES = ("image/png", "image/jpeg")


@dataclass(frozen=True)
class Cell:
    """A cell's source, with the text and the pictures (as data addresses) saved under it."""

    is_code: bool
    source: str
    tags: list[str]
    printed: str
    pictures: list[str]


@dataclass
class Submission:
    """One file. If it cannot be read, ``fault`` says why and there are no cells."""

    file: str
    id: str
    set_name: str = ""
    cells: list[Cell] = field(default_factory=list)
    fault: str = ""

    @property
    def typed_id(self) -> str:
        """The STUDENT_ID written in the notebook, or "" if there is none."""
        code = "\n".join(cell.source for cell in self.cells if cell.is_code)
        found = re.findall(r"""^STUDENT_ID\s*=\s*["'](.*?)["']""", code, flags=re.MULTILINE)
        return found[-1].strip() if found else ""


def read_submission(path: Path) -> Submission:
    # Some file systems store an accent apart from its letter, which a keyboard does not.
    submission = Submission(text(path.name), unicodedata.normalize("NFC", text(path.stem)).strip())
    if path.suffix.lower() != ".ipynb" or not path.is_file():
        submission.fault = "it is not an .ipynb file"
        return submission
    try:
        notebook = json.loads(path.read_bytes())
        cells = [read_cell(cell) for cell in notebook["cells"]]
        submission.set_name = text(notebook["metadata"].get("otter", {}).get("assignment_name", ""))
        submission.cells = cells
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        submission.fault = f"it is not a readable notebook ({type(error).__name__}: {error})"
    return submission


def read_cell(cell: dict[str, Any]) -> Cell:
    outputs = cell.get("outputs", [])
    bundles = [output.get("data", {}) for output in outputs] + [
        *cell.get("attachments", {}).values()
    ]
    printed = [o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs]
    return Cell(
        is_code=cell["cell_type"] == "code",
        source=text(cell["source"]),
        tags=[text(tag) for tag in cell.get("metadata", {}).get("tags", [])],
        printed="\n".join(map(text, printed)).strip(),
        pictures=[
            f"data:{kind};base64,{text(bundle[kind])}"
            for bundle in bundles
            for kind in PICTURES
            if kind in bundle
        ],
    )


def text(lines: str | list[str]) -> str:
    """Join a notebook's list of lines, and replace whatever could not be written as UTF-8."""
    return "".join(lines).encode(errors="replace").decode()
