"""A progress bar for a job that lasts, which leaves nothing behind."""

import sys
from typing import Any

PATIENCE = 3  # seconds before the bar appears


def progress_bar(total: int) -> Any:
    """Return a tqdm bar that counts up to ``total`` rounds."""
    from tqdm import tqdm

    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    line = NotebookLine() if in_notebook else sys.stderr
    return tqdm(
        total=total, unit=" rounds", unit_scale=True, delay=PATIENCE, leave=False, file=line
    )


class NotebookLine:
    """One line under a cell. Unlike stderr, which is pink even when blank, it can be emptied."""

    encoding = "utf-8"
    handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        shown = {"text/plain": text.strip()} if text.strip() else {}
        if self.handle:
            self.handle.update(shown, raw=True)
        elif shown:
            self.handle = display(shown, raw=True, display_id=True)
