"""Each chapter as a reader runs it: time, memory and the slowest move of a slider."""

import json
import tempfile
import time
from pathlib import Path
from subprocess import DEVNULL

import nbformat
from nbclient import NotebookClient

# Runs after the chapter. Caches are emptied, so that every move pays for its own simulation.
PROBE = """
import functools, gc, itertools, json, resource, time
from mobandit.viz.figures import png
peak, slowest = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, 0
for explorer in [o for o in gc.get_objects() if isinstance(o, viz.Explorer)]:
    positions = list(itertools.product(*(range(len(v)) for v in explorer.sliders.values())))
    for position in positions[:: max(1, len(positions) // 4)] + positions[-1:]:
        for value in list(globals().values()):
            getattr(value, "cache_clear", int)()
        began = time.perf_counter()
        png(explorer.frame(position).pictures())
        slowest = max(slowest, time.perf_counter() - began)
print(json.dumps([peak, slowest]))
"""


def chapters():
    for path in sorted((Path(__file__).parents[2] / "book/chapters").glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(probe := nbformat.v4.new_code_cell(PROBE))
        starts = []
        with tempfile.TemporaryDirectory() as empty:
            began = time.perf_counter()
            client = NotebookClient(notebook)
            client.on_cell_start = lambda starts=starts, **_: starts.append(time.perf_counter())
            client.execute(cwd=empty, stderr=DEVNULL)
        peak, slowest = json.loads(probe.outputs[-1].text)
        yield {
            "chapter": path.stem,
            "run": f"{starts[-1] - began:.0f} s",
            "memory": f"{peak:.0f} MB",
            "slowest slider move": f"{slowest:.2f} s",
        }
