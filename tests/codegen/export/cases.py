"""The models that every export is run on, with their rows and what `predict` says there.

Starting a real target is slow, so hypothesis makes its programs once and each target runs them all.
"""

import warnings
from functools import cache
from typing import NamedTuple

import numpy as np
from hypothesis import given, settings

from genomial import Model
from genomial.core.evaluation.reference import NumpyEvaluator
from genomial.core.language.operators import OPERATORS
from tests.support import AWKWARD_NAMES, COLUMNS, programs, well_conditioned

NAMES = ["a", "b", "c"]
HOSTILE_NAMES = [
    *AWKWARD_NAMES,
    *("y0", "j0", "x", "t0", "row", "/* a", "a\nb", "back\\", "why??/", 'say "a"', "it's"),
    *("=1+1", "%{", "coding: hex", "a&amp;b", "<b>", "{0}", "[a]#1", "\u202e"),
]

_EACH_OPERATOR = [
    f"{name}({', '.join(['0.7*a', 'b', 'c', '2.5'][: operator.arity])})"
    for name, operator in OPERATORS.items()
]
_PITFALLS = {
    "-2**2 - a**2 + (-b)**2 + -a**3": [[1.5, 2, 0]],
    "a**b**c + (a**b)**c + a**-c": [[1.5, 2, 3]],
    "a - (b - c) - a/(b/c) - -c": [[1.5, 2, 3]],
    "1/3*a + 2/4 + pi": [[1, 0, 0]],
    "log(a)": [[10, 0, 0], [0, 0, 0], [-1, 0, 0]],
    "a**b": [[0, 0, 0], [0, 2, 0], [-2, 3, 0], [-2, 0.5, 0], [0, -1, 0]],
    "a**0 + a**5 + a**-2 + a**4.0 + a**12": [[-1.5, 0, 0]],
    "1/(1 + exp(a)) + tanh(exp(b)) + exp(c)": [[1000, 1000, -1000], [1, 2, 3]],
    "1/(1 + 2.0*exp(a))**2": [[400, 0, 0], [800, 0, 0], [1, 0, 0]],
    "exp(a)": [[1000, 0, 0]],
    "a/b": [[1, 0, 0], [0, 0, 0]],
    "sqrt(a)**2 + 0*asin(b)": [[-1, 0, 0], [1, 2, 0], [0, 1, 0]],
    "min(sqrt(a), 1) + max(1, log(b))": [[-1, 1, 0], [1, -1, 0], [4, 9, 0]],
    "pdiv(a, b) + 10*plog(c) + 100*psqrt(c)": [[3, 0, 0], [0, 0, -4], [1, 1e-9, 1e-9]],
    "thresh(a, b) + iflte(a, b, c, 7)": [[1, 1, 3], [1, 2, 3], [2, 1, 3]],
    "sign(a) + abs(a)": [[0, 0, 0], [-2, 0, 0]],
    "0.12345678901234568*a + 1.2345678901234567e-7*b + 1e22*c": [[1, 1e7, 1e-22]],
    "2.5": [[0, 0, 0], [1, 1, 1]],
    "b": [[1, 2, 3]],
}


class Case(NamedTuple):
    model: Model
    rows: np.ndarray

    @property
    def expected(self):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            return self.model.predict(self.rows)

    def check(self, values, tolerance=1e-12):
        """To the tolerance, relative to the terms that make up the result. NaN for undefined."""
        values, expected = np.asarray(values, float), self.expected
        nodes, adjoints = NumpyEvaluator().trace(self.model.program, self.rows.T)
        with np.errstate(all="ignore"):
            scale = np.nan_to_num(abs(nodes * adjoints), posinf=0).max(axis=0)
            is_close = abs(values - expected) <= tolerance * scale + 1e-250
        agrees = np.where(np.isnan(expected), ~np.isfinite(values), is_close)
        assert agrees.all(), f"{self.model.program!r} gave {values}, not {expected}"


@cache
def cases():
    made = [Model.parse(text, NAMES) for text in _EACH_OPERATOR]

    @settings(max_examples=settings().max_examples * 4 // 5)
    @given(programs(max_leaves=20))
    def collect(program):
        made.append(Model(program, NAMES))

    collect()
    found = [Case(model, COLUMNS.T[well_conditioned(model.program)][:4]) for model in made]
    found += [Case(Model.parse(t, NAMES), np.array(rows, float)) for t, rows in _PITFALLS.items()]

    total = " + ".join(f"{k + 1}*x{k}" for k in range(len(HOSTILE_NAMES)))
    hostile = Model(Model.parse(total).program, HOSTILE_NAMES)
    found.append(Case(hostile, np.random.default_rng(0).random((2, len(HOSTILE_NAMES)))))
    ranged = Model.parse("log(a)/b", NAMES).with_ranges(dict.fromkeys(NAMES, (1, 5)))
    found.append(Case(ranged.clamped(), np.array([[0.0, 0, 0], [2, 3, 4], [9, 9, 9]])))
    return [case for case in found if len(case.rows)]


def check_all(values, tolerance=1e-12):
    """`values` holds every case's results, one case after another."""
    assert len(values) == sum(len(case.rows) for case in cases())
    ends = np.cumsum([len(case.rows) for case in cases()])
    for case, own in zip(cases(), np.split(np.array(values, float), ends)):
        case.check(own, tolerance)
