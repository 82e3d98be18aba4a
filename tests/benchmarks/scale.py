"""Millions of rows, and a thousand columns.

python -m tests.benchmarks.scale
"""

import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from time import perf_counter

import numpy as np
import sympy
from threadpoolctl import threadpool_limits

from genomial import Regressor

from .laws.problems import Case, inputs
from .laws.recovery import is_recovered
from .publishing import command_line, markdown_table, show

# Each law's inputs lie in the range beside it. Around 0, a product shows in none of its factors.
WIDE_LAWS = {
    "a*b + sin(c) + d/e": (1, 3),
    "a*b*c/(d*e)": (1, 3),
    "a*exp(-b*c/4) + d**2*e": (1, 3),
    "a*b + c*d + e**2": (-2, 2),
    "a*sin(b) + cos(2*c) - d*e": (-2, 2),
}


def friedman(rows, seed):
    """Friedman's first function of five of ten inputs, with a kink that no formula fits exactly."""
    rng = np.random.default_rng(seed)
    X = rng.random((rows, 10))
    clean = 10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2
    clean += 10 * X[:, 3] + 5 * abs(X[:, 4] - 0.3)
    return X, clean + rng.standard_normal(rows), clean


def tall_fit(rows, seed, generations):
    """Seconds, the RMSE against the noiseless function, and peak memory over the data's."""
    X, y = friedman(rows, seed)[:2]
    with threadpool_limits(1):
        Regressor(generations=1).fit(X[:50], y[:50])
        start = perf_counter()
        search = Regressor(generations=generations, random_state=seed).fit(X, y)
        seconds = perf_counter() - start
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    unseen, _, clean = friedman(20_000, 99)
    return (
        seconds,
        np.sqrt(np.mean((search.predict(unseen) - clean) ** 2)),
        peak / (X.nbytes + y.nbytes),
    )


def in_new_process(*arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(tall_fit, *arguments).result()


def wide_fit(law, seed, options):
    rng, symbols = np.random.default_rng(seed), inputs(options.columns)
    X, used = (
        rng.uniform(*WIDE_LAWS[law], (1000, options.columns)),
        rng.permutation(options.columns)[:5],
    )
    truth = sympy.sympify(law, dict(zip("abcde", inputs(5))))
    y, start = sympy.lambdify(inputs(5), truth)(*X[:, used].T), perf_counter()
    with threadpool_limits(1):
        search = Regressor(time_limit=options.seconds, random_state=seed).fit(X, y)
    seconds = perf_counter() - start
    found = search.model_.to_sympy().xreplace(
        {symbols[k]: each for k, each in zip(used, inputs(5))}
    )
    is_found = set(search.model_.program.inputs) == set(used)
    return is_found and is_recovered(
        found, Case("wide", law, 0, seed, truth, X[:, used], y, y)
    ), seconds


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("--rows", type=int, nargs=3, default=[20_000, 2_000_000, 10_000_000])
    parser.add_argument("--columns", type=int, default=1000)
    parser.add_argument("--generations", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seeds", type=int, default=3)
    options, rows = parser.parse_args(arguments), []
    *compared, largest = options.rows
    for count in compared:
        fits = [tall_fit(count, seed, options.generations) for seed in range(options.seeds)]
        seconds, error, _ = np.mean(fits, axis=0)
        rows.append(
            [
                f"{count:,}",
                f"{options.generations} generations",
                f"{seconds:.1f} s",
                f"{error:.3f}",
                "",
            ]
        )
    seconds, error, memory = in_new_process(largest, 0, None)
    rows.append(
        [f"{largest:,}", "the defaults", f"{seconds:.1f} s", f"{error:.3f}", f"{memory:.2f}"]
    )
    header = ["rows", "limit", "fit", "RMSE against the truth", "peak memory over the data's"]
    show("tall", markdown_table(header, rows), options)

    rows = []
    for law, span in WIDE_LAWS.items():
        found, seconds = zip(*(wide_fit(law, seed, options) for seed in range(options.seeds)))
        rows.append(
            [
                f"`{law}`",
                "{} to {}".format(*span),
                f"{sum(found)} of {len(found)}",
                f"{max(seconds):.1f} s",
            ]
        )
    show("wide", markdown_table(["law", "inputs", "found", "slowest"], rows), options)


if __name__ == "__main__":
    main()
