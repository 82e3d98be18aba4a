"""Which inputs matter: how often models use them, and how hard they move one."""

from __future__ import annotations

from collections import Counter
from operator import itemgetter
from typing import Any

import numpy as np

from genomial.analysis.arguments import Models, OneModel, read_model, read_models
from genomial.analysis.views import read_inputs
from genomial.core.arrays import Floats
from genomial.core.evaluation.reference import NumpyEvaluator, values_of
from genomial.core.language.alphabet import input_index
from genomial.inputs.numbers import refuse
from genomial.models.model import Model
from genomial.models.table import Table

_TRACED_VALUES = 1 << 21  # at a time, which bounds the memory


def input_frequencies(models: Models) -> Table:
    """For each input, the share of these models that use it, and its uses in all. Most first."""
    if not (found := read_models(models)):
        return Table()
    users = Counter(name for model in found for name in model.inputs)
    uses = Counter(input_index(symbol) for model in found for symbol in model.program.shape)
    records = [
        {"input": name, "share": users[name] / len(found), "uses": uses[index]}
        for index, name in enumerate(found[0].names)
    ]
    return Table(sorted(records, key=itemgetter("share", "uses"), reverse=True))


def sensitivities(model: OneModel, X: Any) -> Table:
    """How each input that it uses moves the model on these rows, by exact slopes. Most first.

    `sensitivity` is the mean |slope| times the input's standard deviation, in the target's units.
    `rising` is the share of the rows where the slope is positive.

    >>> sensitivities(Model.parse("x0**2 - 3*x1"), [[-1, 0], [1, 2]])
    input  sensitivity  mean_slope  rising
    x1               3          -3       0
    x0               2           0     0.5
    """
    model = read_model(model)
    return sensitivities_on(model, read_inputs(model, X).columns)


@np.errstate(all="ignore")
def sensitivities_on(model: Model, columns: Floats) -> Table:
    if (flaws := ~np.isfinite(values_of(model.program, columns))).any():
        refuse(flaws[None], "X", None, "a point where the formula is undefined", "Drop those rows.")
    records = [
        {
            "input": model.names[index],
            "sensitivity": float(abs(slopes).mean() * columns[index].std()),
            "mean_slope": float(slopes.mean()),
            "rising": float((slopes > 0).mean()),
        }
        for index, slopes in zip(model.program.inputs, _slopes(model, columns))
    ]
    return Table(sorted(records, key=itemgetter("sensitivity"), reverse=True))


def _slopes(model: Model, columns: Floats) -> Floats:
    """An input's slope is the sum of its nodes' adjoints. (inputs used, rows)"""
    program, rows = model.program, columns.shape[1]
    leaves = np.array([input_index(symbol) for symbol in program.shape])
    slopes, block = np.empty((len(program.inputs), rows)), _TRACED_VALUES // len(program)
    for part in (slice(start, start + block) for start in range(0, rows, block)):
        adjoints = NumpyEvaluator().trace(program, columns[:, part])[1]
        for place, index in enumerate(program.inputs):
            slopes[place, part] = adjoints[leaves == index].sum(axis=0)
    return slopes
