import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genomial import Guided, Program
from genomial.core.language.operators import OPERATORS
from genomial.core.search.problem import Problem
from tests.support import COLUMNS, INPUTS, objective_of, programs

SMALL = Guided(parents=3, genes=24)
OBJECTIVE = objective_of(COLUMNS, np.sin(COLUMNS[1]) / COLUMNS[2] + np.floor(3 * COLUMNS[0]))


@settings(max_examples=settings().max_examples // 2)
@given(
    operators=st.lists(st.sampled_from(list(OPERATORS)), max_size=6).map(tuple),
    max_size=st.integers(1, 24),
    guesses=st.lists(programs(), max_size=3),
    seed=st.integers(0, 1000),
)
def test_variation_keeps_programs_valid_and_in_bounds(tape, operators, max_size, guesses, seed):
    rng = np.random.default_rng(seed)
    problem = Problem.of(OBJECTIVE, operators, max_size, tape, rng)
    state = SMALL.start(problem, rng, guesses)
    for _ in range(4):
        state = SMALL.step(state, problem, rng)
    assert state.front
    for elite in (*state.archive, *state.front):
        words = str(elite.program).split()
        assert Program(" ".join(words), INPUTS).shape == elite.program.shape
        assert (
            elite.size == len(words) <= (max_size if elite in state.front else max(max_size + 2, 9))
        )
        assert set(words) & set(OPERATORS) <= {"add", "mul", *operators}


def test_a_step_is_pure(evaluator):
    rng = np.random.default_rng(0)
    problem = Problem.of(OBJECTIVE, ("div", "sin"), 30, evaluator, rng)
    state = SMALL.step(SMALL.start(problem, rng), problem, rng)
    before = pickle.dumps(state)
    first, second = (SMALL.step(state, problem, np.random.default_rng(1)) for _ in range(2))
    assert first.archive == second.archive != state.archive
    assert pickle.dumps(state) == before


def test_bad_settings_are_refused_by_name():
    with pytest.raises(ValueError, match="parents must be from 1 to 1,000,000, not 0"):
        Guided(parents=0)
    with pytest.raises(TypeError, match="genes must be a whole number"):
        Guided(genes=2.5)
