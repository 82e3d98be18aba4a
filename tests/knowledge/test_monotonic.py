import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genomial as gm
from genomial.core.evaluation.reference import values_of
from tests.support import programs, quick, rough_table

RANGES = {"x0": (-1, 2), "x1": (0, 1), "x2": (0.5, 3)}


def never_falls(program, ranges, index, sign):
    lows, highs = np.array(list(ranges.values())).T
    lines = np.random.default_rng(0).uniform(lows, highs, (60, 1, len(lows))).repeat(101, axis=1)
    lines[:, :, index] = np.linspace(lows[index], highs[index], 101)
    values = values_of(program, lines.reshape(-1, len(lows)).T).reshape(60, 101)
    return (sign * np.diff(values) >= -1e-9 * (1 + abs(values).max())).all()


@given(programs(max_leaves=6), st.sampled_from([1, -1]))
def test_what_is_proved_holds(program, sign):
    model = gm.Model(program, tuple(RANGES)).with_ranges(RANGES)
    assert not model.is_monotonic({"x0": sign}) or never_falls(program, RANGES, 0, sign)


@pytest.mark.parametrize(
    ("text", "is_proved"),
    [
        ("x0**3 + tanh(9*x0)*x2", True),
        ("x0 + 0.9*sin(x0*x1)", True),
        ("(x0 + 1)/(x0 + 1 + x2)", True),
        ("sqrt(x0 + 1)*x1", True),
        ("max(x0, x1) + sign(x0) + x0**5", True),
        ("x0 - 1e-3*tanh(1e4*(x0 - 0.123))", False),  # a dip that samples would miss
        ("x0 - 1e-9/(x0 - 0.5)", False),  # it rises on both sides of a pole
        ("x0 - 1e-9*(x0 - 0.5)**-1", False),
        ("tan(x0)", False),
        ("sin(exp(42 + 4*x0))", False),
        ("x0 - 1e-6*sign(x0)", False),
        ("x0 + log(x2 - 0.6)", False),
        ("x0*(x1 - 1e-9)", False),
    ],
)
def test_proofs(text, is_proved):
    model = gm.Model.parse(text, list(RANGES)).with_ranges(RANGES)
    assert model.is_monotonic({"x0": 1}) == is_proved


@pytest.mark.parametrize(
    "strategy", ["guided", gm.Koza(population=100), gm.NSGA2(population=100), gm.Multigene()]
)
def test_every_model_of_a_search_keeps_its_trends(strategy):
    search = quick(monotonic={"x0": 1, "x1": -1}, strategy=strategy, generations=3)
    search.fit(*rough_table())
    assert search.model_.program.inputs
    for model in [*search.front_, *search.hall_of_fame_]:
        for program in model.program, gm.Model.parse(str(model), model.names).program:
            assert never_falls(program, model.ranges, 0, 1)
            assert never_falls(program, model.ranges, 1, -1)


def test_a_trend_against_the_data_is_pointed_out():
    with pytest.warns(
        RuntimeWarning, match=r"monotonic\['x0'\] is -1, but the target clearly rises"
    ) as told:
        quick(monotonic={"x0": -1}, generations=0).fit(range(50), range(50))
    assert told[0].filename == __file__


def test_a_refit_may_not_break_them():
    x = np.linspace(1, 2, 20)
    model = quick(monotonic={"x0": 1}, generations=1).fit(x, 1.37 * x + 0.71).model_
    with pytest.raises(ValueError, match="no longer be proved monotonic"):
        gm.Model.from_json(model.to_json()).refit(x, -x)


@pytest.mark.parametrize(
    ("monotonic", "message"),
    [
        ({"lod": 1}, "input in monotonic 'lod'. Did you mean 'load'"),
        ({"load": 2}, "must be 1"),
        ([1], "mapping"),
    ],
)
def test_a_bad_trend(monotonic, message):
    with pytest.raises((TypeError, ValueError), match=message):
        quick(monotonic=monotonic).fit({"load": [1, 2]}, [1, 2])
