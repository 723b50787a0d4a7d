"""Do what ``otter run`` does, and also report the cells that failed, which its results omit."""

import json
import sys
from pathlib import Path

from otter.run import main as otter_run  # type: ignore[import-untyped]


def outcome(notebook: str, grader: str) -> dict[str, object]:
    try:
        results = otter_run(notebook, autograder=grader, output_dir=None, no_logo=True)
    except Exception as error:  # most often, the student's code has killed the kernel
        return {"notes": [f"it crashed ({type(error).__name__}: {error})"]}
    errors = [
        f"{output.ename}: {output.evalue[:200]}"
        for cell in results.notebook.cells
        for output in cell.get("outputs", [])
        if output.output_type == "error"
    ]
    tests = results.results.items()
    return {
        "scores": {name: round(test.score, 4) for name, test in tests},
        "failures": {name: test.summary() for name, test in tests if not test.passed_all},
        "notes": [f"{len(errors)} of its cells failed, first with {errors[0]}"] if errors else [],
    }


if __name__ == "__main__":
    notebook, grader, report = sys.argv[1:]
    written = json.dumps(outcome(notebook, grader), ensure_ascii=False)
    Path(report).write_text(written, encoding="utf-8", errors="replace")
