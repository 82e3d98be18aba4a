import ast
import sys

import pytest

from tests.support import ROOT, run_python

IMPURE = {"os", "sys", "time", "threading", "subprocess", "pathlib", "warnings", "io"}


def imports_of(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module


@pytest.mark.parametrize(
    ("folder", "below"),
    [
        ("src/genomial/core", ("genomial.core", "numpy")),
        ("codegen", ("genomial.core", "genomial_codegen", "numpy", "cffi", "xlsxwriter")),
    ],
)
def test_each_part_imports_only_those_below_it(folder, below):
    ours = {
        name for name in imports_of(folder) if name.split(".")[0] not in sys.stdlib_module_names
    }
    assert ours
    assert not {name for name in ours if not name.startswith(below)}


def test_the_core_has_no_way_to_the_outside():
    assert not IMPURE & set(imports_of("src/genomial/core"))


@pytest.mark.parametrize(
    ("statement", "unwanted"),
    [
        ("import genomial.core.guided.strategy", {"genomial_codegen", "genomial.regressor"}),
        ("from genomial import Regressor", {"sympy", "cffi", "pandas", "sklearn"}),
    ],
)
def test_imports_stay_light(statement, unwanted):
    loaded = run_python("-c", f"{statement}; import sys; print(*sys.modules)").stdout.split()
    assert not unwanted & set(loaded)
