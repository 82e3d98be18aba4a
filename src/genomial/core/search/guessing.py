"""Finding values for the unknown numbers in a formula that the user suggests."""

from __future__ import annotations

from math import isnan
from typing import TYPE_CHECKING

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.fitting import Pace, fit_parameters
from genomial.core.evaluation.objective import Objective
from genomial.core.language.algebra import Algebra
from genomial.core.language.alphabet import SYMBOL, is_whole, literal_value
from genomial.core.language.program import Program
from genomial.core.search.problem import Problem

if TYPE_CHECKING:
    from numpy.random import Generator

_STARTS, _FINALISTS, _ROWS = 256, 8, 256
_HEAT = Pace(iterations=12, tolerance=1e-4, damping=1e-3, ease=1 / 4, stiffen=6)
_FINAL = Pace(iterations=200, tolerance=1e-9, damping=1e-4, ease=1 / 3, stiffen=3)


def fitted_guesses(guess: Program, problem: Problem, rng: Generator) -> list[Program]:
    """The guess fitted with its whole numbers fixed, and with them free. NaN marks an unknown.

    Nothing comes back if it is undefined on some rows from every start.
    """
    rows, fitted = problem.sample(_ROWS), []
    for program in dict.fromkeys([guess, _loosened(guess)]):
        heat = fit_parameters(_starts(program, rows, rng), rows, problem.evaluator, _HEAT)
        leaders = heat.batch.take(np.argsort(heat.errors)[:_FINALISTS]).programs(guess.n_inputs)
        final = fit_parameters(leaders, rows, problem.evaluator, _FINAL)
        if final.errors.min() < np.inf:
            best = final.batch.program(int(final.errors.argmin()), guess.n_inputs)
            fitted.append(Algebra(problem.operators).rewrite(best))
    return fitted


def _loosened(program: Program) -> Program:
    """Exponents stay whole, or a negative base would make them undefined."""
    shape = program.shape
    exponents = {program.children(n)[1] for n, each in enumerate(shape) if each == SYMBOL["pow"]}
    for node, symbol in enumerate(shape):
        if is_whole(symbol) and node not in exponents:
            program = program.replace(node, float(literal_value(symbol)))
    return program


def _starts(program: Program, rows: Objective, rng: Generator) -> list[Program]:
    """An unknown is likely near 1, or near the scale of an input or the target, or its inverse."""
    if not any(map(isnan, program.parameters)):
        return [program]
    data: Floats = np.vstack([rows.columns[list(program.inputs)], rows.target])
    scales = np.concatenate([abs(data).mean(axis=1), data.std(axis=1)])
    scales = np.concatenate([scales[scales > 0], 1 / scales[scales > 0], np.ones(len(data))])
    shape = _STARTS, len(program.parameters)
    draws = rng.choice(scales, shape) * rng.lognormal(0, 1, shape)
    draws *= rng.choice([1, 1, -1], shape)
    draws[0] = 1
    starts = np.where(np.isnan(program.parameters), draws, program.parameters)
    return [program.with_parameters(start) for start in starts.tolist()]
