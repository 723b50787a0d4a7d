"""The PDF, if `make pdf` has built it."""

import re

import nbformat
import pdfplumber
from built import ROOT, unavailable

from book._tools.notebooks.sources import CHAPTERS, notebook_of

PDF = ROOT / "_build/latex/exploration-for-free.pdf"
RIGHT_MARGIN = 72  # points


def test_the_pdf_is_whole_and_stays_on_the_page():
    if not PDF.exists():
        unavailable("the PDF was NOT tested: run `make pdf` first")
    text, n_images, too_wide = "", 0, []
    with pdfplumber.open(PDF) as pdf:
        for page in pdf.pages:
            text += page.extract_text() + "\n"
            n_images += len(page.images)
            marks = [*page.chars, *page.images]
            if any(
                m["x1"] > page.width - RIGHT_MARGIN + 8 or m["bottom"] > page.height - 30
                for m in marks
            ):
                too_wide.append(page.page_number)
            page.close()
    assert too_wide == []
    assert re.findall(r".*\?\?.*", text) == []

    n_figures = 1  # on the front page
    for chapter in CHAPTERS:
        cells = nbformat.read(notebook_of(chapter), as_version=4).cells
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        n_figures += sum(
            o.get("data", {}).get("text/plain", "").startswith("Figure: ") for o in outputs
        )
    assert n_images == n_figures, "every figure and widget has a still"

    log = PDF.with_suffix(".log").read_text(encoding="utf-8", errors="replace")
    assert re.findall("Missing character.*|.*Reference .* undefined.*", log) == []
