"""Textbook forms keep a formula's values, and read as people write them."""

import numpy as np
import pytest
from hypothesis import given

from genomial import Model
from genomial.core.evaluation.reference import values_of
from genomial.core.language.operators import OPERATORS
from genomial.core.language.rearranging import effort_to_read, rearrange
from genomial.core.language.textbook import Textbook
from tests.support import COLUMNS, programs, well_conditioned


def rearranged(program, columns, effort):
    def sign_of(piece):
        values = values_of(piece, columns)
        return int(values.min() > 0) - int(values.max() < 0)

    with np.errstate(all="ignore"):
        return rearrange(program, Textbook(OPERATORS, sign_of), lambda _: True, effort)


@given(programs(("add", "sub", "mul", "div", "neg", "square", "sqrt", "pow", "exp", "sin", "cos")))
def test_rearranging_keeps_the_values(program):
    result, rows = rearranged(program, COLUMNS, 20), well_conditioned(program)
    assert effort_to_read(result) <= effort_to_read(program) + 1
    expected = values_of(program, COLUMNS)[rows]
    assert values_of(result, COLUMNS)[rows] == pytest.approx(expected, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize(
    ("found", "textbook"),
    [
        ("c/(1/a + 1/(a*b))", "a*b*c/(1 + b)"),
        ("2*pi*((b + c)*d/a)**(-1/2)*a", "2*pi*sqrt(a**3/(d*(b + c)))"),
        ("a*(cos(b - pi) + 1)", "a*(1 - cos(b))"),
        ("sin(-1*a)*b", "-b*sin(a)"),
        ("exp(a/4)**2", "exp(a/2)"),
        ("((a + 1/2)**2 + 3/4)*a", "a + a**2 + a**3"),
        ("sqrt(8*pi/3)*sqrt(a*b)", "sqrt(8*pi*a*b/3)"),
        ("3*a/40 + 5/2", "0.075*a + 2.5"),
    ],
)
def test_forms(found, textbook):
    columns = np.random.default_rng(0).uniform(1, 2, (4, 30))
    program = rearranged(Model.parse(found, ["a", "b", "c", "d"]).program, columns, 250)
    assert str(Model(program, ("a", "b", "c", "d"))) == textbook


def test_a_root_is_not_taken_of_a_factor_that_changes_sign():
    program = Model.parse("sqrt(x0**2*x1**2)", ["x0", "x1", "x2"]).program
    assert (values_of(rearranged(program, COLUMNS, 20), COLUMNS) >= 0).all()
