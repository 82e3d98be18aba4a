"""Finding values for the unknown numbers in a formula that the user suggests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.fitting import Pace, fit_parameters
from genomial.core.evaluation.objective import Objective
from genomial.core.evaluation.polishing import fit_precisely
from genomial.core.language.algebra import Algebra
from genomial.core.language.alphabet import SYMBOL, is_whole, literal_value
from genomial.core.language.program import Program, as_program, substitute, variable
from genomial.core.search.guard import is_broken, probe, well_behaved
from genomial.core.search.measuring import error_on
from genomial.core.search.problem import Problem
from genomial.core.search.sampling import MOST_SAMPLED, PROBES_OF_EACH_KIND

if TYPE_CHECKING:
    from numpy.random import Generator

_STARTS, _FINALISTS, _ROWS, _LAST_ROWS = 512, 12, 256, 1024
_PLACES = 0.2
_HEAT = Pace(iterations=12, tolerance=1e-4, damping=1e-3, ease=1 / 4, stiffen=6)
_FINAL = Pace(iterations=100, tolerance=1e-9, damping=1e-4, ease=1 / 3, stiffen=3)


class Guess(NamedTuple):
    """A formula in which the kth unknown name is the input just past the table's, plus k."""

    program: Program
    unknowns: int


def fitted_guesses(guess: Guess, problem: Problem, rng: Generator) -> list[Program]:
    """The guess fitted with its whole numbers fixed, and with them free.

    Nothing comes back if it is undefined on some rows from every start.
    """
    rows, fitted = problem.sample(_ROWS), []
    for program in dict.fromkeys([guess.program, _loosened(guess.program)]):
        starts = list(_starts(guess._replace(program=program), rows, problem, rng))
        heat = fit_parameters(starts, rows, problem.evaluator, _HEAT)
        leaders = heat.batch.take(np.argsort(heat.errors)[:_FINALISTS]).programs(problem.n_inputs)
        final = fit_parameters(leaders, rows, problem.evaluator, _FINAL)
        if final.errors.min() < np.inf:
            best = final.batch.program(int(final.errors.argmin()), problem.n_inputs)
            best = fit_precisely(best, problem.sample(_LAST_ROWS), problem.evaluator)
            fitted.append(Algebra(problem.operators).rewrite(best))
    return fitted


def flaw_in(versions: list[Program], problem: Problem) -> str | None:
    """Why a search can use no version of a guess, if so. A poor scale is for the search to mend."""
    if not versions:
        return "is undefined on some rows, with any values that were tried"
    if _is_safe(versions, problem):
        return None
    if is_broken(*probe(Batch.of(versions), problem.probes, problem)).all():
        return "has a pole among the rows, once fitted. Model.refit fits it all the same"
    if not any(map(problem.keeps_trends, versions)):
        return "cannot be proved to keep to `monotonic`"
    return None


def probed_inside_if_needed(fitted: Sequence[list[Program]], problem: Problem) -> Problem:
    """A guess may tell of a boundary just beyond the data, where nothing should be probed."""
    inside = replace(problem, probes=problem.probes[:, :-PROBES_OF_EACH_KIND])
    is_needed = any(
        not _is_safe(each, problem) and _is_safe(each, inside) for each in fitted if each
    )
    return inside if is_needed else problem


def _is_safe(versions: list[Program], problem: Problem) -> bool:
    errors = [error_on(problem.sample(MOST_SAMPLED), each, problem.evaluator) for each in versions]
    probed = probe(Batch.of(versions), problem.probes, problem)
    return bool(well_behaved(probed, np.array(errors), problem).any())


def _loosened(program: Program) -> Program:
    """Exponents stay whole, or a negative base would make them undefined."""
    shape = program.shape
    exponents = {program.children(n)[1] for n, each in enumerate(shape) if each == SYMBOL["pow"]}
    for node, symbol in enumerate(shape):
        if is_whole(symbol) and node not in exponents:
            program = program.replace(node, float(literal_value(symbol)))
    return program


def _starts(guess: Guess, rows: Objective, problem: Problem, rng: Generator) -> Iterator[Program]:
    """Over the table's columns, and over the shifted ones, where a timestamp's origin drops out."""
    count = len(problem.objective.columns)
    shifted = {column: count + k for k, (column, _) in enumerate(problem.origins)}
    used = [index for index in guess.program.inputs if index < count]
    for inputs in dict.fromkeys([tuple(used), tuple(shifted.get(index, index) for index in used)]):
        columns = {old: variable(new, problem.n_inputs) for old, new in zip(used, inputs)}
        data = np.vstack([rows.columns[list(inputs)], rows.target])
        for values in _draws(data, guess.unknowns, rng).tolist():
            leaves = columns | dict(enumerate(map(as_program, values), count))
            yield substitute(guess.program, leaves.__getitem__)


def _draws(data: Floats, unknowns: int, rng: Generator) -> Floats:
    """An unknown is likely near 1, a scale of the data or its inverse, or a place in the data."""
    scales = np.concatenate([abs(data).mean(axis=1), data.std(axis=1)])
    scales = np.concatenate([scales[scales > 0], 1 / scales[scales > 0], np.ones(len(data))])
    shape = _STARTS if unknowns else 1, unknowns
    draws = rng.choice(scales, shape) * rng.lognormal(0, 1, shape) * rng.choice([1, 1, -1], shape)
    draws = np.where(rng.random(shape) < _PLACES, rng.choice(data.ravel(), shape), draws)
    draws[0] = 1
    return np.asarray(draws)
