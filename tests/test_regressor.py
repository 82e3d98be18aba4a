"""What a fit finds and reports."""

from itertools import pairwise

import numpy as np
import pytest

from genomial import Model, Regressor
from tests.support import quick, rough_table, run_python, slow, table


def rmse(model, X, y):
    return np.sqrt(np.mean((model.predict(X) - y) ** 2))


@pytest.mark.parametrize("backend", ["tape", "numpy"])
def test_the_mean_of_two_inputs(backend):
    X = [[0, 0], [1, 0], [0, 1], [1, 2], [-1, -2]]
    search = Regressor(backend=backend, random_state=0).fit(X, [0, 0.5, 0.5, 1.5, -1.5])
    assert str(search.model_) == "0.5*(x0 + x1)"
    assert search.predict([4, 6]).tolist() == [5]
    assert search.results()[-1] == {"error": 0, "complexity": 5, "program": search.model_.program}


@pytest.mark.parametrize("law", ["x0*exp(-0.7*x1)", "3.0*sin(x0) + x1**2", "x0/(x1 + 2.5)"])
def test_easy_laws_are_found_without_clutter(law):
    X, truth = table()[0], Model.parse(law)
    search = Regressor(random_state=0).fit(X, truth.predict(X))
    assert search.stop_reason_ == "exact"
    assert search.model_.size <= truth.size + 1  # room for another spelling, but not for a term


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_reported_errors_and_sizes_are_those_of_the_formulas(loss):
    X, y = rough_table(rows=5000)
    weights = X[:, 0]
    front = quick(loss=loss, max_size=30).fit(X, y, weights).front_
    power = 2 if loss == "squared" else 1
    for model in front:
        residuals = abs(model.predict(X) - y)
        assert model.error**power == pytest.approx(np.average(residuals**power, weights=weights))
        assert model.max_error == pytest.approx(residuals.max())
        assert Model.parse(str(model), model.names).size == model.size <= 30
    assert len(front) > 5
    assert all(a.size < b.size and a.error > b.error for a, b in pairwise(front))


def test_printed_constants_are_short_and_keep_the_fit():
    X, y = rough_table()
    for model in quick(generations=20).fit(X, y).front_:
        printed = Model.parse(str(model), model.names)
        assert rmse(printed, X, y) < 1.002 * model.error
        assert all(float(f"{value:.6e}") == value for value in printed.program.parameters)


@pytest.mark.parametrize(
    ("scale", "offset", "height"),
    [(1, 0, 1e23), (1e-15, 0, 1), (1e-15, 0, 1e-30), (86_400, 1.7e9, 1), (60, 1.7e9, 1)],
)
def test_units_and_timestamps_do_not_matter(scale, offset, height):
    rng = np.random.default_rng(0)
    t = rng.uniform(0, 3, 300)
    truth = height * (2 * np.exp(-t) + np.sin(3 * t))
    x = scale * t + offset
    model = quick(generations=30).fit(x, truth + height * rng.normal(0, 0.01, 300)).model_
    assert rmse(model, x, truth) < 0.005 * height
    assert rmse(Model.parse(str(model)), x, truth) < 0.005 * height


@pytest.mark.parametrize("value", [0, 0.1, -3e20])
def test_a_constant_target(value):
    search = Regressor().fit(table()[0], np.full(120, value))
    assert [model.program.parameters for model in search.front_] == [(value,)]
    assert (search.stop_reason_, search.score([[1, 2]], [value])) == ("exact", 1)


def test_constant_and_duplicate_columns():
    X, y = table()
    cluttered = np.column_stack([np.zeros(120), np.full(120, 7), X, X])
    assert quick(generations=30).fit(cluttered, y).model_.size == 7
    assert quick().fit(cluttered[:, :2], y).model_.size == 1


@pytest.mark.parametrize("rows", [1, 2, 3])
def test_very_few_rows(rows):
    x = np.arange(1.0, rows + 1)
    search = Regressor(random_state=0).fit(x, 2 * x + 1)
    assert search.predict(x) == pytest.approx(2 * x + 1)
    assert search.model_.size <= 5


def test_a_thousand_columns():
    X = np.random.default_rng(0).normal(size=(200, 1000))
    model = quick(generations=30).fit(X, 3 * X[:, 17] - X[:, 901]).model_
    assert model.program.inputs == (17, 901)
    assert model.error < 1e-12


def test_a_thousand_columns_of_noise_explain_nothing():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 1000))
    model = quick().fit(X, 3 * X[:, 17] + rng.normal(size=200)).model_
    assert 17 in model.program.inputs
    assert len(model.program.inputs) <= 2


def test_a_formula_that_is_undefined_on_one_row_in_50_000_is_not_returned():
    rng = np.random.default_rng(0)
    a, gap = rng.uniform(1, 5, 50_000), rng.uniform(0.1, 2, 50_000)
    X, y = np.column_stack([a + gap, a]), np.sqrt(gap)
    X[31_415] = 3, 3.001
    search = quick(generations=15, max_size=15).fit(X, y)
    assert all(np.isfinite(model.predict(X)).all() for model in search.front_)
    assert search.score(X, y) > 0.99


@slow
def test_noise_is_not_modelled():
    X, y = table(noise=0.5)
    assert quick(generations=40).fit(X, y).model_.size <= 7
    assert quick(generations=40).fit(X, np.random.default_rng(5).normal(size=120)).model_.size == 1


@pytest.mark.parametrize("outlier", [40, 9_999, -1e9])
def test_the_absolute_loss_sees_through_outliers(outlier):
    X, y = table(rows=200, noise=0.01)
    y += np.sin(3 * X[:, 0])
    spoilt = np.where(np.arange(200) % 20, y, outlier)
    model = quick(loss="absolute", generations=25).fit(X, spoilt).model_
    assert rmse(model, X, y) < 0.03
    assert rmse(Model.parse(str(model)), X, y) < 0.03


def test_one_heavy_row_does_not_silence_the_rest():
    X, y = table(noise=0.1)
    assert quick().fit(X, y, np.r_[1e4, np.ones(119)]).score(X, y) > 0.99


@pytest.mark.parametrize("law", ["x0", "sin(x0)", "x0*x1", "x0 + x1", "x0/x1", "min(x0, x1)"])
def test_a_law_is_found_within_the_tightest_size_limit(law):
    X, truth = table()[0], Model.parse(law, ["x0", "x1"])
    search = quick(generations=30, max_size=truth.size, operators=["div", "sin", "min"])
    assert search.fit(X, truth.predict(X)).model_.error < 1e-15


@pytest.mark.parametrize("later", [0, 300])
def test_continuing_on_timestamps_keeps_the_front(later):
    t = np.linspace(0, 4000, 200)
    search = quick(generations=20, max_size=20).fit(1.7e9 + t, np.sin(t / 1000))
    search.set_params(max_size=24).fit_partial(
        1.7e9 + t + later, np.sin((t + later) / 1000), generations=0
    )
    assert search.model_.error < 1e-6


def test_rows_of_no_weight_are_as_good_as_absent():
    X, y = rough_table()
    kept = np.arange(200) % 3 > 0
    assert quick().fit(X, y, kept).results() == quick().fit(X[kept], y[kept]).results()


def test_score_is_weighted_r_squared():
    X, y = rough_table()
    search, weights = quick(generations=2).fit(X, y), X[:, 1]
    unexplained = np.average((search.predict(X) - y) ** 2, weights=weights)
    total = np.average((y - np.average(y, weights=weights)) ** 2, weights=weights)
    assert search.score(X, y, weights) == pytest.approx(1 - unexplained / total)


def test_the_same_seed_gives_the_same_run_in_any_process():
    script = (
        "import os; from tests.support import *;"
        "print(quick(verbose=os.environ['PYTHONHASHSEED'] == '1').fit(*rough_table()).results())"
    )
    loud, quiet = (run_python("-c", script, PYTHONHASHSEED=seed) for seed in "12")
    assert loud.stdout == quiet.stdout == f"{quick().fit(*rough_table()).results()}\n"
    assert "stopped (generations)" in loud.stderr
    assert not quiet.stderr
    assert (
        quick(random_state=1).fit(*rough_table()).results() != quick().fit(*rough_table()).results()
    )


def test_results_before_fitting_are_refused():
    with pytest.raises(ValueError, match="Call fit"):
        Regressor().predict([1])
    with pytest.raises(ValueError, match="Pass X and y"):
        Regressor().fit_partial()
    assert not hasattr(Regressor(), "model_")


def test_the_front_prints_as_a_table():
    lines = str(quick(generations=30).fit(*table()).front_).splitlines()
    assert lines[0].split() == ["size", "RMSE", "formula"]
    assert lines[-1].startswith("*    7")
    assert lines[-1].index("2*x0*x1 + 1") == lines[0].index("formula")


def test_a_product_among_hundreds_of_columns_is_found():
    X = np.random.default_rng(0).uniform(-2, 2, (300, 200))
    assert str(quick().fit(X, X[:, 17] * X[:, 151]).model_) == "x17*x151"
