"""Operon as a peer: its pooled fronts on a split, cached because they take long."""

from functools import partial

import sympy
from pyoperon import InfixFormatter
from pyoperon.sklearn import SymbolicRegressor

from .caching import remembered
from .tables import Scored

SYMBOLS = "add,sub,mul,div,sin,cos,exp,log,sqrt,tanh,square,constant,variable"
SETTINGS = (
    {"optimizer_iterations": 0, "population_size": 1000},
    {"optimizer_iterations": 2, "population_size": 500},
)


def front(split, seconds, cache):
    """Run each setting for the whole time, and pool the formulas."""

    def pooled():
        return [formula for setting in SETTINGS for formula in _run(split, seconds, setting)]

    name = f"operon-{split.table}-{split.seed}-{seconds}s"
    return [Scored(*formula) for formula in remembered(cache, name, pooled)]


def fitted(X, y, seconds, seed, setting):
    """A finished search, and the distinct trees of its front."""
    search = SymbolicRegressor(
        allowed_symbols=SYMBOLS,
        objectives=["r2", "length"],
        max_length=36,
        n_threads=1,
        max_time=seconds,
        generations=10**9,
        max_evaluations=10**15,
        random_state=seed,
        **setting,
    ).fit(X, y)
    return search, {formula["model"]: formula["tree"] for formula in search.pareto_front_}.values()


def _run(split, seconds, setting):
    search, trees = fitted(split.X, split.y, seconds, split.seed, setting)
    for tree in trees:
        expression = sympy.sympify(InfixFormatter.Format(tree, search.variables_, 20))
        yield split.score(expression, partial(search.evaluate_model, tree))
