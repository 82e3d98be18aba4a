import dataclasses
import signal

import pytest

from tests.support import LIGHT, quick, rough_table, run_python


def test_a_callback_sees_each_generation_and_changes_nothing():
    X, y = rough_table()
    snapshots = []

    def look(snapshot):
        snapshots.append(snapshot)
        return snapshot.model.size  # true, but not True

    watched = quick(generations=4, callback=look).fit(X, y)
    assert watched.front_ == snapshots[-1].front == quick(generations=4).fit(X, y).front_
    assert [each.error for each in snapshots] == [record["error"] for record in watched.history_]
    with pytest.raises(dataclasses.FrozenInstanceError):
        snapshots[0].generation = 9


def test_a_kept_snapshot_shows_its_own_generation():
    X, y = rough_table()
    snapshots = []
    quick(generations=4, callback=snapshots.append).fit(X, y)
    assert snapshots[1].front == quick(generations=2).fit(X, y).front_


def test_returning_true_ends_the_call():
    X, y = rough_table()
    search = quick(callback=lambda now: now.generation == 2, strategy=LIGHT).fit(X, y)
    assert (search.stop_reason_, len(search.history_)) == ("callback", 2)
    assert search.score(X, y) > 0.3


def test_a_callback_must_be_callable():
    with pytest.raises(TypeError, match="callback must be a function"):
        quick(callback="stop").fit(*rough_table())


def test_a_real_ctrl_c_reaches_the_program_and_leaves_the_search():
    script = f"""
import signal; from tests.support import *
signal.signal(signal.SIGINT, signal.default_int_handler)
search = quick(callback=lambda now: now.generation == 2 and signal.raise_signal({signal.SIGINT}))
try:
    search.fit(*rough_table())
except KeyboardInterrupt:
    print(search.stop_reason_, len(search.history_), search.score(*rough_table()) > 0.3)
"""
    assert run_python("-c", script).stdout == "interrupted 2 True\n"
