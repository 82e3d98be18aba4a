"""Koza, NSGA-II and multigene, through `Regressor`."""

import joblib
import numpy as np
import pytest

import genomial as gm
from genomial.running.islands import MIGRATION_PERIOD
from tests.support import quick, rough_table

X, Y = rough_table(80)
OPERATORS = ["sub", "pdiv", "sin", "iflte"]
MUTATIONS = {"point_mutation": 0.1, "hoist_mutation": 0.1, "constant_mutation": 0.1}
STRATEGIES = [
    gm.Koza(population=60, crossover=0.6, max_depth=6, selection="lexicographic", **MUTATIONS),
    gm.Koza(population=40, linear_scaling=True, fitting_steps=2, selection="pareto"),
    gm.NSGA2(population=60, complexity="expressional", constants=(-1, 5)),
    gm.Multigene(population=40, pareto_share=0.5, fitting_steps=1),
]
each_strategy = pytest.mark.parametrize("strategy", STRATEGIES, ids=lambda s: type(s).__name__)


def classic(strategy, **settings):
    return quick(**{"strategy": strategy, "operators": OPERATORS, "max_size": 40, **settings})


@each_strategy
def test_it_improves_within_its_limits_and_reports_truly(strategy):
    search = classic(strategy, generations=12).fit(X, Y)
    first, last = search.history_[0], search.history_[-1]
    assert search.front_[-1].error == pytest.approx(last["error"])
    assert last["error"] < first["error"]
    assert last["error_min"] <= last["error_mean"] <= last["error_max"]
    assert max(record["size_max"] for record in search.history_) <= 40
    hall = search.hall_of_fame_
    assert len({model.program for model in hall}) == 10
    assert [m.error for m in hall] == sorted(m.error for m in hall)
    for model in (*search.front_, *hall):
        assert model.error == pytest.approx(np.sqrt(np.mean((model.predict(X) - Y) ** 2)))
        printed = gm.Model.parse(str(model), model.names)
        assert printed.size == model.size
        assert np.std(printed.predict(X) - model.predict(X)) <= 0.05 * model.error


@each_strategy
def test_a_saved_search_goes_on_exactly(strategy, tmp_path):
    whole, half = classic(strategy, generations=6).fit(X, Y), classic(strategy, generations=3)
    half.fit(X, Y).save(tmp_path / "half.json")
    loaded = gm.load(tmp_path / "half.json")
    assert (loaded.strategy, loaded.hall_of_fame_) == (strategy, half.hall_of_fame_)
    assert loaded.fit_partial(X, Y).history_ == whole.history_
    assert loaded.front_ == whole.front_


@pytest.mark.parametrize("name", ["Koza", "NSGA2", "Multigene"])
def test_islands(name):
    settings = {"islands": 2, "generations": MIGRATION_PERIOD + 1}
    strategy = getattr(gm, name)(population=20)
    with joblib.parallel_config(backend="threading"):
        fronts = [classic(strategy, n_jobs=n, **settings).fit(X, Y).front_ for n in (1, 2)]
    assert fronts[0] == fronts[1]


def test_a_search_can_change_its_strategy_and_lose_nothing():
    search = classic("guided", generations=2).fit(X, Y)
    for strategy in ("multigene", "nsga2", "koza", "guided"):
        error = search.front_[-1].error
        search.set_params(strategy=strategy).fit_partial(generations=1)
        assert search.front_[-1].error <= 1.1 * error


def test_koza_solves_the_quartic():
    x = np.linspace(-1, 1, 20)
    search = quick(
        strategy=gm.Koza(constants=None, tournament=3),
        operators=["sub", "pdiv"],
        generations=99,
    )
    assert search.fit(x, x**4 + x**3 + x**2 + x).stop_reason_ == "exact"
    assert search.predict([2]) == pytest.approx(30)


def test_multigene_weights_its_genes():
    x = np.linspace(-10, 10, 101)
    search = quick(strategy="multigene", operators=["sub"], generations=50)
    assert search.fit(x, 3.4 * x**3 + 2.9 * x**2 + 6.2 * x + 0.75).stop_reason_ == "exact"


def test_nsga2_keeps_no_duplicates():
    search = classic(gm.NSGA2(population=50, constants=None)).fit(X, Y)
    trees = search._search.standing.state.individuals.genes
    assert len(set(trees)) == len(trees) == 50


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        (gm.Koza, {"mutation": 0.3}, r"crossover=0.9 \+ mutation=0.3 add up to 1.2"),
        (gm.Koza, {"crossover": -0.1}, "crossover must be from 0 to 1"),
        (gm.Koza, {"first_depths": (5, 2)}, "first_depths"),
        (gm.Koza, {"max_depth": 3, "first_depths": (1, 4)}, r"first_depths \(with max_depth\)"),
        (gm.Koza, {"tournament": 0}, "tournament must be"),
        (gm.Koza, {"elite": 1000}, "elite"),
        (gm.Koza, {"selection": "paretto"}, "Did you mean 'pareto'"),
        (gm.NSGA2, {"constants": (3, 1)}, "constants must rise"),
        (gm.NSGA2, {"population": "many"}, "population must be a whole number"),
        (gm.Multigene, {"genes": 0}, "genes must be"),
        (gm.Multigene, {"linear_scaling": False}, "linear_scaling"),
    ],
)
def test_impossible_settings_are_refused_by_name(kind, settings, message):
    with pytest.raises((ValueError, TypeError), match=message):
        kind(**settings)


def test_so_is_a_size_that_leaves_no_room_for_scaling():
    with pytest.raises(ValueError, match="max_size must be at least 5"):
        classic("nsga2", max_size=4).fit(X, Y)
