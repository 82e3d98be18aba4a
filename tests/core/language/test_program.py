import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genomial import Program
from tests.support import INPUTS, programs


@given(programs())
def test_text_round_trips(program):
    assert Program(str(program), INPUTS) == program
    assert hash(eval(repr(program))) == hash(program)
    assert pickle.loads(pickle.dumps(program)) == program


@given(programs(), programs(), st.data())
def test_grafting_a_subtree_gives_a_valid_program(mother, father, data):
    site = data.draw(st.integers(0, len(mother) - 1))
    graft = father.subtree(data.draw(st.integers(0, len(father) - 1)))
    child = mother.replace(site, graft)
    assert Program(str(child), INPUTS) == child
    assert child.subtree(site) == graft
    assert child.replace(site, mother.subtree(site)) == mother


def test_literals_belong_to_the_shape_and_parameters_do_not():
    assert Program("pow $0 2.0", 1).shape == Program("pow $0 3.5", 1).shape
    assert Program("pow $0 2", 1).shape != Program("pow $0 3", 1).shape
    assert Program("add pi mul 2 1e3", 0).parameters == (1000.0,)


def test_programs_are_immutable():
    with pytest.raises(AttributeError):
        Program("$0", 1).shape = ""


def test_depth_needs_no_recursion():
    assert Program("neg " * 9_999 + "$0", 1).depth == 9_999


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "ends too early"),
        ("add $0", "ends too early"),
        ("$0 $1", "word 1: the program is complete"),
        ("sqr $0", "Did you mean 'sqrt' or"),
        ("neg $2", r"no input \$2"),
        ("1e999", "not finite"),
        ("-nan", "not finite"),
        ("neg " * 10_000 + "$0", "at most 10,000 nodes"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_text_is_explained(text, message):
    with pytest.raises(ValueError, match=message):
        Program(text, 2)
