"""The gene library: small expressions that edits graft onto a parent."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import inf
from random import Random

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.evaluation.evaluator import Batch
from genomial.core.guided.curves import Part, curves_among, describe, random_curve
from genomial.core.guided.linear import unit_rows
from genomial.core.guided.luck import shape_luck
from genomial.core.guided.settings import Settings
from genomial.core.language.operators import Vocabulary
from genomial.core.language.program import Program, apply, as_program
from genomial.core.search.problem import Problem

_MOST_RECIPROCALS = 12
_ARITHMETIC = ("add", "sub", "mul", "div", "pow", "add3", "mult3")
_FAR_FROM_ZERO = 100  # in widths of its range; functions of such a part need constants that cancel


@dataclass(frozen=True, eq=False)
class Library:
    """Genes, with their values on the screening rows.

    Attributes:
        genes: The expressions.
        sizes: Their nodes. (genes,)
        complexities: Theirs. (genes,)
        luck: The charge for each one's shape. (genes,)
        norms: The length of each one's values. (genes,)
        values: Their values over `norms`, which float32 can hold in any units. (genes, rows)
        squares: The squares of `values`.
    """

    genes: Sequence[Program]
    sizes: Indices
    complexities: Indices
    luck: Floats
    norms: Floats
    values: Floats
    squares: Floats


def build_library(
    dice: Random,
    inputs: Sequence[Program],
    donors: Sequence[Program],
    columns: Floats,
    problem: Problem,
    settings: Settings,
) -> Library:
    """A constant, inputs, subtrees of the donors, and random functions and combinations."""

    def distinct(programs: list[Program]) -> list[Program]:
        small = (each for each in programs if len(each.shape) <= settings.gene_size)
        return list({(each.shape, each.parameters): each for each in small}.values())

    seeds = list(inputs)
    seeds += [_random_subtree(dice, dice.choice(donors)) for _ in range(settings.genes // 4)]
    seeds = distinct(seeds)
    parts = describe(seeds, problem.evaluator.values(Batch.of(seeds), columns))
    grown = islice(new_genes(dice, parts, problem.operators), settings.genes * 3 // 4)
    genes = distinct([as_program(1.0), *(part.program for part in parts), *grown])

    values = problem.evaluator.values(Batch.of(genes), columns)
    unit, norms = unit_rows(values)
    usable = np.flatnonzero((norms > 1e-150) & (norms < inf))
    genes, unit = [genes[index] for index in usable.tolist()], unit[usable]
    complexities = np.array(list(map(problem.complexity, genes)), int)
    return Library(
        genes,
        np.array([len(gene.shape) for gene in genes]),
        complexities,
        shape_luck(Batch.of(genes), problem.n_inputs),
        norms[usable],
        unit,
        unit * unit,
    )


def _random_subtree(dice: Random, program: Program) -> Program:
    """Any subtree, less its own coefficient, since an edit brings a new one."""
    return program.without_coefficient(dice.randrange(len(program.shape)))


def new_genes(dice: Random, parts: list[Part], operators: Vocabulary) -> Iterator[Program]:
    parts = [part for part in parts if abs(part.low) < _FAR_FROM_ZERO * (part.high - part.low)]
    leaves = [part for part in parts if len(part.program) == 1] or parts
    if "div" in operators:
        for leaf in dice.sample(leaves, min(len(leaves), _MOST_RECIPROCALS)):
            yield 1 / leaf.program
    curves = curves_among(operators)
    joins = [each for each in operators.values() if each.arity > 1 and each.name not in _ARITHMETIC]
    while parts:
        part = dice.choice(leaves if dice.random() < 0.55 else parts)
        if curves and dice.random() < 0.6:
            gene = random_curve(dice, dice.choice(curves), part)
        elif joins and dice.random() < 0.25:
            join = dice.choice(joins)
            others = dice.choices(leaves if dice.random() < 0.7 else parts, k=join.arity - 1)
            gene = apply(join, part.program, *(other.program for other in others))
        else:
            other = dice.choice(leaves if dice.random() < 0.7 else parts)
            gene = _combine(dice, part, other, operators)
        yield gene * dice.choice(leaves).program if dice.random() < 0.15 else gene


def _combine(dice: Random, first: Part, second: Part, operators: Vocabulary) -> Program:
    a, b = first.program, second.program
    draw = dice.random()
    if draw < 0.35 and "div" in operators and not second.low <= 0 <= second.high:
        return a / b
    if draw > 0.95 and "sqrt" in operators and "square" in operators:
        return apply("sqrt", apply("square", a) + apply("square", b))
    if draw < 0.8:
        return a * b
    if draw < 0.88:
        return a + b
    return a - b if "sub" in operators else a + -1 * b
