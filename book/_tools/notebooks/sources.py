"""Which pages have a reader's edition, and how their MyST text divides into blocks."""

import re
from dataclasses import dataclass, field
from pathlib import Path

BOOK = Path(__file__).resolve().parents[2]
NOTEBOOKS = BOOK / "notebooks"
CHAPTERS = sorted(BOOK.glob("chapters/*.md"))
# The pages that chapters link to. As notebooks, they open typeset wherever a chapter does.
REFERENCE = [
    *sorted(BOOK.glob("appendix/*.md")),
    *(BOOK / f"{name}.md" for name in ["notation", "bibliography"]),
    *(BOOK / f"manual/{name}.md" for name in ["package", "performance"]),
]
PAGES = [*CHAPTERS, *REFERENCE]

FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)
BLOCK = re.compile(
    r"^(?P<fence>`{3,})(?:\{(?P<name>[\w:-]+)\})? *(?P<title>[^\n]*)\n"
    r"(?P<options>(?::[\w-]+:[^\n]*\n)*)(?P<body>.*?)^(?P=fence) *$"
    r"|^(?P<hashes>#+) (?P<heading>[^\n]*)",
    re.S | re.M,
)


@dataclass(frozen=True)
class Block:
    """A ``heading``, some ``text``, a ``listing`` of code, or the directive called ``kind``."""

    kind: str
    body: str
    title: str = ""
    options: dict[str, str] = field(default_factory=dict)

    @property
    def tags(self) -> set[str]:
        """A code cell's tags."""
        return set(re.findall(r"[\w-]+", self.options.get("tags", "")))

    @property
    def for_readers(self) -> bool:
        """Whether this is a cell that readers run, rather than prose, a check or a solution."""
        return self.kind == "code-cell" and not self.tags & {"remove-cell", "solution"}


def blocks(text: str) -> list[Block]:
    """Return the blocks of ``text``. A directive's body may hold more of them.

    >>> [block.kind for block in blocks("# Title\\nWords.\\n```{note}\\nMore.\\n```")]
    ['heading', 'text', 'note']
    """
    found, position = [], 0
    for match in BLOCK.finditer(text):
        found.append(Block("text", text[position : match.start()].strip("\n")))
        position = match.end()
        if match["hashes"]:
            found.append(Block("heading", match[0], match["heading"]))
        elif match["name"]:
            options = dict(re.findall(r":([\w-]+): *(.*)", match["options"]))
            found.append(Block(match["name"], match["body"].strip("\n"), match["title"], options))
        else:
            found.append(Block("listing", match[0]))
    found.append(Block("text", text[position:].strip("\n")))
    return [block for block in found if block.kind != "text" or block.body.strip()]


def read(page: Path) -> list[Block]:
    """Return the blocks of a source file, with those of any file that it includes."""
    found = []
    for block in blocks(FRONT_MATTER.sub("", page.read_text(encoding="utf-8"))):
        if block.kind == "include":
            text = (page.parent / block.title).read_text(encoding="utf-8")
            deeper = "#" * (1 + int(block.options.get("heading-offset", 0)))
            found += blocks(re.sub("(?m)^#", deeper, text))
        else:
            found.append(block)
    return found


def notebook_of(page: Path) -> Path:
    """Return where the reader's edition of a source file is kept."""
    return NOTEBOOKS / f"{page.stem}.ipynb"
