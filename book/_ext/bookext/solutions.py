"""Fold the code cells tagged ``solution`` into the solution box that they follow."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx_exercise.nodes import solution_node


def fold_cells(app: Sphinx, tree: nodes.document) -> None:
    for solution in list(tree.findall(solution_node)):
        for sibling in solution.parent[solution.parent.index(solution) + 1 :]:
            if not isinstance(sibling, nodes.Element) or "tag_solution" not in sibling["classes"]:
                break
            solution.parent.remove(sibling)
            solution[-1].append(sibling)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", fold_cells, priority=100)
