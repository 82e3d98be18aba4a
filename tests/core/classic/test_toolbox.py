"""The pure operators, through `genomial.core`."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genomial import Program, core, evaluate
from genomial.core.evaluation.reference import values_of
from genomial.core.language.operators import OPERATORS
from tests.support import COLUMNS, INPUTS, programs

PRIMITIVES = core.Primitives(["add", "sin", "iflte", "mult3", "pdiv"], INPUTS)
groups = st.lists(programs(), min_size=1, max_size=4)
rngs = st.integers(0, 2**32).map(np.random.default_rng)
points = st.lists(st.tuples(st.sampled_from([0, 1, 2, 3.5, np.inf]), st.integers(1, 5)), min_size=1)


def is_well_formed(forest):
    """Whether its arrays are those that its programs' text would give."""
    again = core.Forest.of([Program(str(each), INPUTS) for each in forest])
    names = "codes", "numbers", "levels", "spans"
    return all(np.array_equal(getattr(forest, name), getattr(again, name)) for name in names)


def subtrees(program):
    return [program.subtree(node) for node in range(len(program))]


@given(groups)
def test_a_forest_is_its_programs(group):
    forest = core.Forest.of(group)
    assert list(forest + forest[::-1]) == group + group[::-1]
    assert forest.sizes.tolist() == list(map(len, group))
    assert forest.depths.tolist() == [each.depth for each in group]
    assert len(set(forest.keys.tolist())) == len(set(map(str, group)))


def test_expressional_complexity():
    assert core.Forest.of([Program("mul add $0 $1 $2", 3)]).expressional_complexities == [11]


@given(rngs, st.integers(0, 4))
def test_random_trees_have_their_depths(rng, depth):
    full, grown = core.full(PRIMITIVES, 4, depth, rng), core.grow(PRIMITIVES, 4, depth, rng)
    assert is_well_formed(full + grown + core.ramped(PRIMITIVES, 4, (0, depth), rng))
    assert (full.levels[full.spans == 1] == depth).all()
    assert min(depth, 1) <= grown.depths.min() <= grown.depths.max() <= depth


@given(rngs)
def test_random_trees_keep_to_their_size_and_constants(rng):
    primitives = core.Primitives(["mul", "add3"], 1, (-1, 1), constant_share=1, max_size=20)
    trees = core.full(primitives, 5, 30, rng)
    assert trees.sizes.max() <= 20
    assert {word for each in trees for word in str(each).split()} <= {"mul", "add3", "-1", "0", "1"}


@given(groups, rngs, st.sampled_from([None, 0.9]))
def test_crossover_puts_a_subtree_of_the_father_in_the_mother(group, rng, bias):
    children = core.crossover(group, group[::-1], rng, bias)
    assert is_well_formed(children)
    for child, mother, father in zip(children, group, group[::-1], strict=True):
        assert child in {mother.replace(k, s) for k in range(len(mother)) for s in subtrees(father)}


@given(groups, rngs)
def test_mutations(group, rng):
    forest = core.Forest.of(group)
    hoisted, new = core.hoist_mutation(forest, rng), core.subtree_mutation(forest, PRIMITIVES, rng)
    in_place = [
        core.point_mutation(forest, PRIMITIVES, rng),
        core.input_mutation(forest, rng),
        core.constant_mutation(forest, rng),
    ]
    assert all(
        is_well_formed(each) and len(each) == len(group) for each in (hoisted, new, *in_place)
    )
    assert (hoisted.sizes <= forest.sizes).all()
    for mutants in in_place:
        for mutant, program in zip(mutants, group):
            pairs = zip(str(mutant).split(), str(program).split(), strict=True)
            assert sum(a != b for a, b in pairs) <= 1
    assert [a != b for a, b in zip(in_place[-1], group)] == [bool(p.parameters) for p in group]
    assert list(forest) == group


@given(groups)
def test_a_child_past_a_limit_gives_way_to_its_parent(group):
    parents = [Program("$0", INPUTS)] * len(group)
    expected = [c if c.depth <= 2 and len(c) <= 6 else p for c, p in zip(group, parents)]
    assert list(core.within_limits(group, parents, max_depth=2, max_size=6)) == expected


@given(rngs)
def test_gene_crossover_takes_from_both_parents(rng):
    (child,) = core.gene_crossover(np.array([[0, 1, -1, -1]]), np.array([[2, 3, -1, -1]]), rng)
    genes = child[: (child >= 0).sum()].tolist()
    assert len(set(genes)) == len(genes)
    assert min(genes) in (0, 1)
    assert max(genes) in (2, 3)


@given(points)
def test_pareto_ranks_peel_off_fronts(group):
    errors, sizes = np.array(group).T
    ranks = core.pareto_ranks(errors, sizes).tolist()
    for point, rank in zip(group, ranks):
        beaten_by = [
            r
            for p, r in zip(group, ranks)
            if p != point and p[0] <= point[0] >= 0 and p[1] <= point[1]
        ]
        assert rank == 1 + max(beaten_by, default=-1)


def test_crowding():
    errors, sizes = [9, 5, 4, 1, 9, np.nan], [1, 2, 3, 9, 9, 1]
    distances = core.crowding_distances(errors[:4], sizes[:4], np.zeros(4, int))
    assert distances.tolist() == [np.inf, 5 / 8 + 2 / 8, 4 / 8 + 7 / 8, np.inf]
    assert core.crowded_order(errors, sizes).tolist() == [0, 3, 2, 1, 4, 5]


def test_tournaments():
    rng, errors, sizes = np.random.default_rng(0), [np.nan, 1, 1, 2, 3], [1, 9, 5, 2, 3]
    assert set(core.tournament(errors, 200, 1, rng)) == {0, 1, 2, 3, 4}
    assert set(core.tournament(errors, 200, 99, rng)) == {1, 2}
    assert set(core.lexicographic_tournament(errors, sizes, 200, 99, rng)) == {2}
    assert set(core.pareto_tournament(errors, sizes, 200, 99, rng)) == {2, 3}
    assert core.elite(errors, sizes, 2).tolist() == [2, 1]


def test_evaluate_gives_each_program_s_values():
    trees = core.ramped(
        core.Primitives(list(OPERATORS), INPUTS), 50, (0, 2), np.random.default_rng(0)
    )
    expected = [values_of(each, COLUMNS) for each in trees]
    np.testing.assert_allclose(evaluate(trees, COLUMNS.T), expected, rtol=1e-9)
    with pytest.raises(ValueError, match="X has 2 column"):
        evaluate(trees, COLUMNS[:2].T)
