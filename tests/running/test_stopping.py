import itertools

import numpy as np
import pandas as pd
import pytest

from genomial import Guided, Regressor
from genomial.running import stopping
from tests.support import LIGHT, quick, rough_table, slow, table


def test_generations():
    search = quick(generations=3).fit(*rough_table())
    assert search.stop_reason_ == "generations"
    assert [record["generation"] for record in search.history_] == [1, 2, 3]


def test_an_exact_fit_ends_the_call():
    search = quick(generations=1000).fit(*table())
    assert (search.stop_reason_, str(search.model_)) == ("exact", "2*x0*x1 + 1")
    assert len(search.history_) < 20


def test_a_fit_that_is_exact_only_on_the_sample_does_not():
    X, y = table(rows=30_000)
    y[12_345] += 0.5
    assert quick(generations=14, strategy=LIGHT).fit(X, y).stop_reason_ == "generations"


def test_stagnation_can_be_set_or_turned_off():
    X, y = table(noise=0.3)
    impatient = quick(generations=30, stagnation_limit=3, strategy=LIGHT).fit(X, y)
    assert impatient.stop_reason_ == "stagnation"
    assert len(impatient.history_) < 30
    patient = quick(generations=30, stagnation_limit=None, strategy=LIGHT).fit(X, y)
    assert len(patient.history_) == 30


@slow
def test_the_default_rules_do_not_read_the_clock(monkeypatch):
    monkeypatch.setattr(stopping, "perf_counter", None)
    X, y = table(noise=0.3)
    search = Regressor(strategy=LIGHT, max_size=9, random_state=0)
    assert search.fit(X, y).stop_reason_ == "stagnation"
    assert search.set_params(stagnation_limit=None).fit(X, y).stop_reason_ == "budget"


def test_the_time_limit(monkeypatch):
    """On a clock that only generations move, by one second each."""
    step, clock = Guided.step, [0]

    def slow_step(*arguments):
        clock[0] += 1
        return step(*arguments)

    monkeypatch.setattr(Guided, "step", slow_step)
    for module in ("genomial.regressor", "genomial.running.stopping"):
        monkeypatch.setattr(f"{module}.perf_counter", lambda: clock[0])
    search = Regressor(time_limit=12.2, strategy=LIGHT, random_state=0).fit(*rough_table())
    assert (search.stop_reason_, clock) == ("time_limit", [12])


def test_the_shortest_time_limit_still_gives_a_model():
    X, y = table()
    search = Regressor(time_limit=1e-9).fit(X, y)
    assert not search.history_
    assert search.score(X, y) > 0.9


def test_validation_rows_choose_the_model_and_stop_the_search():
    X, y = table()
    search = quick(generations=99, stagnation_limit=3, validation=(X, np.full(120, y.mean())))
    search.fit(X, y)
    assert search.stop_reason_ == "validation"
    assert search.model_.size == 1 < search.front_[-1].size


def test_a_validation_fraction_of_a_time_series_is_its_last_rows():
    frame = pd.DataFrame({"step": range(100)}, index=pd.date_range("2024-01-01", periods=100))
    search = quick(generations=1, validation=0.2)
    assert search.fit(frame, range(100)).model_.ranges == {"step": (0, 79)}
    assert search.fit(frame.reset_index(drop=True), range(100)).model_.ranges["step"][1] > 90


def test_an_interrupted_search_is_usable_and_goes_on(monkeypatch):
    X, y = rough_table()
    step, calls = Guided.step, itertools.count(1)

    def interrupted_step(*arguments):
        if next(calls) == 4:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(Guided, "step", interrupted_step)
    search = quick()
    with pytest.raises(KeyboardInterrupt):
        search.fit(X, y)
    assert search.stop_reason_ == "interrupted"
    assert search.score(X, y) > 0.3
    assert search.fit_partial(generations=5).results() == quick().fit(X, y).results()


def test_a_validation_row_that_rules_out_the_law_is_named():
    x = np.linspace(1, 9, 60)
    with pytest.warns(RuntimeWarning, match="validation has a point in row 1"):
        quick(validation=([2, -1], [0.7, 0])).fit(x, np.log(x))
