"""The reader's edition is fresh, complete and plain. nbval checks the outputs themselves."""

import re

import nbformat
import pytest

from book._tools.notebooks.edition import edition
from book._tools.notebooks.outputs import run
from book._tools.notebooks.sources import CHAPTERS, NOTEBOOKS, PAGES, notebook_of, read

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
each_chapter = pytest.mark.parametrize("page", CHAPTERS, ids=lambda page: page.stem)


def stored(page):
    return nbformat.read(notebook_of(page), as_version=4).cells


def prose(cells):
    text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.sub(r"```\w+\n.*?```|`[^`\n]+`", "", text, flags=re.S)


def test_there_is_a_notebook_for_each_page_and_no_other_and_they_are_light():
    files = sorted(NOTEBOOKS.glob("*.ipynb"))
    assert files == sorted(map(notebook_of, PAGES))
    assert sum(file.stat().st_size for file in files) < 8e6


@each_page
def test_a_notebook_is_not_stale(page):
    kept, fresh = (
        [(cell.source, cell.id, cell.metadata) for cell in cells]
        for cells in (stored(page), edition(page).cells)
    )
    assert kept == fresh, "run make notebooks"


@each_page
def test_a_notebook_is_plain_markdown(page):
    text = prose(stored(page))
    assert re.findall(r"```|\{(?:prf|cite):|\{(?:ref|eq)\}|^>? ?:\w+:|<!--|\(eq-", text, re.M) == []
    assert text.count("<details>") == text.count("</details>")
    assert [line for line in text.splitlines() if line.count("$") % 2] == []


@each_page
def test_every_link_opens_a_notebook_at_a_cell_that_it_has(page):
    for words, address in re.findall(r"\[([^]\[]*)\]\((?!https://)([^)]*)\)", prose(stored(page))):
        file, _, cell_id = address.partition("#cell-id=")
        cells = nbformat.read(NOTEBOOKS / (file or notebook_of(page).name), as_version=4).cells
        if cell_id:
            (target,) = [cell.source for cell in cells if cell.id == cell_id]
            if number := re.fullmatch(r"\w* ?\(?([\dT]+\.\d+)\)?", words):
                assert number[1] in target, address


@each_chapter
def test_a_notebook_opens_with_its_pictures_and_nbval_compares_every_cell(page):
    figures = widgets = 0
    for cell in (cell for cell in stored(page) if cell.cell_type == "code"):
        assert cell.execution_count, "nbval skips a cell with no count"
        for output in cell.outputs:
            assert output.get("name") != "stderr" and output.output_type != "error"
            data = output.get("data", {})
            assert set(data) <= {"text/plain", "text/html", "image/png"}
            assert ("image/png" in data) == data.get("text/plain", "").startswith("Figure: ")
            widgets += "image/png" in data and "Explorer(" in cell.source
            figures += "image/png" in data and "Explorer(" not in cell.source
    assert figures >= 4 and widgets >= 1


@each_chapter
def test_a_notebook_has_no_check_and_its_solutions_are_folded_text(page):
    cells, source = stored(page), read(page)
    assert not any(re.search(r"^\s*assert\b", cell.source, re.M) for cell in cells)
    folded = [cell.source for cell in cells if cell.source.startswith("<details>\n<summary>Sol")]
    work = [cell for cell in cells if cell.source.startswith("# Your work")]
    assert len(folded) == len(work) == sum(block.kind == "exercise" for block in source)
    for block in source:
        holders = [cell for cell in cells if block.body in cell.source]
        if "solution" in block.tags:
            assert [cell.source in folded for cell in holders] == [True]
        elif "hide-input" in block.tags:
            assert any(cell.metadata.get("jupyter", {}).get("source_hidden") for cell in holders)


SMALL = """# A chapter

```{code-cell} ipython3
from mobandit import viz
```

Some words.

```{code-cell} ipython3
def draw(slope):
    fig, ax = viz.figure("A line.")
    ax.plot([0, slope])
    return fig

viz.Explorer(draw, slope=[1, 2])
```
"""


def made(folder, text):
    (page := folder / "20-small.md").write_text(text, encoding="utf-8")
    run(notebook := edition(page))
    return notebook


def test_remaking_changes_no_byte_and_a_new_cell_changes_no_other(tmp_path):
    first = made(tmp_path, SMALL)
    assert nbformat.writes(made(tmp_path, SMALL)) == nbformat.writes(first)
    longer = made(tmp_path, SMALL.replace("words.", "words.\n\n```{code-cell} ipython3\n1\n```"))
    assert longer.cells.pop(3).source == "1"
    assert nbformat.writes(longer) == nbformat.writes(first)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("See {prf:ref}`no-such-box`.", "'no-such-box', but nothing has that label"),
        ("See {cite:t}`Nobody1999`.", "'Nobody1999'"),
        ("See [it](gone.md).", "no such file"),
        ("See [it](#gone).", "no such heading"),
        ("{term}`regret`", "role {term}"),
        ("```{figure} a.png\n```", "{figure} with no plain form"),
        ("```{code-cell} ipython3\n:tags: [solution]\n\n1\n```", "directly follow"),
    ],
)
def test_what_cannot_be_made_plain_is_named(tmp_path, text, message):
    (page := tmp_path / "20-small.md").write_text(f"# A chapter\n\n{text}\n", encoding="utf-8")
    with pytest.raises(ValueError, match=re.escape(message)):
        edition(page)
