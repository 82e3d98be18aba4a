import pickle

import numpy as np
import pytest
import sympy
from hypothesis import given, settings

import genomial as gm
from genomial.backends import evaluator_named
from genomial.core import Forest, crossover
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.reference import NumpyEvaluator, values_of
from genomial.core.language.definitions import derivative, written_out
from genomial.core.language.parsing import parse
from tests.support import (
    COLUMNS,
    LIGHT,
    objective_of,
    programs,
    quick,
    rough_table,
    well_conditioned,
)

SOFT, MIX = "soft(z) = log(1 + exp(z))", "mix(a, b, k) = k*soft(a) + pi*b/(1 + k**2)"
MODEL = gm.Model.parse("1.5*mix(soft(0.7*x0), x1, 0.3) + soft(x2)", operators=[SOFT, MIX])
PLAIN = gm.Model(written_out(MODEL.program), MODEL.names)


@settings(max_examples=40)
@given(programs(max_leaves=5))
def test_derivatives_agree_with_adjoints(program):
    good, slope = well_conditioned(program), derivative(program, 0)
    adjoints = NumpyEvaluator().trace(program, COLUMNS)[1]
    expected = adjoints[[word == "$0" for word in program.words]].sum(axis=0)
    good &= np.isfinite(actual := values_of(slope, COLUMNS))
    assert actual[good] == pytest.approx(expected[good], rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("backend", ["numpy", "tape", "fused"])
def test_each_backend_runs_and_differentiates_them(backend):
    evaluator, rows = evaluator_named(backend), objective_of(COLUMNS, COLUMNS[0])
    batch = Batch.of([MODEL.program, parse("x0", MODEL.names)])
    assert evaluator.values(batch, COLUMNS)[0] == pytest.approx(PLAIN.predict(COLUMNS.T))
    sums = evaluator.normal_equations(batch, rows, np.ones(2))
    assert evaluator.losses(batch, rows) == pytest.approx(sums.losses)
    for place, nudge in enumerate(1e-6 * np.eye(3)):
        nudged = Batch.of([MODEL.program.with_parameters(MODEL.program.parameters + nudge)])
        slope = (evaluator.losses(nudged, rows)[0] - sums.losses[0]) / 1e-6
        assert slope == pytest.approx(-2 * sums.gradients[0, place], rel=1e-4)


def test_they_print_by_name_and_export_by_meaning():
    assert str(MODEL) == "1.5*mix(soft(0.7*x0), x1, 0.3) + soft(x2)"
    assert r"\operatorname{soft}" in MODEL.to_latex()
    assert "(soft x2)" in MODEL.to_sexpr()
    assert 'label="mix"' in MODEL.to_dot()
    assert f"where {SOFT}" in MODEL.to_c()
    expected, module = PLAIN.predict(COLUMNS.T), {}
    exec(MODEL.to_python(), module)
    assert list(map(module["model"], COLUMNS.T)) == pytest.approx(expected)
    assert MODEL.run_c(COLUMNS.T) == pytest.approx(expected)
    assert sympy.lambdify(MODEL.names, MODEL.to_sympy())(*COLUMNS) == pytest.approx(expected)
    assert MODEL.to_spreadsheet() == PLAIN.to_spreadsheet()


def test_a_program_carries_its_definitions():
    assert gm.Program(str(MODEL.program), 3) == MODEL.program
    assert gm.Model.from_json(MODEL.to_json()) == pickle.loads(pickle.dumps(MODEL)) == MODEL
    assert MODEL.program.subtree(len(MODEL.program) - 1) == gm.Program("$2", 3)
    with pytest.raises(ValueError, match="unknown function 'soft'"):
        gm.Model.parse("soft(x0)")


def test_programs_from_different_definitions_mix():
    double, triple = gm.Program("f(z) = 2*z; f $0", 1), gm.Program("g(z) = 3*z; g $0", 1)
    assert gm.evaluate([double, triple, double + triple], [1]).ravel().tolist() == [2, 3, 5]
    children = crossover([double] * 30, Forest.of([triple] * 30), np.random.default_rng(0))
    assert set(gm.evaluate(children, [1]).ravel()) == {1, 2, 3, 6}
    with pytest.raises(ValueError, match="two different operators of one name"):
        double + gm.Program("f(z) = 4*z; f $0", 1)


def test_a_search_finds_a_law_in_one():
    x = np.linspace(-4, 4, 200)
    search = quick(operators=[SOFT], generations=20).fit(x, 3 * np.logaddexp(0, 2 * x - 1))
    assert str(search.model_) == "3*soft(2*x0 - 1)"


@pytest.mark.parametrize("strategy", [LIGHT, gm.NSGA2(population=30), gm.Multigene(population=20)])
def test_a_search_with_them_is_saved_and_goes_on_exactly(strategy, tmp_path):
    settings = {"operators": [SOFT, MIX, "gauss(z) = exp(-z**2)"], "strategy": strategy}
    quick(generations=2, **settings).fit(*rough_table()).save(tmp_path / "search.json")
    resumed = gm.load(tmp_path / "search.json").fit_partial(*rough_table())
    assert resumed.front_ == quick(generations=4, **settings).fit(*rough_table()).front_
    assert any(model.program.definitions for model in [*resumed.front_, *resumed.hall_of_fame_])
    resumed.set_params(operators=["soft(z) = z/(1 + abs(z))"]).fit_partial(generations=1)
    resumed.save(tmp_path / "search.json")
    assert gm.load(tmp_path / "search.json").front_ == resumed.front_


def test_a_pole_inside_one_is_seen():
    x = np.linspace(-1, 1, 100)
    y = 1 / (x - 0.5) + np.random.default_rng(0).normal(0, 1, 100)
    front = quick(operators=["inverse(z) = 1/z"]).fit(x, y).front_
    assert max(abs(model.predict(np.linspace(-1, 1, 20_001))).max() for model in front) < 2000


def test_nesting_cannot_blow_up():
    deep = gm.Model.parse("f(" * 60 + "x0" + ")" * 60, operators=["f(z) = (z + z)/2"])
    assert deep.predict([3.0]) == 3
    assert len(deep.to_c()) < 5000
    with pytest.raises(ValueError, match="written out"):
        deep.to_sympy()


@pytest.mark.parametrize(
    ("definitions", "message"),
    [
        (["soft(z) = lg(1 + z)"], "character 10 .* Did you mean 'log'"),
        (["soft(z) = 1 + zz"], "character 14 .* Did you mean 'z'"),
        (["soft(z) = __import__('os')"], "unknown function '__import__'"),
        (["soft(z) = soft(z)"], "unknown function 'soft'"),
        (["soft = log(z)"], "must start with a name, its arguments"),
        (["sin(z) = 2*z"], "'sin' is taken"),
        (["f(z) = 2*z", "f(z) = 3*z"], "'f' is taken"),
        (["f(a, a) = a"], "a name of its own"),
        (["f(a, b) = a"], "never uses 'b'"),
        (["f(z) = z*z*z*z", "g(z) = f(f(f(f(z))))"], "over 128 nodes"),
        ([f"f{k}(z) = {k}*z" for k in range(17)], "over 16 definitions"),
    ],
)
def test_a_bad_definition(definitions, message):
    with pytest.raises(ValueError, match=message):
        gm.Regressor(operators=definitions).fit([1, 2], [1, 2])
