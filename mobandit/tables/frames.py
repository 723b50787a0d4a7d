"""Tables in which a user's labels stay text, on a page and in a spreadsheet."""

from os import PathLike

import pandas as pd


class TextFrame(pd.DataFrame):  # type: ignore[misc]
    """A DataFrame that shows all its columns, and in which MathJax leaves "$5 to $9" alone."""

    @property
    def _constructor(self) -> type["TextFrame"]:
        return TextFrame

    def __repr__(self) -> str:
        with pd.option_context("display.max_columns", None):
            return str(super().__repr__())

    def _repr_html_(self) -> str | None:
        with pd.option_context("display.max_columns", None):
            html = super()._repr_html_()
        return html and f'<div class="mathjax_ignore tex2jax_ignore">{html}</div>'


def write_csv(frame: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Write ``frame``, with an apostrophe before any text that a spreadsheet would calculate."""
    formula = r"^(?=\s*[=+\-@])"
    safe = frame.replace(formula, "'", regex=True)
    safe.columns = frame.columns.astype(str).str.replace(formula, "'", regex=True)
    safe.to_csv(path, index=False, encoding="utf-8-sig")  # the mark tells Excel that it is UTF-8
