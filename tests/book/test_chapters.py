"""What every stored chapter must satisfy. nbval checks the outputs themselves."""

import re
import statistics
from pathlib import Path

import nbformat
import pytest

CHAPTERS = sorted((Path(__file__).parents[2] / "book/chapters").glob("*.ipynb"))
NUMBER = r"(?<![\w.])\d+(?:\.\d+)?(?:e[-+]?\d+)?%?"


@pytest.fixture(params=CHAPTERS, ids=lambda path: path.stem)
def cells(request):
    return nbformat.read(request.param, as_version=4).cells


def code(cells):
    return [cell for cell in cells if cell.cell_type == "code"]


def prose(cells):
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def tags(cell):
    return set(cell.metadata.get("tags", []))


def texts(cell):
    return [out.get("text") or out.get("data", {}).get("text/plain", "") for out in cell.outputs]


def values(text):
    """Return the numbers in a text. A percentage equals only a percentage."""
    return {(float(n.rstrip("%")), n.endswith("%")) for n in re.findall(NUMBER, text)}


def unsupported(cells):
    """Return the prose's numbers that no cell prints or contains. Counts up to 20 are exempt."""
    text = prose(cells).replace(r"\%", "%")
    text = re.sub(r"(?<=\d)(,|\{,\}|\\,)(?=\d{3}(?!\d))", "", text)
    known = values(" ".join(re.findall(r"<!-- cited:(.*?)-->", text))) | {(95, True)}
    for cell in code(cells):
        known |= values(re.sub(r"#.*|(?<=\d)_(?=\d)", "", cell.source))
        known |= values(re.sub(r"n=\d+ mean=.*", "", "\n".join(texts(cell))))
    labels = r"(Sections?|Remark|Lemma|Theorem|Figure|Exercise|§)\s*\d+(\.\d+)?"
    text = re.sub(rf"{labels}|\]\(.*?\)|\}}`.*?`|^:\w+:.*", "", text, flags=re.MULTILINE)
    return sorted(v for v in values(text) - known if v[1] or v[0] % 1 or v[0] > 20)


def test_the_chapters_are_found():
    assert len(CHAPTERS) >= 2


def test_every_number_in_the_prose_comes_from_a_cell(cells):
    assert unsupported(cells) == []


def test_a_stale_number_is_noticed():
    cell = nbformat.v4.new_code_cell("run(horizon=2_000, repeats=25)  # was 0.31")
    cell.outputs = [nbformat.v4.new_output("stream", text="24% locked, regret 0.3")]
    good, stale = "In 2,000 rounds $24\\%$ lock, and regret is 0.3.", "25% lock, regret is 0.31."
    assert unsupported([cell, nbformat.v4.new_markdown_cell(good)]) == []
    assert unsupported([cell, nbformat.v4.new_markdown_cell(stale)]) == [(0.31, False), (25, True)]


def test_nbval_compares_every_cell(cells):
    for cell in code(cells):
        assert cell.execution_count, "nbval skips a cell with no count: run make refresh"
        assert not re.search("nbval", f"{tags(cell)} {cell.source}", re.IGNORECASE)
        assert "pyplot" not in cell.source, "nbval cannot see a plain figure: use viz.figure"
        for output in cell.outputs:
            assert output.get("name") != "stderr" and output.output_type != "error"
            assert set(output.get("data", [])) <= {"text/plain", "text/html"}


def test_cells_are_short_and_fit_the_page(cells):
    hidden = {"hide-input", "remove-cell", "remove-input", "solution"}
    lengths = [len(c.source.splitlines()) for c in code(cells) if not tags(c) & hidden]
    assert statistics.median(lengths) <= 8 and max(lengths) <= 25
    assert [line for c in code(cells) for line in c.source.splitlines() if len(line) > 88] == []


def test_there_are_figures_and_a_widget_with_a_prompt(cells):
    drawn = [cell for cell in code(cells) if any(t.startswith("Figure: ") for t in texts(cell))]
    widgets = [cell for cell in drawn if "Explorer(" in cell.source]
    assert len(widgets) >= 1 and len(drawn) - len(widgets) >= 4
    assert prose(cells).count("Predict, then move the slider") >= len(widgets)


def test_each_exercise_has_a_hint_a_cell_to_work_in_and_a_folded_solution(cells):
    starts = [i for i, cell in enumerate(cells) if "{exercise}" in cell.source]
    assert len(starts) >= 5
    for exercise, work, solution in (cells[i : i + 3] for i in starts):
        label = re.search(r":label: (\S+)", exercise.source).group(1)
        assert "{hint}" in exercise.source
        assert work.source == "# Your work" and "remove-cell" in tags(work)
        assert re.match(rf"`+\{{solution\}} {label}\n:class: dropdown", solution.source)
    for cell in code(cells):
        if "solution" in tags(cell):
            assert cell.source.startswith("# Solution") and cell.metadata.jupyter.source_hidden
            assert "assert" in cell.source and not cell.outputs, "Run All would show the answer"


def test_each_result_says_whether_it_is_proved(cells):
    kinds = "theorem|lemma|corollary|proposition"
    for _, box in re.findall(
        rf"(`{{3,}})\{{prf:(?:{kinds})\}}(.*?)\n\1$", prose(cells), re.S | re.M
    ):
        assert re.search(r"^\*(Proved|Sketched|Cited)", box, re.MULTILINE), box


def test_a_chapter_closes_with_a_summary_exercises_and_further_reading(cells):
    headings = re.findall(r"^## (.*)", prose(cells), re.MULTILINE)
    assert headings[-3:] == ["Summary", "Exercises", "Further reading"]
