"""Find the names that would make a cell's output depend on the order in which cells are run."""

import ast
from collections import defaultdict

FUNCTIONS = (ast.FunctionDef, ast.Lambda)
SCOPES = (*FUNCTIONS, ast.ClassDef, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def scan(scope):
    """Return the names that a scope binds, reads as it runs, and reads only when called."""
    bound, now, later = set(), set(), set()
    nodes = list(ast.iter_child_nodes(scope))
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            bound.add(node.name)
        if isinstance(node, SCOPES):
            own, inner_now, inner_later = scan(node)
            (later if isinstance(node, ast.FunctionDef) else now).update(inner_now - own)
            later |= inner_later - own
            continue
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                now.add(name)
            case ast.Name(id=name) | ast.arg(arg=name):
                bound.add(name)
            case ast.alias():
                bound.add(node.asname or node.name)
        nodes += ast.iter_child_nodes(node)
    return bound, now, later


def defined(tree):
    """Return the names that a cell sets outside its loops, but for a figure and its axes."""
    kinds = ast.Assign | ast.AugAssign | ast.FunctionDef | ast.ClassDef
    kept = [
        statement
        for statement in tree.body
        if isinstance(statement, kinds)
        and not (isinstance(statement, ast.Assign) and "viz.figure(" in ast.unparse(statement))
    ]
    return scan(ast.Module(kept, []))[0] - {"_"}


def clashes(cells):
    """Return what is wrong with the names in a source's code cells.

    A name that passes from one cell to another, or into a function, must be set by one cell
    alone, and by one that the reader has. Loop variables and axes may be used afresh in each cell.
    """
    setters, definers, shared, faults = defaultdict(list), defaultdict(list), set(), []
    for cell in cells:
        tree = ast.parse(cell.body)
        bound, now, later = scan(tree)
        is_check = "remove-cell" in cell.tags
        for name in (now | later) - bound:
            makers = setters.get(name, [])
            if makers and not is_check and all("remove-cell" in m.tags for m in makers):
                faults.append(f"{name} is set by a check, which readers do not have")
            elif makers and cell.for_readers and not any(m.for_readers for m in makers):
                faults.append(f"{name} is set by a solution, which Run All does not run")
        shared |= (now - bound) | later
        for name in bound:
            setters[name].append(cell)
        for name in defined(tree) if cell.for_readers else ():
            definers[name].append(cell)
    for name, cells in setters.items():
        if len(cells) > 1 and (name in shared or len(definers[name]) > 1):
            starts = "; ".join(repr(cell.body.splitlines()[0][:40]) for cell in cells)
            faults.append(f"{name} is set by {len(cells)} cells, which begin {starts}")
    return faults
