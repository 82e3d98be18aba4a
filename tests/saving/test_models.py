"""A model as JSON."""

import json
from pathlib import Path

import pytest
from hypothesis import given

from genomial import Model, testing
from tests.support import AWKWARD_NAMES, quick, rough_table


@given(testing.models(['a "b"\n', AWKWARD_NAMES[5], "\ud800"]))
def test_any_formula_comes_back(model):
    assert Model.from_json(model.to_json()) == model


def test_fitted_and_clamped_models_come_back_whole():
    for fitted in quick().fit(*rough_table()).front_:
        for model in (fitted, fitted.clamped()):
            copy = Model.from_json(model.to_json().encode())
            assert (copy, str(copy), copy.clamped()) == (model, str(model), model.clamped())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"program": "add $0 $5"}, r"no input \$5"),
        ({"names": ["a", "a"]}, "repeats"),
        ({"ranges": [[2, 1], [0, 1]]}, "finite"),
        ({"loss": 3}, "loss should be text"),
        ({"version": 2}, "newer"),
    ],
)
def test_damaged_text_is_refused(change, message):
    document = json.loads(Model.parse("a + b", ["a", "b"]).to_json())
    with pytest.raises(ValueError, match=f"^text .*{message}"):
        Model.from_json(json.dumps(document | change))


def test_the_first_format_version_opens():
    model = Model.from_json((Path(__file__).parent / "kept" / "model-1.json").read_bytes())
    assert str(model) == "2*x0*x1 + 1"
    assert model.predict([2, 3]) == 13
