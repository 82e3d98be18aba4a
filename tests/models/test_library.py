"""The models that a search kept, and how they and their tables are shown."""

from html import escape

import numpy as np
import pytest

import genomial as gm
from tests.support import LIGHT, MARKUP_NAMES, awkward_table, quick, rough_table

X, Y = awkward_table()


@pytest.mark.parametrize(
    "settings",
    [
        {"strategy": LIGHT, "islands": 2, "loss": "max"},
        {"strategy": gm.Koza(population=300), "loss": "absolute"},
        {"strategy": gm.Multigene(population=40)},
    ],
)
def test_it_holds_the_front_and_others_measured_on_all_rows_also_after_load(settings, tmp_path):
    search = quick(generations=2, **settings).fit(X, Y)
    library, front = search.library_, search.front_
    assert [library[place] for place in range(len(front))] == front
    assert all(model in library for model in search.hall_of_fame_)
    assert len({*front, *search.hall_of_fame_}) < len(set(library)) == len(library)
    assert len(library) <= len(front) + 110
    for record in library.table(X, Y):
        misses = record["model"].predict(X) - Y
        assert record["r2"] == pytest.approx(1 - np.mean(misses**2) / Y.var(), 1e-9, 1e-9)
        assert record["error"] == pytest.approx(record["test_error"])
    search.save(tmp_path / "search.json")
    assert gm.load(tmp_path / "search.json").library_.table() == library.table()


def test_a_checkpoint_has_the_front_and_says_how_to_get_the_rest(tmp_path):
    search = quick(generations=1, strategy=LIGHT, checkpoint=tmp_path / "run.json").fit(X, Y)
    loaded = gm.load(tmp_path / "run.json")
    assert list(loaded.library_.filter(on_front=True)) == search.front_
    with pytest.raises(ValueError, match="fit_partial"):
        loaded.library_.filter(r2_at_least=0.5)
    assert loaded.fit_partial(X, Y, generations=0).library_.table() == search.library_.table()


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ({"error_at_most": 0.8}, lambda r: r["error"] <= 0.8),
        ({"r2_at_least": 0.5}, lambda r: r["r2"] >= 0.5),
        ({"size_at_most": 7}, lambda r: r["size"] <= 7),
        ({"complexity_at_most": 30}, lambda r: r["complexity"] <= 30),
        ({"using": MARKUP_NAMES[:2]}, lambda r: {0, 1} <= {*r["model"].program.inputs}),
        ({"without": MARKUP_NAMES[0]}, lambda r: 0 not in r["model"].program.inputs),
        ({"on_front": False}, lambda r: not r["on_front"]),
    ],
)
def test_a_filter_keeps_the_ids(studied, condition, holds):
    library = studied.library_
    assert 0 < len(found := library.filter(**condition)) < len(library)
    assert found.table() == [record for record in library.table() if holds(record)]


def test_the_best_depends_on_the_rows(studied):
    library = studied.library_
    assert library.best().error == min(model.error for model in library)
    assert library.best(X, library[2].predict(X)) == library[2]


def test_a_frame_is_indexed_by_id(studied):
    frame = studied.library_.filter(on_front=False).to_frame(X, Y)
    first = len(studied.front_)
    assert frame.loc[first, "model"] == str(studied.library_[first])
    assert np.allclose(frame["test_r2"], frame["r2"])


def test_bad_arguments_are_named(studied):
    with pytest.raises(ValueError, match="unknown input in using 'z'"):
        studied.library_.filter(using="z")
    with pytest.raises(TypeError, match="size_at_most must be a number"):
        studied.library_.filter(size_at_most="9")
    with pytest.raises(KeyError, match="no model with the id 999"):
        studied.library_[999]
    with pytest.raises(ValueError, match="library is empty"):
        studied.library_.filter(size_at_most=0).best()


def test_notebooks_get_mathematics_and_names_stay_text(studied):
    model = gm.Model.parse("a/2.5", names=["a"])
    assert model._repr_latex_() == r"$\displaystyle \frac{a}{2.5}$"
    for shown in (studied.front_, studied.library_, gm.analysis.input_frequencies(studied)):
        markup = shown._repr_html_()
        assert escape(MARKUP_NAMES[2]) in markup
        assert "<script" not in markup


def test_looking_at_the_library_changes_nothing():
    looked, plain = (quick(generations=1, strategy=LIGHT).fit(*rough_table()) for _ in range(2))
    before = looked.library_.table()
    assert looked.fit_partial().library_.table() == plain.fit_partial().library_.table() != before


@pytest.mark.parametrize(("tolerance", "verdict"), [(1e-6, "NOT WITHIN"), (3, "Within")])
def test_a_front_says_whether_it_meets_the_tolerance(tolerance, verdict, recwarn):
    front = quick(generations=1, strategy=LIGHT, max_size=7, tolerance=tolerance).fit(X, Y).front_
    head, first, *_, last = str(front).splitlines()
    assert last.startswith(f"{verdict} the tolerance of {tolerance:g}")
    assert last in front._repr_html_()
    assert head.split() == ["size", "RMSE", "max", "error", "formula"]
    assert float(first[1:].split()[2]) == pytest.approx(abs(front[0].predict(X) - Y).max(), 1e-3)


def test_an_rmse_does_not_pass_for_the_users_own_loss():
    search = quick(generations=1, strategy=gm.Koza(population=20), loss=lambda y, p: (y - p) ** 4)
    record = search.fit(X, Y).library_.table(X, Y)[0]
    assert "test_error" not in record
    assert record["test_rmse"] ** 2 == pytest.approx(np.mean((record["model"].predict(X) - Y) ** 2))


def test_weights_without_rows_are_not_ignored(studied):
    with pytest.raises(TypeError, match="X must be"):
        studied.library_.best(sample_weight=np.ones(len(Y)))


def test_the_head_of_a_table_prints_as_a_table(studied):
    head, *rows = str(studied.library_.table()[:2]).splitlines()
    assert (head.split()[0], len(rows)) == ("id", 2)
