"""Islands, their workers, and merging searches."""

import sys

import joblib
import numpy as np
import pytest

import genomial as gm
from genomial.running.islands import MIGRATION_PERIOD
from tests.support import LIGHT, quick, rough_table, run_python

X, Y = rough_table()
SETTINGS = {"islands": 3, "generations": MIGRATION_PERIOD + 2, "strategy": LIGHT}


@pytest.fixture(scope="module")
def alone():
    return quick(**SETTINGS).fit(X, Y)


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_workers_never_change_the_result(backend, alone):
    with joblib.parallel_config(backend=backend):
        search = quick(**SETTINGS, n_jobs=2, callback=lambda now: now.generation == 5).fit(X, Y)
        search.set_params(callback=None).fit_partial(generations=SETTINGS["generations"] - 5)
    assert (search.front_, search.history_) == (alone.front_, alone.history_)


def test_nor_does_a_dask_cluster(alone):
    pytest.importorskip("distributed")
    script = """
import distributed, joblib
from tests.running.test_islands import *
with distributed.Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
    with joblib.parallel_config(backend="dask"):
        print(quick(**SETTINGS, n_jobs=-1).fit(X, Y).results())
    print(sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0)
"""
    assert run_python("-c", script).stdout == f"{alone.results()}\nTrue\n"


def test_islands_differ_until_they_exchange_formulas(alone):
    def gaps(search):
        errors = [state.front[-1].error for state in search._search.standing.states]
        return np.array(errors)

    before = gaps(quick(**SETTINGS | {"generations": MIGRATION_PERIOD}).fit(X, Y))
    assert len(set(before)) == 3
    assert (gaps(alone) < 1.001 * np.roll(before, 1)).all()


def test_asking_for_cores_gives_a_fixed_number_of_islands():
    settings = {"generations": 2, "strategy": LIGHT}
    with joblib.parallel_config(backend="threading"):
        fronts = [quick(n_jobs=n, **settings).fit(X, Y).front_ for n in (2, 3, -1)]
    assert fronts == [quick(islands=4, **settings).fit(X, Y).front_] * 3


def test_only_workers_need_joblib(monkeypatch):
    monkeypatch.setitem(sys.modules, "joblib", None)
    assert quick(islands=2, generations=1).fit(X, Y).history_
    with pytest.raises(ImportError, match="`parallel` extra"):
        quick(n_jobs=2).fit(X, Y)


@pytest.mark.parametrize("setting", [{"islands": 0}, {"n_jobs": 0}, {"islands": 1.5}])
def test_bad_counts_are_refused_by_name(setting):
    with pytest.raises((TypeError, ValueError), match=next(iter(setting))):
        quick(**setting).fit(X, Y)


def test_merging_keeps_the_best_of_each_search(tmp_path):
    plain, curved = quick(operators=[], max_size=9).fit(X, Y), quick(random_state=1).fit(X, Y)
    curved.save(tmp_path / "curved.json")
    before = plain.results()
    merged = gm.merge([plain, gm.load(tmp_path / "curved.json")])
    assert merged.front_[-1].error < 1.01 * curved.front_[-1].error < plain.front_[-1].error
    assert len(merged.fit_partial(generations=1).history_) == 1
    assert plain.results() == before


def test_searches_on_other_columns_are_not_merged():
    with pytest.raises(ValueError, match=r"searches\[1\] has the inputs"):
        gm.merge([quick(generations=0).fit(X[:, :count], Y) for count in (3, 2)])
