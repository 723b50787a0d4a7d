"""Run notebooks and store their text outputs, which nbval then holds them to."""

import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from subprocess import DEVNULL

import nbformat
from nbclient import NotebookClient

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def refresh(path: str) -> str:
    """Rewrite one notebook, or leave it untouched if a cell fails."""
    notebook = nbformat.read(path, as_version=4)
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as empty:  # a chapter needs nothing but the package
        options = {"kernel_name": "python3", "record_timing": False, "coalesce_streams": True}
        NotebookClient(notebook, timeout=300, **options).execute(cwd=empty, stderr=DEVNULL)
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        if "solution" in cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = {"source_hidden": True}
        for output in cell.get("outputs", []):
            if "data" in output:
                output.data = {k: v for k, v in output.data.items() if k.startswith("text/")}
                output.metadata = {}
    nbformat.write(notebook, path)
    return f"{path}: {time.perf_counter() - began:.0f} s"


if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"
    os.environ.pop("MOBANDIT_STATIC", None)
    with ProcessPoolExecutor() as pool:
        for report in pool.map(refresh, sys.argv[1:]):
            print(report)
