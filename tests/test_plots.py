import numpy as np
import pytest

import genomial as gm
from genomial import plots
from tests.support import MARKUP_NAMES, awkward_table, quick, rough_table, slow

pytestmark = slow
X, Y = awkward_table()


@pytest.fixture
def ax():
    """It is drawn at the end, which fails if a name is taken for mathematics."""
    figure = pytest.importorskip("matplotlib.figure").Figure()
    yield figure.add_subplot()
    figure.draw_without_rendering()


def test_the_front_has_training_and_test_errors(studied, ax):
    assert plots.front(studied, X, Y + 1, ax=ax) is ax
    training, test, chosen = ax.lines
    assert training.get_xydata().tolist() == [[m.size, m.error] for m in studied.front_]
    assert test.get_ydata()[-1] ** 2 == pytest.approx(
        np.mean((studied.front_[-1].predict(X) - Y - 1) ** 2)
    )
    assert chosen.get_xdata() == [studied.model_.size]


def test_a_library_adds_its_other_models(studied, ax):
    (others,) = plots.front(studied.library_, ax=ax).collections
    assert len(others.get_offsets()) == len(studied.library_) - len(studied.front_)


def test_the_history(studied, ax):
    best = plots.history(studied, ax=ax).lines[0]
    assert list(best.get_ydata()) == [record["error"] for record in studied.history_]


def test_predictions_and_residuals(studied, ax):
    predicted = studied.predict(X)
    first, second = plots.residuals(
        studied, X, Y, ax=plots.predictions(studied, X, Y, ax=ax)
    ).collections
    assert np.allclose(first.get_offsets().T, [Y, predicted])
    assert np.allclose(second.get_offsets().T, [predicted, Y - predicted])


def test_a_response_holds_the_other_inputs_at_their_medians(ax):
    model = gm.Model(gm.Program("mul $0 $1", 3), MARKUP_NAMES)
    x, y = plots.response(model, X, input=MARKUP_NAMES[1], ax=ax).lines[0].get_data()
    assert y == pytest.approx(x * np.median(X[MARKUP_NAMES[0]]))
    legend = plots.response(model, X, ax=ax).get_legend()
    assert [text.get_text() for text in legend.get_texts()] == MARKUP_NAMES[:2]
    with pytest.raises(ValueError, match="no ranges"):
        plots.response(model, ax=ax)


def test_an_undefined_row_is_within_no_tolerance(ax):
    model = gm.Model.parse("sqrt(x0)")
    curve = plots.error_characteristic(model, [-1, 1, 4, 9], [0, 2, 4, 6], ax=ax).lines[0]
    assert curve.get_xydata().tolist() == [[0, 0], [1, 0.25], [2, 0.5], [3, 0.75]]


def test_a_tree_keeps_its_nodes_apart_and_in_order(studied, ax):
    texts = plots.tree(studied, ax=ax).texts
    assert len(texts) == studied.model_.size
    edges = {}
    for text in texts:
        (x, depth), reach = text.get_position(), len(text.get_text()) / 2
        assert x - reach > edges.get(depth, -np.inf)
        edges[depth] = x + reach


def test_one_generation_shows_and_two_units_are_both_named():
    rows, target = rough_table(30)
    search = quick(generations=1, strategy=gm.Koza(population=20), loss=lambda y, p: abs(y - p))
    assert gm.plots.history(search.fit(rows, target)).lines[0].get_marker() == "o"
    assert gm.plots.front(search, rows, target).get_ylabel() == "training mean loss, and test RMSE"
