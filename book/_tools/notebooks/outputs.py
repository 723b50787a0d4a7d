"""Run a notebook, and keep the outputs in a form that is small and the same every time."""

import base64
import io
import os
import tempfile
from subprocess import DEVNULL

from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image

from mobandit.viz.figures import few_colours

# A live widget cannot be stored. Without it, a viewer shows the still that comes with it.
STORED = ("image/png", "text/html", "text/plain")


def run(notebook: NotebookNode) -> None:
    """Run all the cells in an empty folder, since a chapter needs nothing but the package."""
    variables = os.environ | {"TQDM_DISABLE": "1", "MOBANDIT_STATIC": ""}
    options = {"record_timing": False, "coalesce_streams": True, "store_widget_state": False}
    client = NotebookClient(notebook, timeout=300, **options)
    with tempfile.TemporaryDirectory() as empty:
        client.execute(cwd=empty, env=variables, stderr=DEVNULL)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            settle(cell)


def settle(cell: NotebookNode) -> None:
    # nbval compares only a cell that has a count. True counts would all move when a cell is added.
    cell.execution_count = 1
    for output in cell.outputs:
        if "execution_count" in output:
            output.execution_count = 1
        if "data" in output:
            output.data = {kind: output.data[kind] for kind in STORED if kind in output.data}
            if "image/png" in output.data:
                output.data["image/png"] = smaller(output.data["image/png"])


def smaller(picture: str) -> str:
    file = io.BytesIO()
    few_colours(Image.open(io.BytesIO(base64.b64decode(picture)))).save(file, "png", optimize=True)
    return base64.b64encode(file.getvalue()).decode()
