"""Do to a chapter's notebook what a reader would: change its setting, and run cells again."""

import ast
import base64
import copy
import io
import re

import numpy as np
from PIL import Image

from book._tools.notebooks.outputs import run


def setting(source):
    """Return the code of the cell tagged ``setting``."""
    (cell,) = [block for block in source if "setting" in block.tags]
    return cell.body


def suggestions(source):
    """Return the assignments, such as ``noise = 0.3``, in each item of the "Try this" box."""
    (box,) = [block for block in source if block.title == "Try this"]
    items = [" ".join(item.split()) for item in re.split(r"^- ", box.body, flags=re.M)[1:]]
    return [re.findall(r"`(\w+ = [^`]+)`", item) for item in items]


def changed(notebook, source, assignments):
    """Return a copy of the notebook in which ``assignments`` replace those of the setting."""
    lines = {
        ast.unparse(getattr(line, "targets", [line])[0]): ast.unparse(line)
        for line in ast.parse(setting(source)).body
    }
    for assignment in assignments:
        name = assignment.split(" = ")[0]
        assert name in lines, f"the setting has no line for {name} alone"
        lines[name] = assignment
    notebook = copy.deepcopy(notebook)
    (cell,) = [cell for cell in notebook.cells if cell.source == setting(source)]
    cell.source = "\n".join(lines.values())
    return notebook


def outputs(notebook):
    """Run all the cells, and return each one's code and outputs."""
    run(notebook)
    return [(cell.source, cell.outputs) for cell in notebook.cells if cell.cell_type == "code"]


def texts(shown):
    return [out.get("text") or out.data.get("text/plain", "") for out in shown]


def pictures(shown):
    found = [out.data["image/png"] for out in shown if "image/png" in out.get("data", {})]
    images = [Image.open(io.BytesIO(base64.b64decode(text))).convert("RGB") for text in found]
    return [np.asarray(image, dtype=int) for image in images]


def look_alike(first, second):
    """Return whether two cells' pictures agree, but for a few pixels that rounding may move."""
    pairs = zip(pictures(first), pictures(second), strict=True)
    return all(a.shape == b.shape and (abs(a - b) > 40).any(2).mean() < 5e-4 for a, b in pairs)
