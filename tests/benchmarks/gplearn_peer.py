"""gplearn as a peer: the formulas that it has held by each time, cached because they take long."""

from time import perf_counter

import numpy as np
import sympy

from .caching import remembered
from .tables import SIZE_LIMITS, Scored, relative_error

_FUNCTIONS = {
    "add": sympy.Add,
    "sub": lambda a, b: a - b,
    "mul": sympy.Mul,
    "div": lambda a, b: a / b if b != 0 else sympy.S.One,
    "sqrt": lambda a: sympy.sqrt(abs(a)),
    "log": lambda a: sympy.log(abs(a)) if a != 0 else sympy.S.Zero,
}


def generations(X, y, seed, **settings):
    """The search and its seconds so far, after each generation."""
    from gplearn.genetic import SymbolicRegressor

    functions = *_FUNCTIONS, "sin", "cos"
    search = SymbolicRegressor(
        function_set=functions, generations=0, warm_start=True, low_memory=True, random_state=seed
    ).set_params(**settings)
    seconds = 0
    while True:
        start = perf_counter()
        search.set_params(generations=search.generations + 1).fit(X, y)
        yield search, (seconds := seconds + perf_counter() - start)


def to_sympy(program, symbols):
    return sympy.sympify(
        str(program), _FUNCTIONS | {f"X{k}": each for k, each in enumerate(symbols)}
    )


def fronts(split, times, cache):
    """For each time, its best formula of each length, on standardised data, rescaled."""
    name = f"gplearn-{split.table}-{split.seed}-{'-'.join(map(str, times))}s"
    found = remembered(cache, name, lambda: list(_run(split, list(times))))
    return [[Scored(*formula) for formula in front] for front in found]


def _run(split, times):
    mean, deviation, best = split.X.mean(axis=0), split.X.std(axis=0) + 1e-300, {}
    scaled = (split.X - mean) / deviation, (split.y - split.y.mean()) / split.y.std()
    for search, seconds in generations(*scaled, split.seed, metric="mse"):
        for program in search._programs[-1]:
            if program.length_ <= max(SIZE_LIMITS):
                rivals = program, best.get(program.length_, program)
                best[program.length_] = min(rivals, key=lambda each: each.raw_fitness_)
        while times and seconds >= times[0]:
            del times[0]
            yield [_scored(program, split, mean, deviation) for program in best.values()]
        if not times:
            return


def _scored(program, split, mean, deviation):
    """Scaling is not counted in its size."""
    train, test = (program.execute((X - mean) / deviation) for X in (split.X, split.X_test))
    slope, offset = np.linalg.lstsq(np.column_stack([train, np.ones(len(train))]), split.y)[0]
    expression = to_sympy(program, sympy.symbols(f"x:{len(mean)}"))
    size = sum(1 for _ in sympy.preorder_traversal(expression))
    return (
        size,
        relative_error(slope * train + offset, split.y),
        relative_error(slope * test + offset, split.y_test),
    )
