"""Both backends against mathematics, and the C one against the NumPy one."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from genomial import Program
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.losses import LOSSES
from genomial.core.evaluation.reference import NumpyEvaluator
from genomial.core.language.operators import OPERATORS
from genomial.core.language.program import apply, variable
from tests.support import COLUMNS, INPUTS, objective_of, programs, well_conditioned

REFERENCE = NumpyEvaluator()


def close(actual, expected, tolerance=1e-7):
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


def call_of(name):
    return apply(name, *(variable(index % 2, 2) for index in range(OPERATORS[name].arity)))


def slope(program, node, columns):
    """The derivative by one node, from central differences."""
    nudged = [program.replace(node, program.subtree(node) + step) for step in (1e-7, -1e-7)]
    above, below = REFERENCE.values(Batch.of(nudged), columns)
    return (above - below) / 2e-7


@pytest.mark.parametrize("name", OPERATORS)
def test_each_operators_derivatives_agree_with_finite_differences(name, evaluator):
    program, columns = call_of(name), COLUMNS[:2]
    adjoints = evaluator.trace(program, columns)[1]
    for node in program.children(0):
        close(adjoints[node], slope(program, node, columns), 1e-5)


@pytest.mark.parametrize("name", OPERATORS)
def test_each_operator_follows_ieee_in_c(name, tape):
    edges = [-np.inf, -1e300, -800, -2, -1, -0.5, 0, 1e-310, 0.5, 1, 3, 800, 1e9, np.inf, np.nan]
    columns = np.array(np.meshgrid(edges, edges)).reshape(2, -1)
    batch = Batch.of([call_of(name)])
    close(tape.values(batch, columns), REFERENCE.values(batch, columns), 1e-13)


@given(programs(), st.data())
def test_adjoints_agree_with_finite_differences(evaluator, program, data):
    node = data.draw(st.integers(0, len(program) - 1))
    columns = COLUMNS[:, well_conditioned(program)]
    close(evaluator.trace(program, columns)[1][node], slope(program, node, columns), 1e-2)


@given(st.lists(programs(), min_size=1, max_size=3), st.sampled_from(list(LOSSES)))
def test_c_agrees_with_numpy(tape, group, loss):
    rows = np.all([well_conditioned(program) for program in group], axis=0)
    if not rows.any():
        return
    batch, columns = Batch.of(group), COLUMNS[:, rows]
    close(tape.values(batch, columns), REFERENCE.values(batch, columns))
    close(tape.ranges(batch, columns), REFERENCE.ranges(batch, columns))
    close(tape.trace(group[0], columns), REFERENCE.trace(group[0], columns))

    width = batch.parameters.shape[1]
    factors = np.tril(np.random.default_rng(0).normal(size=(len(group), width, width)))
    close(tape.variances(batch, columns, factors), REFERENCE.variances(batch, columns, factors))

    arguments = batch, objective_of(columns, columns[1], columns[2], loss), np.full(len(group), 0.1)
    for ours, theirs in zip(*(each.normal_equations(*arguments) for each in (tape, REFERENCE))):
        close(ours, theirs)


@pytest.mark.parametrize("row", [0, 127, 128, 149])
def test_one_undefined_row_shows(evaluator, row):
    columns = COLUMNS.copy()
    columns[0, row] = -1
    batch = Batch.of([Program("mul 2.0 log $0", INPUTS), Program("$0", INPUTS)])
    losses = evaluator.normal_equations(batch, objective_of(columns, columns[1]), np.ones(2)).losses
    assert np.isinf(losses).tolist() == [True, False]
    assert np.isnan(evaluator.ranges(batch, columns)[0]).tolist() == [1, 0, 1, 0, 0]


def test_an_infinite_slope_counts_as_none(evaluator):
    adjoints = evaluator.trace(Program("sqrt mul 4.0 $0", 1), np.array([[0.0, 1.0]]))[1]
    assert adjoints[2].tolist() == [0, 0.25]


def test_the_largest_program_runs(evaluator):
    program = Program("add 1.0 " * 4_999 + "$0", 1)
    assert evaluator.values(Batch.of([program]), np.ones((1, 3))).tolist() == [[5_000] * 3]


@given(st.lists(programs(), min_size=1, max_size=3), st.sampled_from(list(LOSSES)))
def test_losses_of_programs_that_share_their_parts(evaluator, group, loss):
    group = [*group, *(a * b + a for a in group for b in group), group[0]]
    rows = np.all([well_conditioned(program) for program in group], axis=0)
    assume(rows.any())
    columns, batch = COLUMNS[:, rows], Batch.of(group)
    objective = objective_of(columns, columns[1], columns[0], loss)
    errors = objective.error(objective.target - REFERENCE.values(batch, columns))
    close(evaluator.losses(batch, objective), errors**objective.loss.degree, 1e-6)
