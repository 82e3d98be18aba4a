import pickle

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given

from genomial import Model, Program
from genomial.core.evaluation.reference import evaluate
from genomial.core.language.operators import OPERATORS
from tests.support import AWKWARD_NAMES, COLUMNS, programs, quick, table, well_conditioned

NAMES = ("a", "b", "c")


@given(programs())
def test_printed_text_reads_back_as_the_same_formula(program):
    again = Model.parse(str(Model(program, NAMES)), NAMES)
    columns = COLUMNS[:, well_conditioned(program)]
    expected = evaluate(program, columns) + 0 * columns[0]
    np.testing.assert_allclose(again.predict(columns.T), expected, rtol=1e-7, atol=1e-7)
    assert Model.parse(str(again), NAMES).size == again.size <= len(program)


@pytest.mark.parametrize(
    ("prefix", "printed"),
    [
        ("mul 0.5 add $0 $1", "0.5*(a + b)"),
        ("add $0 mul -2.5 $1", "a - 2.5*b"),
        ("sub $0 div -2 $1", "a + 2/b"),
        ("sub $0 add -1 $1", "a - (-1 + b)"),
        ("add $0 square -2", "a + (-2)**2"),
        ("div $0 mul $1 $2", "a/(b*c)"),
        ("pow square $0 neg $1", "(a**2)**(-b)"),
        ("mul 1e23 add $0 1.5e-15", "1e23*(a + 1.5e-15)"),
    ],
)
def test_printing(prefix, printed):
    assert str(Model(Program(prefix, 3), NAMES)) == printed


@pytest.mark.parametrize("name", OPERATORS)
def test_sympy_agrees_with_predict(name):
    arguments = ["0.7*a", "b + pi/10", "a*b", "2.5"][: OPERATORS[name].arity]
    model = Model.parse(f"{name}({', '.join(arguments)})", NAMES)
    for row in COLUMNS.T[:3]:
        value = model.to_sympy().subs(dict(zip(sympy.symbols(NAMES), row)))
        assert float(value) == pytest.approx(model.predict(row)[0], rel=1e-13)


def test_sympy_keeps_every_digit_and_does_not_simplify():
    expression = Model.parse("0.12345678901234566*(sin(x0)**2 + cos(x0)**2)*x0").to_sympy()
    assert expression.has(sympy.sin, sympy.cos)
    assert float(str(*expression.atoms(sympy.Float))) == 0.12345678901234566


@pytest.mark.parametrize(
    "text", ["9**9**9**9", "(" * 60 + "2*x0" + ")**2" * 60, "exp(exp(exp(exp(99.0))))"]
)
def test_sympy_leaves_huge_constants_unevaluated(text):
    assert Model.parse(text).to_sympy().has(sympy.Pow, sympy.exp)


def test_sympy_does_not_hang_on_nested_functions():
    text = "x0"
    for k in range(8):
        text = f"max(abs(x1), exp(0.5*tanh(({text} + x{k})**2*x1/(x2 + 1.5))))"
    assert Model.parse(text).to_sympy().count(sympy.tanh) == 8


def test_sympy_gives_the_expression_that_one_would_type():
    a, b, _ = sympy.symbols(NAMES)
    expression = Model.parse("b*tanh(a)*sin(a) + abs(b) - a**2 + max(a, b)", NAMES).to_sympy()
    assert expression == b * sympy.tanh(a) * sympy.sin(a) + abs(b) - a**2 + sympy.Max(a, b)


def test_deep_formulas_work_or_are_refused():
    model = Model.parse("abs(" * 5_000 + "x0" + ")" * 5_000)
    assert model.predict([-2]) == [2]
    assert Model.parse(str(model)) == pickle.loads(pickle.dumps(model))
    with pytest.raises(ValueError, match="at most 128"):
        model.to_sympy()


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_awkward_names_work_in_printing_and_sympy(name):
    frame = pd.DataFrame({"other": np.cos(np.arange(20)), name: np.arange(20)})
    model = quick().fit(frame, 2.5 * frame[name]).model_
    assert model.to_sympy().free_symbols == {sympy.Symbol(name)}
    assert Model.parse(str(model), model.names).program == model.program


def test_names_of_a_str_subclass_become_plain():
    class Label(str):
        def __str__(self):
            return "something else"

    (name,) = Model.parse("2*t", [Label("t")]).names
    assert (name, type(name)) == ("t", str)


def test_outside_the_domain_there_is_nan_and_one_warning():
    with pytest.warns(RuntimeWarning, match=r"row 1 of X \(2 row") as caught:
        values = Model.parse("log(x0)").predict([1, 0, -1, 1])
    assert np.isnan(values).tolist() == [False, True, True, False]
    assert [warning.filename for warning in caught] == [__file__]


def test_refit_moves_parameters_and_keeps_literals():
    X, y = table()
    start = Model.parse("5.0*x0*x1 + 1")
    model = start.refit(X, y)
    assert (str(model), str(start)) == ("2.0*x0*x1 + 1", "5.0*x0*x1 + 1")
    assert model.error <= model.max_error < 1e-14
    assert model.ranges["x1"] == (X[:, 1].min(), X[:, 1].max())


def test_refit_names_a_row_outside_the_domain():
    with pytest.raises(ValueError, match="undefined or huge in row 2"):
        Model.parse("1.0*sqrt(x0)").refit([1, 2, -3], [1, 2, 3])


@given(programs())
def test_one_row_gives_what_many_do(program):
    model, rows = Model(program, NAMES), COLUMNS.T[well_conditioned(program)][:3]
    for row, expected in zip(rows, model.predict(rows)):
        for form in (row, row[None], row.tolist(), [row.tolist()], tuple(row)):
            assert model.predict(form) == pytest.approx(np.array([expected]), rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("row", [[1, float("nan")], [1, "2"], [1, None], [1, 10**400], [[1], [2]]])
def test_one_row_is_checked_too(row):
    with pytest.raises(ValueError, match="X has"):
        Model.parse("x0", ["x0", "unused"]).predict(row)


def test_a_clamped_model_holds_its_inputs_to_their_ranges():
    model = Model.parse("1.0*log(x0)").refit([1, 2, 4], np.log([1, 2, 4]))
    safe = model.clamped()
    assert safe.predict([-5, 0, 2, 1e9]) == pytest.approx(np.log([1, 1, 2, 4]))
    assert (safe.clamped(), safe.error, safe.ranges) == (safe, model.error, model.ranges)
    assert safe.refit([2, 8], np.log([2, 8])).predict([0, 99]) == pytest.approx(np.log([2, 8]))
    assert safe.with_ranges({"x0": (2, 3)}).predict([9]) == pytest.approx(np.log(3))


def test_clamping_needs_sound_ranges():
    model = Model.parse("x0 + x1")
    with pytest.raises(ValueError, match="no ranges"):
        model.clamped()
    with pytest.raises(ValueError, match=r"lacks the input\(s\) 'x1'"):
        model.with_ranges({"x0": (0, 1)})
    with pytest.raises(ValueError, match=r"ranges has \(1, 0\) for 'x0'"):
        model.with_ranges({"x0": (1, 0), "x1": (0, 1)})


def test_refit_tells_a_timestamp_from_a_constant():
    t = np.linspace(0, 240, 50)
    assert Model.parse("1.0*x0 + 1.0").refit(1.7e9 + t, t / 20).error < 1e-6


def test_clamping_to_an_end_where_the_formula_is_undefined_is_refused():
    with pytest.raises(ValueError, match=r"undefined where 'x0' is 4095\.0"):
        Model.parse("x0/(4095 - x0)").with_ranges({"x0": (0, 4095)}).clamped()


def test_nested_protected_operators_stay_small_in_sympy():
    model = Model(Program("exp " + "pdiv $0 add $1 " * 16 + "plog $0", 2), ("a", "b"))
    expression, expected = model.to_sympy(), pytest.approx(model.predict([0, 0.5])[0])
    assert len(str(expression)) < 400
    assert sympy.lambdify(sympy.symbols("a b"), expression)(0.0, 0.5) == expected
    assert float(expression.subs({"a": 0, "b": 0.5})) == expected


def test_a_refit_on_many_rows_is_that_of_all_of_them():
    x = np.linspace(0, 1, 40_000)
    y = x + np.random.default_rng(0).normal(size=len(x))
    refitted = Model.parse("5.0*x0 + 5.0").refit(x, y)
    assert refitted.program.parameters == pytest.approx(np.polyfit(x, y, 1), abs=1e-6)
