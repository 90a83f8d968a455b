"""Imports run one way, so the handout's package never needs ours."""

import ast
from pathlib import Path

import pytest

import kmeanslab
import kmeansref


def imported_by(package):
    for path in Path(package.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("package", "above"),
    [(kmeanslab, {"kmeansref", "kmeansgrader"}), (kmeansref, {"kmeansgrader"})],
)
def test_no_package_imports_one_above_it(package, above):
    imported = set(imported_by(package))
    assert "numpy" in imported and not imported & above
