"""`fit_partial`, and what a search keeps from call to call."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

from tests.support import LIGHT, quick, rough_table, table


@pytest.mark.parametrize("validation", [None, 0.25])
def test_eight_and_eight_generations_equal_sixteen(validation):
    X, y = rough_table(rows=1000)
    whole = quick(generations=16, validation=validation, strategy=LIGHT).fit(X, y)
    half = quick(validation=validation, strategy=LIGHT).fit_partial(X, y)
    pickled, copied = pickle.loads(pickle.dumps(half)), copy.deepcopy(half)
    for search in (half.fit_partial(), pickled.fit_partial(X, y), copied.fit_partial()):
        assert (search.front_, search.history_) == (whole.front_, whole.history_)


def test_continuing_on_new_data_scores_everything_again():
    X, y = table()
    search = quick(generations=30).fit(X, y).fit_partial(X, 5 * y, generations=0)
    assert str(search.model_) == "10*x0*x1 + 5"
    for model in search.front_:
        assert model.error == pytest.approx(np.sqrt(np.mean((model.predict(X) - 5 * y) ** 2)))


def test_quiet_days_do_not_wipe_out_the_search():
    X, y = rough_table()
    search = quick().fit(X, y)
    error = search.front_[-1].error
    for day in range(12):
        search.fit_partial(X[day : day + 30], np.full(30, float(day)), generations=1)
        assert search.model_.size == 1
    assert search.fit_partial(X, y, generations=0).front_[-1].error < 1.01 * error


def test_operators_can_be_added_and_nothing_is_lost():
    X, y = rough_table(rows=1000)
    search = quick(operators=["div"]).fit(X, y)
    error = search.front_[-1].error
    search.set_params(operators=["div", "sin", "abs"])
    assert search.fit_partial(generations=0).front_[-1].error < 1.01 * error
    assert search.fit_partial().front_[-1].error < 0.9 * error


def test_what_a_search_keeps_is_bounded():
    X, y = rough_table(rows=60)
    search, sizes = quick(generations=1, strategy=LIGHT, max_size=9), []
    for day in range(40):
        sizes.append(len(pickle.dumps(search.fit_partial(X, y + day))))
    assert max(sizes[20:]) < 1.3 * max(sizes[:20])


def test_a_refused_call_leaves_the_search_as_it_was():
    X, y = table()
    search = quick().fit(pd.DataFrame(X, columns=["a", "b"]), y)
    before = search.results()
    with pytest.raises(ValueError, match="lacks the column"):
        search.fit_partial(pd.DataFrame(X, columns=["a", "c"]), y)
    with pytest.raises(ValueError, match=r"also has the column\(s\) 'c'"):
        search.fit_partial(pd.DataFrame(X, columns=["a", "b"]).assign(c=1), y)
    with pytest.raises(ValueError, match="NaN"):
        search.fit(X, y * np.nan)
    assert search.results() == before
    assert (search.n_features_in_, list(search.feature_names_in_)) == (2, ["a", "b"])
