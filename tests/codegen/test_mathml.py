import re
from html import unescape
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings

from genomial import Model
from tests.support import MARKUP_NAMES, programs


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("x0 + -2.5*x1 - (x0 - 1)", ["x0", "-2.5*x1", "-(x0-1)"]),
        ("-x0*-3 + (-2)**x1", ["-x0*(-3)", "+(-2)x1"]),
        ("log(x0 + 1)/(x1 - 2) - 1e-9", ["ln(x0+1)x1-2", "-1 *10-9"]),
    ],
)
def test_signs_and_brackets_with_a_break_before_each_outer_term(text, terms):
    plain = str.maketrans("\N{MINUS SIGN}\N{DOT OPERATOR}\N{MULTIPLICATION SIGN}", "-**")
    pieces = Model.parse(text).to_mathml().split("<wbr>")
    assert [unescape(re.sub("<.*?>", "", each)).translate(plain) for each in pieces] == terms


@settings(max_examples=30)
@given(programs())
def test_it_is_well_formed_and_names_stay_text(program):
    model = Model(program, MARKUP_NAMES)
    markup = re.sub("&(minus|sdot|times|pi);|<wbr>", "", model.to_mathml())
    root = ElementTree.fromstring(f"<p>{markup}</p>")
    assert {each.text for each in root.iter("mtext")} == set(model.inputs)
    assert all(len(each) == 2 for tag in ("mfrac", "msup") for each in root.iter(tag))
