"""Mutation testing: change right answers in every small way, and list what keeps full marks.

Each survivor is then run beside the model on random inputs, to tell a change that does nothing
from one that gives other results. Run: python benchmarks/mutation.py
"""

import ast
import copy
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import numpy as np

from kmeansgrader.cases import draw
from kmeansgrader.materials import MASTERS
from kmeanslab import euclidean, manhattan
from kmeanslab.calling.calls import CallFailed, call
from kmeanslab.checks.outcomes import Runner
from kmeanslab.checks.verdict import judge
from kmeanslab.notebook.cells import read_cells
from kmeanslab.notebook.definitions import StudentCode
from kmeanslab.project import FUNCTIONS
from marked import cached_model, load
from samples import answer

TRIALS = 200
OPERATORS = [
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Pow),
    (ast.And, ast.Or),
]
LOOKALIKES = [
    ("min", "max", "sum", "mean", "median"),
    ("argmin", "argmax"),
    ("any", "all"),
    ("round", "rint", "floor", "ceil"),
    ("log2", "log", "log10"),
    ("copy", "view"),
    ("zeros", "ones"),
    ("uint8", "int8", "float16"),
]


def changes(node: ast.AST, names: list[str]) -> Iterator[ast.AST]:
    """What might stand in the place of this node."""
    for family in OPERATORS:
        if isinstance(node, family):
            yield from (other() for other in family if not isinstance(node, other))
    match node:
        case ast.Constant(value=int(n) | float(n)):
            yield from (ast.Constant(other) for other in {n + 1, n - 1, 2 * n} - {n})
        case ast.Name(id=name, ctx=ast.Load()) if name in names:
            yield from (ast.Name(other, ast.Load()) for other in names if other != name)
        case ast.Attribute(attr=name):
            others = [o for family in LOOKALIKES if name in family for o in family if o != name]
            yield from (ast.Attribute(node.value, other, node.ctx) for other in others)
        case ast.Call(func=function, args=args, keywords=keywords):
            yield from args[:1]
            if keywords or len(args) > 1:
                yield ast.Call(function, args if keywords else args[:-1], keywords[:-1])
            if isinstance(function, ast.Attribute):
                yield function.value
        case ast.BinOp():
            yield from (node.left, node.right)
        case ast.Compare():
            yield from (ast.Constant(True), ast.Constant(False))
        case ast.Assign() | ast.AugAssign() | ast.Break() | ast.If() | ast.For():
            yield ast.Pass()


def mutants(source: str) -> Iterator[str]:
    """The function with one change to its body."""
    tree = ast.parse(source).body[0]
    assert isinstance(tree, ast.FunctionDef)
    stored = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store]
    names = sorted({n.id for n in stored} | {arg.arg for arg in tree.args.args})
    for node in {n: 0 for statement in tree.body for n in ast.walk(statement)}:
        for change in changes(node, names):
            mutant = copy.deepcopy(tree, {id(node): change})
            yield ast.unparse(ast.fix_missing_locations(mutant))


def random_arguments(name: str, random: np.random.Generator) -> tuple[Any, ...]:
    n, d, height, width = (int(size) for size in random.integers(1, [12, 4, 5, 5]))
    k, seed = int(random.integers(n)) + 1, int(random.integers(100))
    data = random.integers(-6, 7, (n, d)) * random.choice([1, 0.125, 1024])
    distance = (euclidean, manhattan)[seed % 2]
    tol, limit = float(random.choice([0, 0.01, 0.5, 1, 3])), int(random.integers(1, 7))
    image = random.integers(256, size=(height, width, 3), dtype=np.uint8)
    return {
        "labelKMeans": (data[:k] + 1, random.integers(-3, 4, k), data, distance),
        "kMeansCompute": (data, k, distance, tol, limit, seed),
        "imageCompress": (image, min(k, height * width), tol / 10, limit, seed),
        "recolorImage": (image, random.integers(256, size=(k, 3), dtype=np.uint8)),
        "compressionRatio": (height * n, width, int(random.integers(2, 300))),
    }[name]


def gives_other_results(name: str, mutant: Any, original: Any) -> bool:
    random = np.random.default_rng(0)
    for _ in range(TRIALS):
        args = random_arguments(name, random)
        try:
            results = [call(function, copy.deepcopy(args), 1) for function in (mutant, original)]
        except CallFailed:
            return True
        got, want = (r if isinstance(r, tuple) else (r,) for r in results)
        if not all(map(np.array_equal, got, want)):
            return True
    return False


def main() -> None:
    totals = Counter[str]()
    for name, notebook in FUNCTIONS.items():
        master = StudentCode({notebook: read_cells(MASTERS / notebook)}).versions(name)[0]
        cases = draw(name, 0, cached_model())
        for source in (master.statement.text, answer(name, "right_loops")):
            plain = ast.unparse(ast.parse(source))
            for mutant in sorted(set(mutants(source)) - {plain}):
                function = load(name, mutant)
                if not judge(name, Runner(function, 0, seconds=1), cases, enough=1).passed:
                    totals["caught"] += 1
                    continue
                differs = gives_other_results(name, function, load(name, source))
                totals[outcome := "OTHER RESULTS" if differs else "same results"] += 1
                lines = [
                    line.strip() for line in mutant.splitlines() if line not in plain.split("\n")
                ]
                print(f"{name}, {outcome}: {'; '.join(lines)}", flush=True)
    print(dict(totals))


if __name__ == "__main__":
    main()
