import pytest

from genomial import Regressor
from tests.support import quick, table


@pytest.mark.parametrize(
    ("argument", "value", "kind", "message"),
    [
        ("operators", ["sqr"], ValueError, "operator 'sqr'. Did you mean 'sqrt'"),
        ("operators", "sin", TypeError, "operators must be a list"),
        ("max_size", 0, ValueError, "max_size must be from 1 to 256, not 0"),
        ("max_size", 7.5, TypeError, "max_size must be a whole number"),
        ("loss", "mse", ValueError, "Choose from 'squared', 'absolute'"),
        ("generations", -1, ValueError, "generations must be at least 0"),
        ("generations", True, TypeError, "generations must be a whole number"),
        ("time_limit", float("nan"), ValueError, "time_limit must be above 0"),
        ("time_limit", "10s", TypeError, "time_limit must be a number"),
        ("stagnation_limit", 0, ValueError, "stagnation_limit must be at least 1"),
        ("validation", 20, ValueError, "validation must be a fraction between"),
        ("validation", 0.999, ValueError, "leaves none of the 120"),
        ("validation", "yes", TypeError, "validation must be a fraction or a pair"),
        ("validation", ([[1]], [1]), ValueError, "validation: X has 1 feature"),
        ("strategy", "guide", ValueError, "Did you mean 'guided'"),
        ("backend", "gpu", ValueError, "unknown backend 'gpu'"),
        ("random_state", -1, ValueError, "random_state must be at least 0"),
    ],
)
def test_a_bad_setting_is_named_when_fitting_starts(argument, value, kind, message):
    search = Regressor(**{argument: value})
    with pytest.raises(kind, match=message):
        search.fit(*table())


def test_parameters_are_stored_untouched():
    operators = ["sin"]
    search = quick(operators=operators).set_params(loss="absolute")
    assert search.get_params()["operators"] is operators
    assert repr(search) == (
        "Regressor(operators=['sin'], loss='absolute', generations=8, random_state=0)"
    )
    with pytest.raises(ValueError, match="Did you mean 'max_size'"):
        search.set_params(maxsize=3)
