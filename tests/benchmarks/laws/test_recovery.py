"""The benchmark's own test of a formula."""

import pytest
import sympy

from .problems import drawn
from .recovery import is_recovered


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        ("x0*exp(-x1/(2*pi))", True),
        ("7.3*x0*exp(-0.159154*x1)", True),
        ("x0/exp(x1/(2*pi)) + 4", True),
        ("x0*exp(-0.16*x1)", False),
        ("x0*exp(-x1/(2*pi)) + x1/100", False),
        ("2*x0*exp(-x1/(2*pi)) + 4", False),
        ("3.0", False),
    ],
)
def test_only_a_constant_or_a_factor_may_differ(formula, verdict, tmp_path):
    path = tmp_path / "laws.csv"
    path.write_text("name,formula,variables\ndecay,a*exp(-t/(2*pi)),a:1:5;t:0.1:10:log\n")
    (case,) = drawn("mine", path, noise=0, seed=0)
    assert is_recovered(sympy.sympify(formula), case) == verdict
