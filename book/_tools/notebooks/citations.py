"""Citations as names and years, and the list of references."""

from functools import cache

from pybtex.database import BibliographyData, parse_file
from pybtex.richtext import Text
from pybtex.style.formatting.plain import Style

from .sources import BOOK


@cache
def library() -> BibliographyData:
    return parse_file(BOOK / "references.bib")


def authors_and_year(key: str) -> tuple[str, str]:
    """Return how the site names a work.

    >>> authors_and_year("Wu2020")
    ('Wu et al.', '2020')
    """
    if key not in library().entries:
        raise ValueError(f"{key!r} is cited, but references.bib has no such key.")
    entry = library().entries[key]
    surnames = [
        Text.from_latex(" ".join(person.prelast_names + person.last_names)).render_as("text")
        for person in entry.persons["author"]
    ]
    authors = f"{surnames[0]} et al." if len(surnames) > 2 else " and ".join(surnames)
    return authors, entry.fields["year"]


def references() -> str:
    """Return every work as an item of a Markdown list."""
    entries = Style().format_bibliography(library())
    return "\n".join(f"- {entry.text.render_as('text')}" for entry in entries)
