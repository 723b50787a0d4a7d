"""Each chapter as a reader runs it: time, memory and the slowest move of a slider."""

import json
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from subprocess import DEVNULL

import nbformat
from built import CHAPTERS, SITE
from nbclient import NotebookClient
from playwright.sync_api import sync_playwright

# Runs after the chapter. Caches are emptied, so that every move pays for its own simulation.
# The peak comes from Linux's VmHWM, because ru_maxrss would start from this process's own peak.
PROBE = """
import functools, gc, itertools, json, time
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024
times = []
for explorer in [o for o in gc.get_objects() if isinstance(o, viz.Explorer)]:
    positions = list(itertools.product(*(range(len(v)) for v in explorer.sliders.values())))
    for position in positions:
        for value in list(globals().values()):
            getattr(value, "cache_clear", int)()
        began = time.perf_counter()
        explorer.redraw(position, lambda picture: times.append(time.perf_counter() - began))
print(json.dumps([peak, max(times)]))
"""


# From the slider's input to its pictures being decoded, in milliseconds, for every step.
MOVES = """async () => {
  const times = [];
  for (const slider of document.querySelectorAll(".mb-explorer input")) {
    for (let value = 0; value <= slider.max; value++) {
      const began = performance.now();
      slider.value = value;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      const images = slider.closest(".mb-explorer").querySelectorAll("img");
      await Promise.all([...images].map((image) => image.decode()));
      times.push(performance.now() - began);
    }
  }
  return times;
}"""


def site():
    """Needs `make book`, and Chromium."""
    if not (SITE.exists() and shutil.which("chromium")):
        yield {"not measured": "this section needs the built site, and chromium on PATH"}
        return
    times = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name in CHAPTERS:
            page.goto((SITE / name).as_uri())
            page.evaluate("MathJax.startup.promise")
            page.locator(".mb-explorer").first.screenshot()  # waits until the page has settled
            times += page.evaluate(MOVES)
    yield {
        "slider moves": len(times),
        "median": f"{statistics.median(times):.0f} ms",
        "slowest": f"{max(times):.0f} ms",
        "heaviest page": f"{max((SITE / name).stat().st_size for name in CHAPTERS) / 1e6:.1f} MB",
    }


def chapters():
    for path in sorted((Path(__file__).parents[2] / "book/notebooks").glob("[0-9]*.ipynb")):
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
            "run": f"{starts[-1] - began:.1f} s",
            "memory": f"{peak:.0f} MB",
            "slowest slider move": f"{slowest:.2f} s",
        }
