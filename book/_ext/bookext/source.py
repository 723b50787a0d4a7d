"""The role ``source``, which links to a file of the package, such as ``policies/greedy.py``."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxRole

import mobandit

PACKAGE = Path(mobandit.__file__).parent


class Source(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        if not (PACKAGE / self.text).is_file():
            return [], [self.inliner.reporter.error(f"the package has no {self.text}")]
        page = f"_modules/mobandit/{self.text.removesuffix('.py')}.html"
        address = "../" * self.env.docname.count("/") + page
        name = nodes.literal(text=f"mobandit/{self.text}")
        return [nodes.reference("", "", name, refuri=address, classes=["source-link"])], []


def list_every_module(app: Sphinx) -> list[Any]:
    """viewcode writes a page for each module in its table, which has only the documented ones."""
    pages = vars(app.env)["_viewcode_modules"]
    for path in PACKAGE.rglob("[!_]*.py"):
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        pages.setdefault(module, (path.read_text(encoding="utf-8"), {}, {}, module))
    return []


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.viewcode")
    app.add_role("source", Source())
    app.connect("html-collect-pages", list_every_module, priority=100)
