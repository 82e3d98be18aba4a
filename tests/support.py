"""Random programs and small tables for the tests."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from genomial import Guided, Regressor, testing
from genomial.core.evaluation.losses import LOSSES
from genomial.core.evaluation.objective import Objective
from genomial.core.evaluation.reference import NumpyEvaluator
from genomial.core.language.operators import OPERATORS

ROOT = Path(__file__).parent.parent
INPUTS = 3
slow = pytest.mark.skipif(
    not os.environ.get("GENOMIAL_NO_SKIPS"), reason="slow, so left to .ci/run"
)
LIGHT = Guided(parents=2, genes=16)
AWKWARD_NAMES = ["E", "I", "gamma", "lambda", "y1", "flow (m³/h)", "a */ b", "pi", "sin", "`", "µ"]
MARKUP_NAMES = ["<!--<script>&-", "_$\\no$ {0}", "</script><b>b"]

# 150 rows: more than one of the kernel's tiles, and not a whole number of them.
COLUMNS = np.random.default_rng(0).uniform([[0.1], [-2], [0.5]], [[0.9], [2], [3]], (INPUTS, 150))


def programs(operators=tuple(OPERATORS), max_leaves=12):
    return testing.programs(INPUTS, operators, max_leaves)


def well_conditioned(program, columns=COLUMNS):
    """The rows where every node is modest, no kink is near, and rounding is not amplified."""
    values, adjoints = NumpyEvaluator().trace(program, columns)
    with np.errstate(all="ignore"):
        good = ((abs(values) < 1e4) & (abs(adjoints) < 1e4)).all(axis=0)
        for node, word in enumerate(str(program).split()):
            arguments = values[list(program.children(node))]
            if word in ("sign", "abs", "sqrt", "log", "psqrt", "plog"):
                good &= abs(arguments[0]) > 1e-2
            elif word == "pdiv":
                good &= abs(arguments[1]) > 1e-2
            elif word == "pow":
                good &= arguments[0] > 1e-2
            elif word in ("asin", "acos"):
                good &= abs(arguments[0]) < 0.99
            elif word in ("min", "max", "thresh", "iflte"):
                good &= abs(arguments[0] - arguments[1]) > 1e-2
    return good


def objective_of(columns, target, weights=None, loss="squared"):
    weights = np.ones(len(target)) if weights is None else np.asarray(weights, float)
    return Objective(np.atleast_2d(columns), target, weights / weights.sum(), LOSSES[loss])


def table(rows=120, inputs=2, noise=0.0, seed=0):
    """Rows of the law 2*x0*x1 + 1."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(1, 3, (rows, inputs))
    return X, 2 * X[:, 0] * X[:, 1] + 1 + noise * rng.standard_normal(rows)


def rough_table(rows=200):
    """Rows that no short formula fits, so that a search has work in every generation."""
    rng = np.random.default_rng(1)
    X = rng.uniform(0.5, 3, (rows, 3))
    law = np.abs(X[:, 0] - 1.7) * np.exp(np.sin(2 * X[:, 1])) + np.floor(X[:, 2])
    return X, law + 0.01 * rng.standard_normal(rows)


def awkward_table(rows=200):
    """The rough table, with names that mean something in HTML, JSON, TeX or a legend."""
    X, y = rough_table(rows)
    return dict(zip(MARKUP_NAMES, X.T)), y


def quick(**arguments):
    return Regressor(**{"generations": 8, "random_state": 0, **arguments})


def run(program, *arguments, folder=None):
    """The output of a real tool. The test is skipped where that tool is not installed."""
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    command = [program, *map(str, arguments)]
    finished = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def run_python(*arguments, **environment):
    """Run a fresh interpreter in the project's folder, and return what it finished with."""
    finished = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env={**os.environ, **environment},
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=False,
    )
    assert finished.returncode == 0, finished.stderr
    return finished
