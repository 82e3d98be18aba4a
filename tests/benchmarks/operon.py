"""Operon as a peer: its pooled fronts on a split, cached because they take long."""

import json
from functools import partial
from pathlib import Path

import sympy
from pyoperon import InfixFormatter
from pyoperon.sklearn import SymbolicRegressor

from .tables import Scored

SYMBOLS = "add,sub,mul,div,sin,cos,exp,log,sqrt,tanh,square,constant,variable"
SETTINGS = (
    {"optimizer_iterations": 0, "population_size": 1000},
    {"optimizer_iterations": 2, "population_size": 500},
)


def front(split, seconds, cache):
    """Run each setting for the whole time, and pool the formulas."""
    path = Path(cache) / f"operon-{split.table}-{split.seed}-{seconds}s.json"
    if not path.exists():
        pooled = [formula for setting in SETTINGS for formula in _run(split, seconds, setting)]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(pooled))
    return [Scored(*formula) for formula in json.loads(path.read_text())]


def _run(split, seconds, setting):
    search = SymbolicRegressor(
        allowed_symbols=SYMBOLS,
        objectives=["r2", "length"],
        max_length=36,
        n_threads=1,
        max_time=seconds,
        generations=10**9,
        max_evaluations=10**15,
        random_state=split.seed,
        **setting,
    ).fit(split.X, split.y)
    trees = {formula["model"]: formula["tree"] for formula in search.pareto_front_}
    for tree in trees.values():
        expression = sympy.sympify(InfixFormatter.Format(tree, search.variables_, 20))
        yield split.score(expression, partial(search.evaluate_model, tree))
