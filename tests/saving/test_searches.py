"""Saving and loading a search."""

import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import genomial as gm
from genomial.saving.documents import VERSION
from tests.support import AWKWARD_NAMES, LIGHT, quick, rough_table, run_python, slow

KEPT = Path(__file__).parent / "kept"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "search.json"


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "search.json"
    quick(generations=1).fit(*rough_table()).save(path)
    return json.loads(path.read_text())


def edited(document, keys, value):
    document = part = copy.deepcopy(document)
    for key in keys[:-1]:
        part = part[key]
    part[keys[-1]] = value
    return json.dumps(document)


@slow
@pytest.mark.parametrize("settings", ["", "validation=0.25, loss='absolute', islands=2"])
def test_eight_and_eight_equal_sixteen_through_a_file_in_a_new_process(settings, path):
    script = f"""
import sys, genomial; from tests.support import *
if sys.argv[1] == "second":
    search = genomial.load(sys.argv[2]).fit_partial(*rough_table())
else:
    search = quick(generations=int(sys.argv[1]), strategy=LIGHT, {settings}).fit(*rough_table())
search.save(sys.argv[2])
print(search.results(), search.history_)
"""
    whole, _, halves = (run_python("-c", script, n, path).stdout for n in ("16", "8", "second"))
    assert halves == whole


def test_a_loaded_search_is_the_saved_one(path):
    X, y = rough_table()
    frame = pd.DataFrame(X, columns=AWKWARD_NAMES[-6:-3])
    saved = quick(operators=["sin", "div"], strategy=LIGHT, max_size=np.int64(30)).fit(frame, y)
    saved.save(path)
    loaded = gm.load(str(path))
    assert loaded.get_params() == saved.get_params()
    assert (loaded.front_, loaded.model_) == (saved.front_, saved.model_)
    assert (str(loaded.front_), loaded.history_) == (str(saved.front_), saved.history_)
    assert (loaded.stop_reason_, loaded.model_.to_c()) == ("generations", saved.model_.to_c())
    assert loaded.predict(frame.iloc[:, ::-1]).tolist() == saved.predict(frame).tolist()
    text = path.read_text(encoding="utf-8")
    copy.deepcopy(pickle.loads(pickle.dumps(loaded))).save(path)
    assert path.read_text(encoding="utf-8") == text


def test_a_loaded_search_asks_for_its_rows_and_scores_other_ones_again(path):
    X, y = rough_table()
    quick().fit(X, y).save(path)
    loaded = gm.load(path)
    with pytest.raises(ValueError, match="holds no rows"):
        loaded.fit_partial()
    model = loaded.fit_partial(X, 5 * y, generations=0).model_
    assert model.error == pytest.approx(np.sqrt(np.mean((model.predict(X) - 5 * y) ** 2)))
    assert loaded.score(X, 5 * y) > 0.9


def test_no_row_is_saved(path):
    X, y = rough_table()
    quick(validation=(X[:50] + 0.01, y[:50])).fit(X, y).save(path)
    numbers = set()
    json.loads(path.read_text(), parse_float=lambda text: numbers.add(float(text)))
    ranges = {*X.min(axis=0), *X.max(axis=0)}
    assert numbers & {*X.ravel(), *(X + 0.01).ravel(), *y} == ranges


def test_a_file_cannot_set_a_path_or_workers(document, path):
    hostile = document["arguments"] | {"checkpoint": "victim", "n_jobs": 99, "verbose": True}
    path.write_text(edited(document, ["arguments"], hostile))
    loaded = gm.load(path)
    assert (loaded.checkpoint, loaded.n_jobs, loaded.verbose) == (None, None, False)


MODEL = json.loads((KEPT / "model-1.json").read_text())
STATE = ["standing", "states", 0]


@pytest.mark.parametrize(
    ("keys", "value", "message"),
    [
        (["version"], 99, "version 99, which is newer"),
        (["version"], "1", "no valid version"),
        (["format"], "genomial model", "Read it with Model.from_json"),
        (["format"], None, "no genomial search"),
        (["strategy"], "os.system", "unknown strategy"),
        (["chosen"], 99, "holds the chosen model"),
        (["arguments", "operators"], ["*/ evil();"], "the definition"),
        (["arguments", "islands"], 10**9, "islands must be"),
        (["front", 0, "program"], "__import__('os')", "unknown operator"),
        (["front", 0, "program"], "sin " * 10_000 + "$0", "at most 10,000 nodes"),
        (["front", 0, "error"], float("nan"), r"front\[0\].error should be a finite number"),
        (["front", 0], MODEL | {"shown": [7.0, 1]}, "no rounding"),
        (["standing", "history", 0], [1, 2], "right length"),
        (["standing", "recipe", "strategy", "genes"], 10**12, "genes must be"),
        (["standing", "eras"], [{"generations": 1}], "lacks origins, programs"),
        ([*STATE, "archive"], [], "what no search would"),
        ([*STATE, "anchor"], ["$40000", 50_000], "what no search would"),
        ([*STATE, "archive", 0, 2], 10**15, "what no search would"),
        ([*STATE, "hunt", "recast", 0], "system(y)", "what no search would"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_by_name(keys, value, message, document, path):
    path.write_text(edited(document, keys, value))
    with pytest.raises(ValueError, match=rf"search\.json .*{message}"):
        gm.load(path)


@pytest.mark.parametrize("content", [b"", b'{"format": "genom', b"\x80\x04K", b"[" * 10**5, b"7"])
def test_so_is_one_that_is_cut_short_or_foreign(content, path):
    path.write_bytes(content)
    with pytest.raises(ValueError, match=r"search\.json is (damaged|no genomial)"):
        gm.load(path)


def test_a_failed_save_leaves_the_old_file(path, monkeypatch):
    search = quick(generations=1).fit(*rough_table())
    path.write_text("old")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*search\.json"):
        search.save(path)
    assert [(file, file.read_text()) for file in path.parent.iterdir()] == [(path, "old")]
    with pytest.raises(FileNotFoundError, match="folder is missing"):
        search.save(path.parent / "absent" / "search.json")


def test_a_file_of_each_format_version_opens_and_continues():
    X, y = rough_table()
    paths = sorted(KEPT.glob("search-*.json"))
    assert len(paths) == VERSION
    for path in paths:
        search = gm.load(path)
        model, generations = search.model_, len(search.history_)
        assert np.sqrt(np.mean((model.predict(X) - y) ** 2)) == pytest.approx(model.error)
        assert len(search.fit_partial(X, y, generations=1).history_) == generations + 1
        assert search.front_[-1].error < 1.05 * model.error
