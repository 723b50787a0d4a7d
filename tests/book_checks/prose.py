"""Find the numbers in a chapter's prose that nothing in their own section backs."""

import ast
import re
from dataclasses import dataclass, field

NUMBER = r"(?<![\w.])\d+(?:\.\d+)?(?:e[-+]?\d+)?%?"
NAMED = r"(Sections?|Remark|Lemma|Theorem|Figure|Exercise|Equation|§)\s*\d+(\.\d+)?"
NOT_CLAIMS = rf"{NAMED}|\]\(.*?\)|\}}`[^`]*`|<!--.*?-->|\b95%"
SENTENCE_END = r"(?<=[.?!:;])[)*]*\s+|\n\n|\n(?=\s*(?:\||[-*] |\d\. ))"


@dataclass
class Section:
    """The text under a heading, or one exercise with its solution."""

    title: str
    prose: list = field(default_factory=list)
    evidence: list = field(default_factory=list)  # printed outputs and asserts, in order


def numbers(text):
    """Return the numbers of a text in order, as {written, value}. 46% equals 0.46."""
    text = re.sub(r"(?<=\d)_(?=\d)", "", text)
    return [
        (n, round(float(n[:-1]) / 100, 12) if n.endswith("%") else float(n))
        for n in re.findall(NUMBER, text)
    ]


def printed(cell):
    """Return what a reader sees printed. A figure's digest is unseen, and backs nothing."""
    shown = [out for out in cell.outputs if "image/png" not in out.get("data", {})]
    return "\n".join(out.get("text") or out.data["text/plain"] for out in shown)


def asserts(code):
    found = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Assert)]
    return "\n".join(ast.unparse(node.test) for node in sorted(found, key=lambda n: n.lineno))


def sections(source, notebook):
    """Divide a source's blocks, and the outputs that its notebook has stored, into sections."""
    stored = [cell for cell in notebook.cells if cell.cell_type == "code"]
    stored = iter(cell for cell in stored if not cell.source.startswith("# Your work"))
    found = []
    for block in source:
        if block.kind in ("heading", "exercise"):
            found.append(Section(block.title))
        if block.kind == "code-cell":
            text = printed(next(stored)) if block.for_readers else asserts(block.body)
            found[-1].evidence.append(text)
        elif block.kind != "heading" and block.title != "Try this":  # those changes are run
            found[-1].prose.append(block.body)
    return found


def unsupported(section):
    """Return the sentences whose numbers are not all in the evidence, in the same order.

    Counts up to 20 are exempt, and so are the numbers of a ``<!-- cited: … -->`` comment.
    """
    text = "\n\n".join(section.prose).replace(r"\%", "%")
    text = re.sub(r"(?<=\d)(,|\{,\}|\\,)(?=\d{3}(?!\d))", "", text)
    cited = {value for _, value in numbers(" ".join(re.findall(r"<!-- cited:(.*?)-->", text)))}
    known = [value for _, value in numbers("\n".join(section.evidence))]
    faults = []
    for sentence in re.split(SENTENCE_END, re.sub(NOT_CLAIMS, "", text, flags=re.S)):
        claims = {
            value: written
            for written, value in numbers(sentence)
            if value not in cited and (not written.isdigit() or value > 20)
        }
        remaining = iter(known)  # `in` uses it up, so each number is sought after the last
        if missing := [written for value, written in claims.items() if value not in known]:
            faults.append(f"nothing backs {', '.join(missing)}: {' '.join(sentence.split())}")
        elif not all(value in remaining for value in claims):
            order = ", ".join(claims.values())
            faults.append(f"nothing has {order} in that order: {' '.join(sentence.split())}")
    return faults
