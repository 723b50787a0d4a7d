"""Where things are kept, and the error for when they are not as they should be."""

import os
from pathlib import Path


def folder(name: str) -> Path:
    """Return a folder that a user named. Not every shell expands the ~ in MASTERS=~/private."""
    return Path(name).expanduser().resolve()


ROOT = Path(__file__).parents[3]
MASTERS = folder(os.environ.get("MASTERS") or str(ROOT / "book/coursework/masters"))
SETS = ROOT / "book/coursework/sets"
GRADERS = ROOT / "_build/coursework"
GRADES = ROOT / "_build/grades"


class CourseworkError(Exception):
    """A fault that the instructor can mend, and that needs no traceback."""


def masters_in(place: Path) -> list[Path]:
    return sorted(place.glob("set-*.ipynb"))
