"""The numbers of boxes, exercises and equations, as the site gives them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .sources import read

EQUATION_LABEL = re.compile(r"(?<=\$\$) *\(([\w-]+)\)$", re.M)


@dataclass(frozen=True)
class Target:
    """Something with a label, such as Theorem 6.1, and the ``heading`` that leads to it."""

    page: Path
    number: str
    name: str
    heading: str


def targets(pages: Iterable[Path]) -> dict[str, Target]:
    """Return everything labelled in ``pages``. Each kind is counted afresh on each page."""
    found = {}
    for page in pages:
        prefix = page.stem.split("-")[0].lstrip("0") if page.stem[0].isdigit() else "T"
        counts: Counter[str] = Counter()
        section = ""
        for block in read(page):
            if block.kind == "heading":
                section = block.title
            if "label" in block.options:
                kind = block.kind.removeprefix("prf:").capitalize()
                counts[kind] += 1
                number = f"{prefix}.{counts[kind]}"
                heading = f"{kind} {number}" + (f" ({block.title})" if block.title else "")
                found[block.options["label"]] = Target(page, number, f"{kind} {number}", heading)
            for label in EQUATION_LABEL.findall(block.body):
                counts["Equation"] += 1
                number = f"{prefix}.{counts['Equation']}"
                found[label] = Target(page, number, f"({number})", section)
    return found
