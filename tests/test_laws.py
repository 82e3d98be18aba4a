"""Finding a law, and printing it with exact numbers."""

import numpy as np
import pytest

from genomial import Model, Regressor
from tests.support import slow


def table_of(law, noise=0.0, rows=400, **ranges):
    rng = np.random.default_rng(0)
    X = {name: rng.uniform(*limits, rows) for name, limits in ranges.items()}
    y = Model.parse(law, ranges).predict(X)
    return X, y + noise * np.sqrt(np.mean(y**2)) * rng.standard_normal(rows)


def fit(X, y, **settings):
    return Regressor(random_state=0, **settings).fit(X, y)


@pytest.mark.parametrize(
    ("law", "ranges"),
    [
        ("q*Q/(4*pi*r**2)", {"q": (1, 5), "Q": (1, 5), "r": (1, 5), "unused": (1, 5)}),
        ("2*pi*sqrt(L/g)", {"L": (0.1, 3), "g": (1, 25)}),
        ("0.023*Re**0.8*Pr**0.4", {"Re": (1e4, 1e5), "Pr": (0.7, 100)}),
        ("4.37e-6*S/(S + 0.00023)", {"S": (1e-5, 3e-3), "pH": (6, 8)}),
        ("-a*cos(b)", {"a": (1, 5), "b": (-3, 3)}),
    ],
)
def test_an_exact_law_prints_as_it_is_written(law, ranges):
    search = fit(*table_of(law, **ranges))
    assert (str(search.model_), search.stop_reason_) == (law, "exact")


@slow
@pytest.mark.parametrize(
    ("law", "rows", "ranges"),
    [
        ("m/sqrt(1 - v**2/c**2)", 400, {"m": (1, 5), "v": (1, 2), "c": (3, 10)}),
        ("exp(16.3872 - 3885.7/(T + 230.17))", 400, {"T": (1, 100)}),
        ("log(x + 1) + log(x**2 + 1)", 20, {"x": (0, 2)}),
    ],
)
def test_a_law_is_found_among_close_approximations(law, rows, ranges):
    model = fit(*table_of(law, rows=rows, **ranges)).model_
    further = {name: (low, 1.4 * high) for name, (low, high) in ranges.items()}
    X, y = table_of(law, **further)
    assert model.predict(X) == pytest.approx(y, rel=1e-10)
    assert model.size <= Model.parse(law, ranges).size + 2


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_noise_leaves_no_terms_and_no_digits(loss):
    X, y = table_of("a*sin(2*b)/c**2", 0.05, 1500, a=(1, 5), b=(0, 3), c=(1, 2), d=(1, 5))
    assert str(fit(X, y, generations=14, loss=loss).model_) == "a*sin(2*b)/c**2"


def test_data_saved_to_six_digits_gives_the_exact_law():
    X, y = table_of("a*b/(4*pi*c)", a=(1, 5), b=(1, 5), c=(1, 5))
    saved = {name: column.astype(np.float32) for name, column in X.items()}
    assert str(fit(saved, y.astype(np.float32), generations=10).model_) == "a*b/(4*pi*c)"


@pytest.mark.parametrize(("factor", "noise"), [(3.1416, 0), (1.0001, 0), (2.02, 0.01)])
def test_a_constant_that_is_only_near_a_simple_one_keeps_its_digits(factor, noise):
    X, y = table_of(f"{factor}*a*b", noise, a=(1, 5), b=(1, 5))
    (found,) = fit(X, y, generations=8).model_.program.parameters
    assert found == pytest.approx(factor, rel=1e-12 + noise / 4)


def test_outer_coefficients_can_still_be_refitted():
    X, y = table_of("2*a + 3", a=(1, 5))
    model = fit(X, y).model_
    assert str(model) == "2*a + 3"
    assert model.refit(X, 7 * y + 1).error < 1e-12


@pytest.mark.parametrize("settings", [{"operators": []}, {"max_size": 5}])
def test_exact_numbers_keep_to_the_limits(settings):
    model = fit(*table_of("a*b/(3*pi)", a=(1, 5), b=(1, 5)), **settings).model_
    assert model.error < 1e-12
    assert model.size <= settings.get("max_size", 64)
    assert "operators" not in settings or "div" not in str(model.program)


@pytest.mark.parametrize("outliers", [2, 10])
def test_outliers_are_not_taken_for_noise_that_would_excuse_a_snap(outliers):
    X, y = table_of("2.03*a + 0.97", rows=200, a=(1, 5))
    y[:outliers] += 500
    assert str(fit(X, y, generations=10, loss="absolute").model_) == "2.03*a + 0.97"


def test_precision_weights_sharpen_the_test_of_a_snap():
    rng = np.random.default_rng(0)
    x = 10 ** rng.uniform(-2, 3, 200)
    y = (2.02 * x + 0.05) * rng.normal(1, 0.01, 200)
    model = Regressor(generations=10, random_state=0).fit(x, y, y**-2).model_
    assert model.predict([1000]) == pytest.approx(2020, abs=6)


@slow
def test_noise_that_grows_with_the_target_is_not_modelled():
    X, y = table_of("8.314*n*T/V", rows=600, n=(0.1, 3), T=(280, 400), V=(1e-3, 0.05), z=(0, 1))
    y *= np.random.default_rng(1).normal(1, 0.01, 600)
    assert fit(X, y, generations=25).model_.size == 7
