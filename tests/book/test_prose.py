"""Every number in a chapter's prose is printed or asserted in the same section."""

import nbformat
import pytest
from book_checks.prose import Section, sections, unsupported

from book._tools.notebooks.sources import BOOK, CHAPTERS, blocks, notebook_of, read


def faults(source, notebook):
    return [f"{s.title}: {fault}" for s in sections(source, notebook) for fault in unsupported(s)]


@pytest.mark.parametrize("page", CHAPTERS, ids=lambda page: page.stem)
def test_every_number_in_the_prose_is_backed(page):
    found = faults(read(page), nbformat.read(notebook_of(page), as_version=4))
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("prose", "passes"),
    [
        ("In 2,000 rounds, lock-in falls from $46\\%$ to 18%.", True),
        ("It is 18%. It was 46%, in all 3 cases.", True),
        ("Lock-in falls from 18% to 46%.", False),
        ("Lock-in is 47%.", False),
        ("The paper has 384. <!-- cited: 384 -->", True),
        ("The paper has 384.", False),
    ],
)
def test_a_stale_or_swapped_number_is_noticed(prose, passes):
    section = Section("", [prose], ["horizon == 2_000", "before 46%, after 0.18"])
    assert (unsupported(section) == []) == passes


@pytest.mark.parametrize(
    ("chapter", "passes"),
    [
        ("# A\nIt is 0.3.\n```{code-cell}\nprint(x)\n```", True),
        ("# A\nIt is 0.3.\n## B\n```{code-cell}\nprint(x)\n```", False),
        ("# A\nIt is 0.4.\n```{code-cell}\nprint(x - 0.4)\n```", False),
        ("# A\nIt is 0.4.\n```{code-cell}\n:tags: [remove-cell]\nassert x == 0.4\n```", True),
        ("# A\nIt is 0.4.\n```{code-cell}\n:tags: [remove-cell]\nx = 0.4\n```", False),
    ],
)
def test_only_an_output_or_an_assert_in_the_same_section_counts(chapter, passes):
    cell = nbformat.v4.new_code_cell(outputs=[nbformat.v4.new_output("stream", text="0.3")])
    assert (faults(blocks(chapter), nbformat.v4.new_notebook(cells=[cell])) == []) == passes


@pytest.mark.parametrize(("right", "wrong"), [("46% to 17%", "17% to 46%"), ("1.06", "0.13")])
def test_a_slip_in_a_real_chapter_is_noticed(right, wrong):
    page = BOOK / "chapters/13-beyond-greedy.md"
    found = sections(read(page), nbformat.read(notebook_of(page), as_version=4))
    section = next(s for s in found if right in " ".join(s.prose))
    section.prose = [text.replace(right, wrong) for text in section.prose]
    assert unsupported(section)
