"""Being a guest: in scikit-learn, in threads and processes, and under a host's settings."""

import multiprocessing
import random
import signal
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from genomial import Regressor
from tests.support import LIGHT, quick, rough_table, run_python, slow, table

RESULTS = "from tests.support import *; print(quick(generations=2).fit(*rough_table()).results())"


def fit_and_predict(seed):
    X, y = rough_table()
    search = quick(generations=3, random_state=seed, strategy=LIGHT).fit(X, y)
    return search.results(), search.predict(np.tile(X, (300, 1))).tolist()


def test_threads_get_what_they_would_get_one_after_another():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(fit_and_predict, range(8))) == list(map(fit_and_predict, range(8)))


@slow
def test_processes_can_start_together_on_an_empty_kernel_cache(tmp_path):
    def start(_):
        return run_python("-W", "error", "-c", RESULTS, XDG_CACHE_HOME=str(tmp_path))

    with ThreadPoolExecutor(8) as pool:
        outputs = {(each.stdout, each.stderr) for each in pool.map(start, range(8))}
    assert outputs == {(f"{quick(generations=2).fit(*rough_table()).results()}\n", "")}


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_it_works_after_fork():
    expected = fit_and_predict(0)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(fit_and_predict, [0]) == expected


@slow
def test_it_works_with_a_home_that_cannot_be_written():
    finished = run_python("-W", "error", "-c", RESULTS, HOME="/dev/null", XDG_CACHE_HOME="")
    assert "Program(" in finished.stdout


def test_without_a_compiler_it_warns_and_prints_nothing_else():
    assert "Program(" in run_python("-W", "ignore", "-c", RESULTS, CC="absent").stdout
    assert not run_python("-W", "ignore", "-c", RESULTS, CC="absent").stderr


@pytest.mark.parametrize("settings", [{}, {"loss": "absolute", "validation": 0.2, "islands": 2}])
def test_the_host_s_settings_are_neither_changed_nor_tripped(settings, tmp_path, capfd):
    def state():
        handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
        numpy_seed = np.random.get_state()[1].tolist()  # noqa: NPY002
        return random.getstate(), numpy_seed, np.geterr(), list(warnings.filters), handlers

    def check(_):
        assert state() == before

    X, y = rough_table()
    with np.errstate(all="raise"):
        before = state()
        for target in (y, 0 * y, X[:, 0] * 1e-90):
            search = quick(generations=7, time_limit=99, strategy=LIGHT, callback=check, **settings)
            search.fit(X, target).fit_partial(X[:20], target[:20]).score(X, target)
            search.save(tmp_path / "search.json")
        assert state() == before
    assert capfd.readouterr() == ("", "")


def test_blas_threads_are_left_alone():
    threadpoolctl = pytest.importorskip("threadpoolctl")
    seen = [threadpoolctl.threadpool_info()]
    search = quick(generations=1, callback=lambda _: seen.append(threadpoolctl.threadpool_info()))
    search.fit(*rough_table())
    assert seen == [threadpoolctl.threadpool_info()] * 2


def test_polars_frames_are_matched_by_name():
    polars = pytest.importorskip("polars")
    X, y = table()
    frame = polars.DataFrame({"a": X[:, 0], "b": X[:, 1] ** 2, "y": y})
    search = quick().fit(frame.drop("y"), frame["y"])
    assert search.predict(frame.select("y", "b", "a")) == pytest.approx(y)


@pytest.mark.filterwarnings("ignore")
def test_scikit_learn_s_own_checks():
    checks = pytest.importorskip("sklearn.utils.estimator_checks")
    one_dimension = dict.fromkeys(["check_fit1d", "check_fit2d_predict1d"], "1-D input is allowed")
    search = Regressor(generations=1, strategy=LIGHT)
    results = checks.check_estimator(search, expected_failed_checks=one_dimension)
    assert sum(result["status"] == "passed" for result in results) > 50


def test_pipelines_and_grid_searches():
    pytest.importorskip("sklearn")
    from sklearn.model_selection import GridSearchCV, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    pipeline = make_pipeline(StandardScaler(), quick(generations=3))
    grid = GridSearchCV(pipeline, {"regressor__max_size": [1, 20]}, cv=2).fit(*table())
    assert grid.best_params_ == {"regressor__max_size": 20}
    assert cross_val_score(quick(), *table(), cv=2).min() > 0.999


def test_ctrl_c_stops_a_grid_search():
    selection = pytest.importorskip("sklearn.model_selection")

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        selection.GridSearchCV(quick(callback=interrupt), {"max_size": [9]}, cv=2).fit(*table())
