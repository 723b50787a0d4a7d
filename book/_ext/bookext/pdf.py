"""What the PDF needs: a book's structure, no folded code, and references that resolve."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx_exercise.nodes import exercise_enumerable_node


def latex(code: str) -> nodes.raw:
    return nodes.raw("", code, format="latex")


def configure(app: Sphinx, config: Config) -> None:
    config.latex_elements = {
        "papersize": "a4paper",
        "pointsize": "11pt",
        "extraclassoptions": "openany,oneside",
        "fncychap": "",
        "fontpkg": Path(__file__).with_name("fonts.tex").read_text(encoding="utf-8"),
        "preamble": Path(__file__).with_name("preamble.tex").read_text(encoding="utf-8"),
        "releasename": "",
        "printindex": "",
    }
    config.latex_domain_indices = False
    config.latex_toplevel_sectioning = "chapter"


class Book(SphinxPostTransform):
    """Arrange the one big document that the LaTeX builder assembles."""

    default_priority = 700
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        self.lift_chapters()
        for cell in list(self.document.findall(nodes.container)):
            if "tag_hide-input" in cell["classes"]:
                for part in list(cell.findall(nodes.container)):
                    if "cell_input" in part["classes"]:
                        part.parent.remove(part)
        for file in self.document.findall(addnodes.start_of_file):
            numbers = self.env.toc_fignumbers.get(file["docname"], {}).get("exercise", {})
            for exercise in file.findall(exercise_enumerable_node):
                number = ".".join(map(str, numbers[exercise["label"]]))
                current = rf"\expandafter\def\csname @currentlabel\endcsname{{{number}}}"
                exercise += latex(rf"{current}\label{{{file['docname']}:{exercise['label']}}}")

    def lift_chapters(self) -> None:
        """Make the front page a preface, rather than a last section that swallows the book."""
        top = self.document.next_node(nodes.section)
        if top is None:
            return
        parts = [n for n in top.findall(nodes.compound) if "toctree-wrapper" in n["classes"]]
        for part in parts:
            part.parent.remove(part)
        preface = nodes.section("", nodes.title("", "Preface"), *top[1:], ids=["preface"])
        top[1:] = [latex(r"\setcounter{secnumdepth}{-1}"), preface]
        top += latex(r"\setcounter{secnumdepth}{1}")
        lettered = False
        for part in parts:
            first = part.next_node(addnodes.start_of_file)
            if first and not lettered and not first["docname"].startswith("book/chapters/"):
                top += latex(r"\appendix")
                lettered = True
            top += part


def setup(app: Sphinx) -> None:
    app.connect("config-inited", configure)
    app.add_post_transform(Book)
