"""A short search over sketches: formulas with a power law for each coefficient.

The ordinary search must find a formula's outline and the inputs in each product together. Here
fitting finds the products, so only the outline is searched for, with like edits.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.fitting import Pace, fit_parameters
from genomial.core.evaluation.objective import Objective
from genomial.core.guided.archive import Archive, Elite, are_sound, entry_bars, select, take_turns
from genomial.core.guided.edits.bend import bend
from genomial.core.guided.edits.grow import grow
from genomial.core.guided.edits.shrink import prune
from genomial.core.guided.edits.swap import swap
from genomial.core.guided.edits.workshop import Workshop
from genomial.core.guided.genes import build_library
from genomial.core.guided.laws.power_laws import PowerLaws
from genomial.core.guided.laws.rounding import rounded
from genomial.core.guided.linear import orthonormalise
from genomial.core.guided.luck import markup
from genomial.core.guided.parent import Parent, linearise
from genomial.core.guided.settings import Settings
from genomial.core.language.alphabet import input_index
from genomial.core.language.complexity import complexity
from genomial.core.language.program import Program, variable
from genomial.core.products import matmul
from genomial.core.search.problem import Problem

if TYPE_CHECKING:
    from numpy.random import Generator

_SETTINGS = Settings(parents=3, genes=240, sites=8, growths=4, swaps=2, bends=2, sprint=1)
_FRESH_LAWS = 40  # random power laws that the edits may bring in
_MOST_LAWS, _MAX_SIZE = 6, 40  # in a sketch, where a power law counts as one node
_LENIENCE = 1.5  # of the bars, since edits are scored before their exponents are fitted
_HEAT, _FINAL = Pace(6, 1e-3, damping=1e-4), Pace(25, 1e-3, damping=1e-6, ease=1 / 5, stiffen=5)
_FINALISTS = 6
_HANDICAP = 0.5  # in the heat, what each power law adds to the logarithm of the error
_LUCK_PER_PARAMETER = 3.0
_LEADERS, _GAIN = 2, 0.9  # so many are rounded, of those below this share of their rivals' error


def advance(
    archive: Archive, rows: Objective, problem: Problem, dice: Random, rng: Generator
) -> tuple[Archive, list[Program]]:
    """One round, which may be the first; and ordinary formulas from the sketches that gained."""
    laws = PowerLaws.over(rows.columns)
    if not laws.bases or not are_sound(archive, laws.n_inputs + len(laws.bases)):
        return (), []
    expanded = replace(rows, columns=np.vstack([rows.columns, laws.logarithms(rows.columns)]))
    if archive:
        parents, archive = take_turns(rng, archive, _SETTINGS.parents)
        children = _children(parents, archive, laws, rows, problem, dice)
    else:
        children = _first_sketches(laws, rows, problem)

    def is_a_gain(newcomer: Elite) -> bool:
        rivals = [elite.error for elite in archive if elite.complexity <= newcomer.complexity]
        return newcomer.error < _GAIN * min(rivals, default=np.inf)

    newcomers = _race(children, laws, expanded, problem) if children else []
    kept = select([*archive, *newcomers], _SETTINGS.per_complexity)
    leaders = sorted((e for e in newcomers if e in kept and is_a_gain(e)), key=attrgetter("error"))
    return kept, [
        formula
        for leader in leaders[: _LEADERS if archive else 1]
        for formula in rounded(leader.program, leader.fitted_error, laws, expanded, problem)
    ]


def _first_sketches(laws: PowerLaws, rows: Objective, problem: Problem) -> list[Program]:
    """One power law: from a regression on logarithms, with equal weights and with the rows' own."""
    sizes, sign = abs(rows.target) + 1e-300, 1 if rows.mean > 0 else -1
    design = np.vstack([np.ones(len(rows)), laws.logarithms(rows.columns)]).T
    sketches = []
    for scale in (np.sign(abs(rows.target)), np.sqrt(rows.weights) * sizes):
        level, *exponents = np.linalg.lstsq(design * scale[:, None], np.log(sizes) * scale)[0]
        law = sign * float(np.exp(level)) * variable(laws.n_inputs, 0)
        sketches.append(laws.relax(law, [exponents], problem.operators))
    return sketches


def _children(
    elites: Sequence[Elite],
    archive: Archive,
    laws: PowerLaws,
    rows: Objective,
    problem: Problem,
    dice: Random,
) -> list[Program]:
    """The edits see each power law, and some fresh ones, as an input."""
    exponents: list[Sequence[float]] = []
    outlines = [e._replace(program=laws.collapse(e.program, exponents)) for e in elites]
    exponents += [_fresh_exponents(exponents, len(laws.bases), dice) for _ in range(_FRESH_LAWS)]
    logarithms = laws.logarithms(rows.columns)
    powers = np.exp(matmul(np.array(exponents), logarithms))
    rows = replace(rows, columns=np.vstack([rows.columns, powers]))
    parents = [
        _with_free_exponents(parent, logarithms, laws)
        for parent in linearise(outlines, rows, problem.evaluator)
    ]
    donors = [outline.program for outline in outlines]
    inputs = [variable(index, len(rows.columns)) for index in range(len(rows.columns))]
    library = build_library(dice, inputs, donors, rows.columns, problem, _SETTINGS)
    bars, records = entry_bars(archive, _SETTINGS.per_complexity)
    shop = Workshop(dice, problem, rows, _SETTINGS, library, _MAX_SIZE, _LENIENCE * bars, records)
    children = [child for edit in (grow, swap, bend, prune) for child in edit(parents, shop)]
    sketches = [laws.relax(child.program, exponents, problem.operators) for child in children]
    return [each for each in sketches if 0 < each.shape.count(laws.shape) <= _MOST_LAWS]


def _fresh_exponents(known: Sequence[Sequence[float]], count: int, dice: Random) -> list[float]:
    """A few small whole numbers, at times on top of a multiple of known exponents."""
    multiple = dice.choice((0, 0, 0, 0, 1, 1, -1, 0.5, 2)) if known else 0
    exponents = [multiple * each for each in dice.choice(known)] if multiple else [0.0] * count
    for place in dice.sample(range(count), dice.randint(0 if multiple else 1, count)):
        exponents[place] += dice.choice((1, 1, -1, -1, 2, -2))
    return exponents


def _with_free_exponents(parent: Parent, logarithms: Floats, laws: PowerLaws) -> Parent:
    """Its edits are then scored as if the exponents were refitted too."""
    nodes = [
        n for n, s in enumerate(parent.program.shape) if (input_index(s) or 0) >= laws.n_inputs
    ]
    effects = (parent.adjoints[nodes] * parent.values[nodes])[:, None] * logarithms
    basis, _ = orthonormalise(np.vstack([parent.adjoints[parent.slots], *effects]))
    unexplained = parent.residuals - (basis @ parent.residuals) @ basis
    # A child starts from the old parameters, which could not make way without the exponents.
    unmix = np.zeros((len(basis), len(parent.slots)))
    return replace(parent, basis=basis, unmix=unmix, unexplained=unexplained)


def _race(
    sketches: Sequence[Program], laws: PowerLaws, rows: Objective, problem: Problem
) -> list[Elite]:
    """A few steps for all, and many for the best: exponents settle slowly."""
    heat = fit_parameters(sketches, rows, problem.evaluator, _HEAT)
    counts = np.array([sketch.shape.count(laws.shape) for sketch in sketches])
    best = np.argsort(np.log(heat.errors) + _HANDICAP * counts)[:_FINALISTS]
    finalists = heat.batch.take(best).programs(len(rows.columns))
    fit = fit_parameters(finalists, rows, problem.evaluator, _FINAL)
    elites = []
    for sketch, error in zip(fit.batch.programs(len(rows.columns)), fit.errors.tolist()):
        if error < np.inf:
            outline, error = laws.collapse(sketch, []).shape, max(error, rows.exact_error)
            luck = _LUCK_PER_PARAMETER * len(sketch.parameters)
            expected = error * float(markup(luck, rows))
            elites.append(Elite(sketch, len(outline), complexity(outline), expected, error, luck))
    return elites
