"""The imports run one way, and the core needs only NumPy."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import mobandit as mb

PACKAGE = Path(mb.__file__).parent
CORE = """
import sys

class OnlyNumPy:
    def find_spec(self, name, *_):
        top = name.split(".")[0]
        if top not in {"numpy", "mobandit", *sys.stdlib_module_names} and top[0] != "_":
            raise ModuleNotFoundError(name)

if sys.argv[1] == "blocked":
    sys.meta_path.insert(0, OnlyNumPy())
import numpy as np
import mobandit as mb

fixed, random = (mb.paper_instance(4, 60, 3, contexts=c) for c in ("fixed", "random"))
finite = mb.FiniteContexts(np.eye(2), np.eye(2))
coins = mb.FixedMeans([[0.5, 0.2], [0.1, 0.6]], noise=mb.Bernoulli())
alike = mb.FixedArms(np.eye(2), np.eye(2), mb.Gaussian(covariance=np.ones((2, 2))))
policies = [mb.MORRGreedy(), mb.MOROGreedy(), mb.RoundRobinUCB(), mb.RoundRobinTS(), mb.MOGLBUCB(),
            mb.ParetoUCB(), mb.ScalarizedUCB(kind="chebyshev"), mb.Uniform(), mb.GPUCB(aim="front")]
for problem in [fixed, random, coins, alike, finite]:
    playing = [mb.LinUCB(), mb.LinUCBd()] if problem is finite else policies
    for result in mb.compare(problem, {p.name: p for p in playing}, 70, 2).values():
        print(result.regret(), result.fairness(0.1), result.locked(), result.pulls)
    print(mb.diagnose(problem))
print(mb.pareto_front(fixed.means), mb.pareto_gaps(fixed.means))
print(mb.Agent(mb.MOGLBUCB(), 4, 3).select(fixed.arms), "moocore" in sys.modules)
"""


def test_the_core_gives_the_same_with_every_other_library_blocked():
    blocked, free = (
        subprocess.check_output([sys.executable, "-c", CORE, mode], text=True, cwd=PACKAGE.parent)
        for mode in ("blocked", "free")
    )
    assert blocked.rsplit(maxsplit=1) == [free.rsplit(maxsplit=1)[0], "False"]
    assert free.split()[-1] == "True"


def test_no_two_parts_of_the_package_import_each_other():
    imports = {}
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("mobandit"):
                used = node.module.split(".")[1:2] or [alias.name for alias in node.names]
                imports.setdefault(part, set()).update(set(used) - {part})
    graphlib.TopologicalSorter(imports).prepare()  # raises an error that names any cycle
    assert "problems" not in imports["policies"], "a policy must never see true means"
    assert "viz" in imports["results"] and "results" in imports["simulation"]
