import numpy as np
import pytest

import genomial as gm
from tests.support import quick

T = np.linspace(0, 4000, 150)
NOISE = np.random.default_rng(0).normal(0, 1, 150)


@pytest.mark.parametrize("strategy", ["guided", gm.Koza(population=10)])
def test_unknown_names_are_fitted_in_any_units(strategy):
    search = quick(guesses=["a*exp(-t/tau) + c"], generations=0, strategy=strategy)
    assert search.fit({"t": T}, 5e4 * np.exp(-T / 730) + 200).model_.error < 1e-6


def test_numbers_are_refitted_whole_ones_too():
    x = np.linspace(0, 6, 300)
    assert (
        quick(guesses=["2*sin(7*x0)"], generations=0).fit(x, 3 * np.sin(7.25 * x)).model_.error
        < 1e-9
    )


def test_its_operators_join_the_default_ones_and_powers_are_respelt():
    x = np.linspace(1, 6, 50)
    assert "atan" in str(
        quick(guesses=["atan(k*x0)"], generations=0).fit(x, np.arctan(3 * x)).model_
    )
    search = quick(guesses=["a*x0**2 - b"], operators=[], generations=0).fit(x, 1.7 * x * x - 3.3)
    assert str(search.model_) == "1.7*x0*x0 - 3.3"


def test_a_guess_joins_a_search_that_goes_on():
    x = np.linspace(0, 6, 300)
    search = quick(generations=1).fit(x, np.sin(37.25 * x))
    guess = gm.Model.parse("sin(37.2*x0)")
    assert search.set_params(guesses=[guess]).fit_partial().model_.error < 1e-9


@pytest.mark.parametrize(
    ("guess", "x", "law"),
    [
        ("a*sqrt(1 - x0**2)", np.linspace(0, 1, 100), lambda x: 2.7 * np.sqrt(1 - x * x)),
        ("a/(b - x0)", np.linspace(0, 1, 100), lambda x: 2.7 / (1.02 - x)),
        ("A*exp(-B/x0)", np.linspace(290, 400, 100), lambda x: 1e13 * np.exp(-1e4 / x)),
        ("a*exp(-(x0 - t)/b) + c", 1.7e9 + T[:100], lambda x: np.exp((1.7e9 - x) / 900) + 3),
    ],
)
def test_a_right_guess_reaches_the_noise(guess, x, law):
    noise = 0.005 * law(x).std()
    search = quick(guesses=[guess], generations=0).fit(x, law(x) + noise * NOISE[:100])
    assert search.model_.error < 1.1 * noise


def test_an_old_guess_does_not_stop_a_search_on_new_rows():
    search = quick(guesses=["a*log(x0)"], generations=0).fit(1 + T, T)
    with pytest.warns(RuntimeWarning, match="set aside, as it is undefined"):
        assert search.fit_partial(T, T).model_.error < 1e-9


def test_a_guess_that_is_set_aside_is_reported():
    with pytest.warns(RuntimeWarning, match=r"guesses\[0\] was set aside.*`monotonic`"):
        quick(guesses=["a*(x0 - b)**2"], monotonic={"x0": 1}, generations=0).fit(T, (T - 900) ** 2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"guesses": ["a*pressure", "a*exp(pressure"]}, r"guesses\[1\]: cannot read character 14"),
        ({"guesses": ["a*expp(pressure)"]}, "Did you mean 'exp'"),
        ({"guesses": ["a*presure"]}, "Did you mean 'pressure'"),
        ({"guesses": ["a*x0"]}, "uses no input. The inputs are 'pressure'"),
        ({"guesses": ["sin(pressure)"], "operators": ["div"]}, "uses 'sin'. Add that"),
        ({"guesses": ["a*pressure + b"], "max_size": 3}, "Raise max_size"),
        ({"guesses": ["log(-1 - pressure**2)"]}, "undefined on some rows"),
        ({"guesses": [gm.Model.parse("pressure*v", ["pressure", "v"])]}, "'v', which X lacks"),
        ({"guesses": "a*pressure"}, "must be a list"),
    ],
)
def test_a_bad_guess(settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        quick(**settings).fit({"pressure": T}, T)


def test_standard_errors_are_those_of_linear_regression():
    model = gm.Model.parse("1.0*x0 + 1.0").refit(T, y := 0.01 * T + NOISE)
    expected = np.sqrt(np.polyfit(T, y, 1, cov=True)[1].diagonal())
    assert model.standard_errors == pytest.approx(expected)
    for loss in ("absolute", "huber"):
        spoilt = model.refit(T, y + 1e3 * (np.arange(150) % 50 == 7), loss=loss)
        assert spoilt.standard_errors == pytest.approx(expected, rel=0.5)
    assert model.refit(T, y, loss="max").standard_errors is None


@pytest.mark.parametrize("loss", ["absolute", "huber"])
def test_rows_that_a_robust_fit_passes_through_do_not_hide_the_noise(loss):
    model = gm.Model.parse("1.0*x0 + 1.0").refit([0, 1, 2, 3], [1.1, 2.8, 5.3, 6.9], loss=loss)
    assert min(model.standard_errors) > 0.05


def test_a_parameter_that_the_rows_cannot_tell_has_an_infinite_error():
    model = gm.Model.parse("1.0*(2.0*x0) + 1.0").refit(T, T + NOISE)
    assert np.isinf(model.standard_errors).tolist() == [True, True, False]
    assert gm.Model.from_json(model.to_json()) == model
