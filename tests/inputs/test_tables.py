"""Data as people really pass it, and mistakes as they really make them."""

import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from genomial import Model
from tests.support import quick, table

X, y = table(rows=40)
FRAME = pd.DataFrame(X, columns=["flow", "pressure"])
MODEL = Model.parse("flow - pressure", ["flow", "pressure"])


def spoilt(value, dtype=object):
    frame = FRAME.astype({"pressure": dtype})
    frame.loc[[7, 9], "pressure"] = value
    return frame


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "form",
    [
        lambda a: a.astype(np.int8),
        lambda a: a > 20,
        lambda a: a.astype(np.float32),
        lambda a: a.astype(">f8"),
        lambda a: np.repeat(a, 2, axis=0)[::2],
        np.asfortranarray,
        read_only,
        np.ndarray.tolist,
        lambda a: [[Decimal(cell) for cell in row] for row in a],
        lambda a: pd.DataFrame(a).convert_dtypes(),
    ],
)
def test_any_numeric_form_is_read_as_float64_and_left_unchanged(form):
    given = form(np.rint(10 * X))
    plain = np.array(given, dtype=float)
    ours = quick(generations=2).fit(given, y[:, None])
    assert ours.results() == quick(generations=2).fit(plain, y).results()
    np.testing.assert_array_equal(np.array(given, dtype=float), plain)


def test_later_changes_to_the_callers_data_do_not_reach_the_search():
    column, target = X[:, 0].copy(), y.copy()
    search = quick(generations=1).fit(column, target)
    column[:] = target[:] = 0
    assert search.fit_partial().results() == quick(generations=2).fit(X[:, 0], y).results()


@pytest.mark.parametrize(
    ("inputs", "target", "message"),
    [
        (spoilt(np.nan, float), y, r"X has NaN in row 7, column 'pressure' \(2 rows in all\)"),
        (spoilt(np.inf, float).to_numpy(), y, "infinity in row 7, column 'x1'"),
        (spoilt("n/a"), y, "the text 'n/a' in row 7, column 'pressure'"),
        (spoilt("1.5").to_numpy().tolist(), y, "the text '1.5' in row 7, column 'x1'"),
        (spoilt(None), y, "a missing value in row 7, column 'pressure'"),
        (spoilt(pd.NA, "Float64"), y, "row 7, column 'pressure'"),
        (spoilt(1j), y, "1j in row 7, column 'pressure'"),
        (np.ma.masked_greater(X, 0), y, "a missing value in row 0"),
        (FRAME.assign(day=pd.Timestamp("2020-01-01")), y, "a date .* column 'day'"),
        (X, np.where(np.arange(40) == 3, np.nan, y), "y has NaN in row 3"),
        (X, X, "y has 2 columns"),
        (X, y[1:], "X has 40 row.* but y has 39"),
        ([], [], "X has no rows"),
        (FRAME[[]], y, "X has no columns"),
        ([[1, 2], [3]], [1, 2], "1 value.* in row 1 but 2 in row 0"),
        (X[None], y, "3 dimensions"),
        (FRAME[["flow", "flow"]], y, "repeats the name.* 'flow'"),
        (FRAME, pd.Series(y)[::-1], "index of y differs"),
        (X * 1e200, y, "beyond .* in row 0, column 'x0'"),
        (X, y * 1e-200, "y has no value beyond"),
        (np.zeros((2, 25_001)), [1, 2], "the limit is 25,000"),
    ],
)
def test_bad_data_is_refused_with_its_place(inputs, target, message):
    with pytest.raises(ValueError, match=message):
        quick().fit(inputs, target)


@pytest.mark.parametrize(("inputs", "target"), [("data.csv", y), (X, 5), (iter(X), y)])
def test_other_types_are_refused(inputs, target):
    with pytest.raises(TypeError, match="must be a list, an array or a data frame"):
        quick().fit(inputs, target)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        (-np.arange(40), "sample_weight has a negative value in row 1"),
        (np.zeros(40), "zero in every row"),
        (np.ones(3), "sample_weight has 3"),
        (pd.Series(y)[::-1], "index of sample_weight differs"),
    ],
)
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(ValueError, match=message):
        quick().fit(FRAME, y, weights)


def test_named_columns_are_matched_by_name():
    shuffled = FRAME.assign(note="text")[["note", "pressure", "flow"]]
    expected = X[:, 0] - X[:, 1]
    np.testing.assert_array_equal(MODEL.predict(shuffled), expected)
    assert MODEL.predict(shuffled.iloc[5]) == expected[5]
    assert MODEL.predict({"pressure": 1, "flow": 3}) == [2]
    with pytest.raises(ValueError, match=r"lacks the column\(s\) 'flow'"):
        MODEL.predict(FRAME[["pressure"]])


def test_a_model_without_names_takes_a_frame_by_position():
    np.testing.assert_array_equal(Model.parse("x0 - x1").predict(FRAME), X[:, 0] - X[:, 1])


def test_a_flat_list_is_one_row_or_the_only_column():
    assert MODEL.predict([5, 3]).tolist() == [2]
    assert Model.parse("2*x0").predict([5, 3]).tolist() == [10, 6]
    with pytest.raises(ValueError, match=r"X has 3 features, but .* expecting 2"):
        MODEL.predict([1, 2, 3])


def test_a_series_is_matched_by_name_too():
    model = Model.parse("2*flow", ["flow"])
    np.testing.assert_array_equal(model.predict(FRAME["flow"]), 2 * X[:, 0])
    assert model.predict(FRAME.iloc[3]).tolist() == [2 * X[3, 0]]
    with pytest.raises(ValueError, match="lacks the column"):
        model.predict(FRAME["pressure"])


def test_a_huge_table_is_not_copied_and_a_change_to_it_is_noticed(monkeypatch):
    monkeypatch.setattr("genomial.inputs.training._MOST_COPIED_CELLS", 10)
    whole = np.random.default_rng(0).uniform(1, 2, (64, 3))
    X, y = whole[:, :2], 3 * whole[:, 0]
    search = quick(generations=1).fit(X, y)
    assert pickle.loads(pickle.dumps(search)).fit_partial().model_.error < 1e-12
    X *= 2
    with pytest.raises(ValueError, match="X has been changed"):
        search.fit_partial()
    assert search.fit_partial(X, y).predict(X) == pytest.approx(y)
