import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genomial import Model, Program
from genomial.core.evaluation.reference import evaluate
from genomial.core.language.operators import OPERATORS
from genomial.core.language.simplify import simplify
from tests.support import COLUMNS, INPUTS, programs, well_conditioned

ALGEBRA = ("add", "sub", "mul", "div", "neg", "square", "cube", "sqrt", "exp", "log")


@given(programs() | programs(ALGEBRA, max_leaves=20))
def test_values_are_kept_and_nodes_are_not_added(program):
    simpler = simplify(program)
    assert len(simpler) <= len(program)
    assert Program(str(simpler), INPUTS) == simpler
    columns = COLUMNS[:, well_conditioned(program)]
    before, after = (evaluate(each, columns) + 0 * columns[0] for each in (program, simpler))
    np.testing.assert_allclose(after, before, rtol=1e-7, atol=1e-7)


@given(st.data(), st.lists(st.sampled_from(ALGEBRA[1:]), max_size=3))
def test_no_other_operator_is_brought_in(data, extras):
    allowed = ("add", "mul", *extras)
    words = str(simplify(data.draw(programs(allowed)), allowed)).split()
    assert {word for word in words if word in OPERATORS} <= set(allowed)


@pytest.mark.parametrize(
    ("text", "simplest"),
    [
        ("1.5 + x0 + 2.5", "x0 + 4.0"),
        ("2.0*x0*(3.0*x1)", "6.0*x0*x1"),
        ("x1*x0 + x0*x1", "2*x0*x1"),
        ("x0*x1/x0", "x1"),
        ("x0*x0*x1*x1", "(x0*x1)**2"),
        ("0*sin(x0) + x1*1", "x1"),
        ("2.0*(3.0*x0 + 4.0)", "6.0*x0 + 8.0"),
        ("6.0/(2.0*x0 + 4.0)", "3.0/(x0 + 2.0)"),
        ("2.0*exp(x0 + 0.0)", "2.0*exp(x0)"),
        ("log(exp(x0)) + sqrt(4.0)", "x0 + 2.0"),
        ("x0/3 + pi", "pi + x0/3"),
        ("exp(2.5*x1*log(x0))", "x0**(2.5*x1)"),
        ("x0/0", "x0/0"),
    ],
)
def test_known_rewrites(text, simplest):
    model = Model.parse(text)
    assert str(Model(simplify(model.program), model.names)) == simplest


def test_operand_order_does_not_matter():
    first, second = (Model.parse(text).program for text in ("x1*x0 + sin(x2)", "sin(x2) + x0*x1"))
    assert simplify(first) == simplify(second)
