import numpy as np
import pytest

import genomial as gm
from tests.support import LIGHT, quick, rough_table

X = np.linspace(0, 1, 200)


@pytest.mark.parametrize("loss", ["squared", "max"])
def test_the_cheapest_formula_within_it_is_chosen(loss):
    search = quick(operators=["sub", "div"], tolerance=2e-3, loss=loss).fit(X, np.arctan(X))
    model = search.model_
    assert search.meets_tolerance_
    assert abs(model.predict(X) - np.arctan(X)).max() == pytest.approx(model.max_error)
    assert abs(gm.Model.parse(str(model)).predict(X) - np.arctan(X)).max() <= 2e-3
    assert model.size == min(each.size for each in search.front_ if each.max_error <= 2e-3) <= 13
    assert "// Within the tolerance of 0.002" in model.to_c()


def test_a_formula_is_refitted_for_its_worst_row_if_that_brings_it_within():
    # The least-squares line is off by 1/6 at the ends, and the minimax line by 1/8.
    search = quick(operators=[], tolerance=0.13, max_size=5, guesses=["a*x0 + b"], generations=0)
    assert search.fit(X, 3 * X + X**2).meets_tolerance_


def test_a_miss_is_told_wherever_the_model_goes(tmp_path):
    with pytest.warns(RuntimeWarning, match="misses tolerance=1e-06"):
        search = quick(tolerance=1e-6, strategy=LIGHT, generations=1).fit(*rough_table())
    search.save(tmp_path / "search.json")
    loaded = gm.load(tmp_path / "search.json")
    assert loaded.meets_tolerance_ is False
    assert loaded.model_.max_error == min(model.max_error for model in loaded.front_)
    with pytest.warns(RuntimeWarning, match="misses tolerance"):
        assert "NOT WITHIN the tolerance" in loaded.model_.to_c()


def test_validation_rows_must_be_within_it_too():
    with pytest.warns(RuntimeWarning, match="misses tolerance"):
        search = quick(tolerance=0.1, validation=([0.5], [9]), generations=1).fit(X, X)
    assert not any(model.meets_tolerance for model in search.library_)


def test_float_may_not_use_up_the_tolerance():
    search = quick(tolerance=2e-6, guesses=["100 + exp(a*x0)"], generations=0)
    with pytest.raises(ValueError, match="'float' would lose accuracy"):
        search.fit(X, np.exp(X) + 100).model_.to_c(dtype="float")


def test_a_checkpoint_does_not_warn_of_early_misses(tmp_path):
    search = quick(tolerance=0.01, generations=3, checkpoint=tmp_path / "search.json")
    assert search.fit(X, np.arctan(X)).meets_tolerance_


@pytest.mark.parametrize("strategy", ["guided", gm.NSGA2(population=100)])
def test_costs_add_to_size(strategy):
    costs = {"div": 9, "mul": 2, "add": 0}
    search = quick(operators=["div"], costs=costs, strategy=strategy).fit(X, 1 / (1 + X))
    sizes = [model.size for model in search.front_]
    assert sizes == [sum(costs.get(word, 1) for word in m.program.words) for m in search.front_]
    assert sizes == sorted(set(sizes))
    assert gm.Model.from_json(search.model_.to_json()).size == search.model_.size


@pytest.mark.parametrize(
    ("costs", "has_exp"), [(None, True), ("cortex-m4f", False), ("cortex-m0", False)]
)
def test_a_dear_operator_gives_way(costs, has_exp):
    search = quick(operators=["exp"], tolerance=0.02, costs=costs, generations=15).fit(X, np.exp(X))
    assert ("exp" in str(search.model_)) == has_exp


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tolerance": 0}, "tolerance must be above 0"),
        ({"tolerance": 0.4}, "cannot be met: the rows where y is 2 and 3 have the same inputs"),
        ({"tolerance": 0.6, "monotonic": {"x0": -1}}, "y is 1 and 3 differ only in 'x0'"),
        ({"costs": "cortex-m4"}, "Did you mean 'cortex-m4f'"),
        ({"costs": {"dvi": 3}}, "unknown operator in costs 'dvi'"),
        ({"costs": {"div": 2.5}}, "must be a whole number"),
        ({"costs": {"div": -1}}, r"costs\['div'\] must be from 0"),
    ],
)
def test_a_bad_demand(settings, message):
    with pytest.raises(ValueError, match=message):
        quick(**settings).fit([1, 2, 2], [1, 2, 3])
