"""Writing reports, and what they hold."""

import json
import re

import numpy as np
import pytest

import genomial as gm
from tests.support import LIGHT, awkward_table, quick, rough_table, slow, table

X, Y = awkward_table()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.html"


def contents(path):
    return json.loads(re.search('id="contents">(.*?)</script>', path.read_text("utf-8"))[1])


def test_a_loaded_search_gives_the_same_page_once_it_has_the_rows(studied, path):
    studied.report(path)
    original = path.read_bytes()
    studied.save(path.with_suffix(".json"))
    loaded = gm.load(path.with_suffix(".json"))
    loaded.report(path)
    assert (contents(path)["sets"], len(contents(path)["models"])) == ([], len(studied.front_))
    loaded.report(path, X, Y)
    assert path.read_bytes() == original


def test_other_rows_are_not_called_training_rows(studied, path):
    studied.model_.report(path, X, Y + 1, test=(X, Y))
    assert [each["name"] for each in contents(path)["sets"]] == ["given", "test"]
    assert contents(path)["models"][0]["fits"][1]["r2"] == pytest.approx(studied.score(X, Y))


def test_playback_follows_the_front_through_new_rows(path):
    """A classic search's estimates are its training errors, so each frame is a true front."""
    fronts = {}

    def watch(snapshot):
        fronts[snapshot.generation] = [[m.size, m.error] for m in snapshot.front]

    rows, target = rough_table(40)
    search = quick(generations=3, strategy=gm.Koza(population=30), callback=watch)
    search.fit(rows, target).fit_partial(rows, -target).report(path)
    assert {1, 4, 6} <= {frame["generation"] for frame in contents(path)["frames"]}
    for frame in contents(path)["frames"]:
        assert np.allclose(frame["front"], fronts[frame["generation"]], rtol=0.006)


def test_nothing_but_a_report_is_replaced(studied, path):
    path.write_text("<html>my own page")
    with pytest.raises(ValueError, match="other than a genomial report"):
        studied.report(path)
    assert path.read_text() == "<html>my own page"


def test_bad_rows_are_named_and_nothing_is_written(studied, path):
    with pytest.raises(TypeError, match="test must be a pair"):
        studied.report(path, test=X)
    with pytest.raises(ValueError, match="test: X has 200 row"):
        studied.report(path, test=(X, Y[1:]))
    with pytest.raises(ValueError, match="Pass X and y"):
        studied.report(path, X)
    assert not path.exists()


@slow
@pytest.mark.parametrize(
    "settings",
    [
        {"loss": "relative", "validation": 0.2},
        {"loss": lambda y, predicted: abs(y - predicted)},
        {"operators": ["soft_plus(z) = log(1 + exp(z))"], "costs": {"mul": 3}},
    ],
)
def test_any_loss_and_operators_will_do(settings, path):
    rows, target = table(noise=0.1)
    search = quick(generations=2, strategy=LIGHT, **settings).fit(rows, target)
    search.library_.report(path, rows, target)
    assert len(contents(path)["models"]) == len(search.library_)
    search.report(path, test=(rows, target))
    assert contents(path)["sets"][0]["name"] == "training"


@slow
def test_a_wide_table_leaves_models_out_to_keep_the_page_small(path):
    search = quick(generations=2).fit(*table(rows=60, inputs=1000, noise=1))
    search.library_.report(path)
    assert path.stat().st_size < 2e6
    assert len(contents(path)["models"]) < contents(path)["kept"]
    assert sum(model["isChosen"] for model in contents(path)["models"]) == 1
