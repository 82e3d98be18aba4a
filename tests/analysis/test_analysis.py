from importlib.util import find_spec

import numpy as np
import pytest

import genomial as gm
from genomial import analysis
from tests.support import awkward_table, run_python, slow, table

X, Y = table(rows=30, inputs=3, noise=0.5)


def parse(text):
    return gm.Model.parse(text, names=["a", "b", "c"])


def r2_of(*columns):
    design = np.column_stack([np.ones(len(Y)), *columns])
    return 1 - np.linalg.lstsq(design, Y)[1][0] / len(Y) / Y.var()


def test_genes_are_the_outermost_terms_without_weights():
    model = parse("-(2.0*a) + 3 - (b + 0.5*(a + c)) + 4.0/b*c + sin(pi)")
    assert list(map(str, analysis.genes(model))) == ["a", "b", "a + c", "1/b*c"]


@pytest.mark.parametrize("rows", [5, 30])
def test_significance_is_that_of_weighted_least_squares(rows):
    (a, b, c), y, weights = X[:rows].T, Y[:rows], np.linspace(1, 3, rows)
    design = np.column_stack([a * b, c, np.ones(rows)]) * np.sqrt(weights)[:, None]
    solution, (squares,), *_ = np.linalg.lstsq(design, y * np.sqrt(weights))
    freedom = rows - 3
    errors = np.sqrt(np.diag(np.linalg.inv(design.T @ design)) * squares / freedom)
    records = analysis.significance(parse("a*b + c"), X[:rows], y, weights)
    assert [each["weight"] for each in records] == pytest.approx(solution)
    assert [each["std_error"] for each in records] == pytest.approx(errors)
    # With t = sqrt(freedom)*tan(angle), the density is a power of the angle's cosine.
    angles = np.linspace(0, np.pi / 2, 20_001)
    tails = np.cumsum(np.cos(angles[::-1]) ** (freedom - 1))[::-1]
    expected = np.interp(np.arctan(abs(solution / errors) / freedom**0.5), angles, tails / tails[0])
    assert [each["p_value"] for each in records] == pytest.approx(expected, abs=1e-3)


def test_twins_exact_fits_and_too_few_rows_are_not_significant():
    twins = analysis.significance(parse("a*b + b*a + c"), X, Y)
    assert [each["p_value"] for each in twins[:2]] == [1, 1]
    exact = analysis.significance(parse("a + c"), X, 2 * X[:, 0])
    assert [each["p_value"] < 0.05 for each in exact] == [True, False, False]
    assert {each["p_value"] for each in analysis.significance(parse("a"), X[:2], Y[:2])} == {1}


def test_the_impact_of_removing_and_adding_genes():
    a, b, c = X.T
    records = analysis.gene_impact(parse("a + c"), X, Y, candidates=[parse("a*b"), parse("a")])
    assert {(each["action"], str(each["gene"])): each["r2"] for each in records} == pytest.approx(
        {("add", "a*b"): r2_of(a, c, a * b), ("remove", "a"): r2_of(c), ("remove", "c"): r2_of(a)}
    )
    assert records[0]["change"] == pytest.approx(r2_of(a, c, a * b) - r2_of(a, c))


@pytest.mark.parametrize("offset", [0, 1e9])
def test_knocking_out_and_building_from_genes(offset):
    rows = X + np.array([0, 0, offset])
    built = analysis.from_genes([parse("a*b"), parse("c")], rows, Y)
    assert analysis.knock_out(parse("a*b - sin(b) + c"), 1, rows, Y) == built
    assert 1 - built.error**2 / Y.var() == pytest.approx(r2_of(X[:, 0] * X[:, 1], X[:, 2]))
    assert analysis.knock_out(built, [0, 1], rows, Y).error == pytest.approx(Y.std())


def test_unique_genes_keep_the_smallest_of_twins():
    models = [parse("(a + 0.001*b)*2 + a*b + b/b"), parse("b*a - a")]
    assert list(map(str, analysis.unique_genes(models, X))) == ["a", "a*b"]


def test_inputs_are_counted_and_weighed():
    counts = analysis.input_frequencies([parse("b*b + a"), parse("b")])
    assert [tuple(each.values()) for each in counts] == [("b", 1, 3), ("a", 0.5, 1), ("c", 0, 0)]
    first, second = analysis.sensitivities(parse("a*a - 0.1*c"), X)
    assert first["sensitivity"] == pytest.approx(2 * X[:, 0].mean() * X[:, 0].std())
    assert (second["input"], second["mean_slope"], second["rising"]) == (
        "c",
        pytest.approx(-0.1),
        0,
    )


def test_an_explanation_takes_each_step_once_and_ends_on_the_prediction(studied):
    steps = parse("sin(a + 1)/sin(a + 1)**2").explain([2, 0, 0])
    assert [each["calculation"] for each in steps] == [
        "a",
        "a + 1",
        "sin([1])",
        "[2]**2",
        "[2]/[3]",
    ]
    row = {name: column[0] for name, column in awkward_table()[0].items()}
    for model in studied.front_:
        assert model.explain(row)[-1]["value"] == pytest.approx(model.predict(row)[0])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: analysis.genes("a + b"), TypeError, "model must be a Model"),
        (lambda: analysis.from_genes(["a"], X, Y), TypeError, "genes must hold Models"),
        (lambda: analysis.from_genes([], X, Y), ValueError, "genes is empty"),
        (lambda: analysis.knock_out(parse("a + b"), 2, X, Y), ValueError, "places must be from"),
        (lambda: analysis.significance(parse("log(-a)"), X, Y), ValueError, r"log\(-a\).* row 0"),
        (lambda: analysis.sensitivities(parse("log(-a)"), X), ValueError, "undefined in row 0"),
        (lambda: analysis.unique_genes([parse("a"), gm.Model.parse("x0")], X), ValueError, "names"),
        (lambda: parse("a").explain(X), ValueError, "row holds 30 rows"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


@slow
def test_the_example_beside_shap():
    if not find_spec("shap"):  # importing it raises warnings of its own
        pytest.skip("shap is not installed")
    assert run_python("examples/beside_shap.py").stdout.endswith("prediction: True\n")


def test_the_r2_lost_is_that_of_a_new_fit_also_beside_twins():
    rng = np.random.default_rng(0)
    rows, target, weights = rng.uniform(1, 2, (40, 2)), rng.normal(size=40), rng.uniform(1, 5, 40)
    model = gm.Model.parse("x0 + sin(x1) + 2.0*x0 + x0*x1")

    def r2(*out):
        error = gm.analysis.knock_out(model, out, rows, target, weights).error
        return 1 - error**2 / np.cov(target, aweights=weights, ddof=0)

    lost = [each["r2_lost"] for each in gm.analysis.significance(model, rows, target, weights)[:-1]]
    assert lost == pytest.approx([r2() - r2(place) for place in range(4)], abs=1e-10)
    assert lost[0] == 0 < lost[1]
