import numpy as np
import pytest

from genomial import Model
from tests.codegen.export.cases import Case, cases, check_all

# Each passes through an infinity on the way to a finite result.
THROUGH_INFINITY = [
    "exp(-1/x0)",
    "exp(log(x0))",
    "atan(x0**-1.5)",
    "atan((x0 - 9)**999)",
    "1/(1 + (x0 + 1e200)**2)",
]


def load(source, name="model"):
    namespace = {}
    exec(compile(source.encode(), "exported.py", "exec"), namespace)
    return namespace[name]


def test_the_plain_module_agrees():
    check_all([load(case.model.to_python())(row) for case in cases() for row in case.rows])


def test_the_numpy_module_agrees():
    check_all([v for case in cases() for v in load(case.model.to_python(numpy=True))(case.rows)])


@pytest.mark.parametrize("text", THROUGH_INFINITY)
def test_infinities_on_the_way_raise_nothing(text):
    case = Case(Model.parse(text), np.zeros((1, 1)))
    assert np.isfinite(case.expected)
    assert load(case.model.to_python())([0]) == case.expected[0]


def test_it_imports_only_math_and_checks_the_row():
    source = Model.parse("x0/x1").to_python("ratio")
    assert [line for line in source.splitlines() if "import" in line] == ["import math"]
    with pytest.raises(ValueError, match="ratio takes 2 input"):
        load(source, "ratio")([1, 2, 3])


def test_deep_formulas_are_within_pythons_limits():
    assert load(Model.parse("abs(" * 3000 + "x0" + ")" * 3000).to_python())([-2]) == 2


@pytest.mark.parametrize("name", ["lambda", "math", "float", "_exp", "a-b"])
def test_names_that_python_would_trip_on_are_refused(name):
    with pytest.raises(ValueError, match="Python"):
        Model.parse("x0").to_python(name)
