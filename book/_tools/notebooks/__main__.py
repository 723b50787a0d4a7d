"""Remake the notebooks of the source files named, or of them all."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError

from .edition import edition
from .outputs import run
from .sources import CHAPTERS, NOTEBOOKS, PAGES, REFERENCE, notebook_of


def remake(page: Path) -> bool:
    """Write one notebook and return True. If that fails, say why and leave the old one."""
    try:
        notebook = edition(page)
        if page in CHAPTERS:
            run(notebook)
    except (ValueError, CellExecutionError) as error:
        print(f"{page.name} FAILED: {error}", file=sys.stderr)
        return False
    notebook_of(page).write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    if page in CHAPTERS:
        print(f"made {notebook_of(page).name}")
    return True


if __name__ == "__main__":
    named = [Path(name).resolve() for name in sys.argv[1:]] or CHAPTERS
    if unknown := [page for page in named if page not in PAGES]:
        sys.exit(f"{unknown[0]} is not a source. Name a file such as {CHAPTERS[0]}.")
    NOTEBOOKS.mkdir(exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:  # the work is done in the kernels
        made = list(pool.map(remake, dict.fromkeys([*named, *REFERENCE])))
    sys.exit(not all(made))
