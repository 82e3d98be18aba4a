import numpy as np
import pytest

import genomial as gm
from tests.support import LIGHT, quick, rough_table, table

X = np.linspace(0, 1, 201)
LINE = gm.Model.parse("1.0*x0 + 1.0")


def pinball(y, predicted):
    return np.maximum(0.9 * (y - predicted), 0.1 * (predicted - y))


ERRORS = {
    "huber": lambda y, p: abs(y - p).mean(),
    "relative": lambda y, p: np.sqrt(np.mean((p / y - 1) ** 2)),
    "max": lambda y, p: abs(y - p).max(),
    pinball: lambda y, p: pinball(y, p).mean(),
}


@pytest.mark.parametrize("loss", ERRORS)
@pytest.mark.parametrize("strategy", [LIGHT, gm.NSGA2(population=30)])
def test_errors_are_as_documented(loss, strategy):
    rows, y = rough_table()
    front = quick(loss=loss, strategy=strategy, generations=2).fit(rows, y + 1).front_
    errors = [model.error for model in front]
    assert errors == pytest.approx([ERRORS[loss](y + 1, model.predict(rows)) for model in front])
    assert errors == sorted(errors, reverse=True)
    assert len(errors) > 1


@pytest.mark.parametrize("loss", ERRORS)
def test_each_finds_an_exact_law(loss):
    assert str(quick(loss=loss).fit(*table()).model_) == "2*x0*x1 + 1"


def test_max_gives_the_minimax_line():
    model = LINE.refit(X, X**2, loss="max")
    assert model.program.parameters == pytest.approx((1, -1 / 8), abs=2e-3)
    assert model.error == model.max_error == pytest.approx(1 / 8, rel=5e-3)


def test_huber_solves_its_estimating_equations():
    y = X + np.random.default_rng(0).standard_t(2, len(X))
    residuals = y - LINE.refit(X, y, loss="huber").predict(X)
    corner = 1.345 * 1.4826 * np.median(abs(residuals))
    pulls = residuals.clip(-corner, corner)
    assert [pulls.mean(), (pulls * X).mean()] == pytest.approx([0, 0], abs=1e-3)


def test_relative_weighs_small_targets_alike():
    y = np.exp(8 * X)
    expected = np.polyfit(X, y, 1, w=1 / y)
    assert LINE.refit(X, y, loss="relative").program.parameters == pytest.approx(expected)


@pytest.mark.parametrize("loss", ["absolute", "huber"])
def test_a_robust_loss_finds_a_law_among_outliers(loss):
    rows, y = table(200)
    y[::20] += 100
    assert str(quick(loss=loss, generations=20).fit(rows, y).model_) == "2*x0*x1 + 1"


def test_a_function_steers_the_search_and_is_passed_again_after_loading(tmp_path):
    y = 3 * X + X * np.random.default_rng(0).normal(size=len(X))
    search = quick(loss=pinball, strategy=LIGHT, generations=3).fit(X, y)
    assert 0.85 < np.mean(y < search.predict(X)) < 0.95
    search.save(tmp_path / "search.json")
    loaded = gm.load(tmp_path / "search.json")
    with pytest.raises(ValueError, match=r"never saved\. Pass it again"):
        loaded.fit_partial(X, y)
    assert loaded.set_params(loss=pinball).fit_partial(X, y).front_ == search.fit_partial().front_
    search.set_params(loss=lambda y, predicted: pinball(predicted, y)).fit_partial()
    assert np.mean(y < search.predict(X)) < 0.15


@pytest.mark.parametrize(
    ("loss", "y", "message"),
    [
        ("relative", [1, 0, 2], "y has a zero in row 1. loss='relative'"),
        ("max", [1e30, 0, 2], "Rescale"),
        ("hubber", [1, 0, 2], "Did you mean 'huber'"),
        (lambda y, p: np.mean(abs(y - p)), [1, 0, 2], "a number for each row"),
        (lambda y, p: y - p, [1, 0, 2], "never less"),
        (lambda y, p: 1 + abs(y - p), [1, 0, 2], "0 for a perfect prediction"),
    ],
)
def test_a_loss_that_does_not_suit(loss, y, message):
    with pytest.raises(ValueError, match=message):
        quick(loss=loss).fit([1, 2, 3], y)
