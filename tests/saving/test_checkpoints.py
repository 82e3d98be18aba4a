"""A run that saves itself as it goes."""

import pytest

import genomial as gm
from genomial.saving import checkpoint
from tests.support import LIGHT, quick, rough_table

X, Y = rough_table()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.json"


def light(**settings):
    return quick(**{"strategy": LIGHT, **settings})


def interrupt_at(generation):
    def callback(snapshot):
        if snapshot.generation == generation:
            raise KeyboardInterrupt

    return callback


@pytest.mark.parametrize("limits", [{}, {"generations": 99, "stagnation_limit": 2}])
def test_a_resumed_run_ends_as_an_unbroken_one(limits, path):
    with pytest.raises(KeyboardInterrupt):
        light(checkpoint=path, callback=interrupt_at(3), **limits).fit(X, Y)
    assert (gm.load(path).stop_reason_, len(gm.load(path).history_)) == ("interrupted", 3)
    whole, seen = light(**limits).fit(X, Y), []
    for _ in range(2):  # the second time there is nothing left to do
        resumed = light(checkpoint=path, callback=seen.append, **limits).fit(X, Y)
        assert resumed.front_ == gm.load(path).front_ == whole.front_
        assert resumed.stop_reason_ == whole.stop_reason_
    assert [each.generation for each in seen] == [*range(4, len(whole.history_) + 1)]


def test_it_saves_while_it_runs(path, monkeypatch):
    monkeypatch.setattr(checkpoint, "perf_counter", iter(range(10**9)).__next__)
    monkeypatch.setattr(checkpoint, "_PATIENCE", 0)
    saved = []
    search = light(checkpoint=path, callback=lambda _: saved.append(len(gm.load(path).history_)))
    search.fit(X, Y)
    assert saved == [*range(1, 9)]


def test_a_run_without_a_seed_takes_the_checkpoint_s(path):
    first = light(checkpoint=path, random_state=None, generations=2).fit(X, Y)
    second = light(checkpoint=path, random_state=None, generations=3).fit(X, Y)
    assert second.history_[:2] == first.history_


@pytest.mark.parametrize(
    ("settings", "y", "what"),
    [
        ({}, Y + 1, "data"),
        ({"random_state": 1}, Y, "random_state"),
        ({"operators": ["sin"], "max_size": 9}, Y, "operators, max_size"),
        ({"validation": 0.2}, Y, "validation"),
        ({"validation": (X, Y)}, Y, "validation"),
        ({"islands": 2}, Y, "islands"),
    ],
)
def test_another_run_s_checkpoint_is_refused_and_kept(settings, y, what, path):
    light(checkpoint=path, generations=1).fit(X, Y)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=rf"run\.json was made with other {what},"):
        light(checkpoint=path, **settings).fit(X, y)
    stranger = light(generations=1, **settings).fit(X, 2 * y).set_params(checkpoint=path)
    with pytest.raises(ValueError, match="holds another search"):
        stranger.fit_partial()
    assert path.read_bytes() == before


def test_another_file_is_not_overwritten(path):
    path.write_text("my notes")
    with pytest.raises(ValueError, match=r"run\.json is damaged"):
        light(checkpoint=path).fit(X, Y)
    assert path.read_text() == "my notes"


def test_a_search_keeps_its_checkpoint_through_new_data(path):
    search = light(checkpoint=path, generations=2).fit(X, Y).fit_partial(X, 2 * Y).fit_partial()
    assert gm.load(path).history_ == search.history_
    assert len(search.history_) == 6


def test_an_older_copy_never_overwrites_later_work(path, tmp_path):
    search = light(checkpoint=path, generations=2).fit(X, Y)
    search.save(tmp_path / "old.json")
    search.fit_partial(generations=4)
    old = gm.load(tmp_path / "old.json").set_params(checkpoint=path)
    assert len(old.fit_partial(X, Y).history_) == 8


def test_an_update_that_is_run_again_goes_on_from_its_own_checkpoint(path, tmp_path):
    light(generations=2).fit(X, Y).save(tmp_path / "base.json")
    for generations in (4, 6):
        search = gm.load(tmp_path / "base.json").set_params(checkpoint=path)
        assert len(search.fit_partial(X[:50], Y[:50]).history_) == generations


def test_a_merged_search_is_not_taken_for_one_of_its_parts(path):
    part = light(checkpoint=path, generations=1).fit(X, Y)
    with pytest.raises(ValueError, match="holds another search"):
        gm.merge([part, part]).set_params(checkpoint=path).fit_partial()


def test_a_run_that_has_been_overtaken_does_not_overwrite(path):
    def overtake(_):
        light(checkpoint=path, generations=5).fit(X, Y)

    with pytest.raises(ValueError, match="changed by something else"):
        light(checkpoint=path, generations=1, callback=overtake).fit(X, Y)
    assert len(gm.load(path).history_) == 5


def test_a_relative_path_stays_where_it_was(path, monkeypatch):
    (elsewhere := path.parent / "elsewhere").mkdir()
    monkeypatch.chdir(path.parent)
    light(checkpoint=path.name, callback=lambda _: monkeypatch.chdir(elsewhere)).fit(X, Y)
    assert (len(gm.load(path).history_), list(elsewhere.iterdir())) == (8, [])
