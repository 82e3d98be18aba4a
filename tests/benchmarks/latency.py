"""What a user waits for besides the search: importing, compiling, and small and large calls.

python -m tests.benchmarks.latency
"""

import tempfile
from timeit import repeat

import numpy as np

from genomial import Regressor
from tests.support import run_python

from .publishing import command_line, markdown_table, show

IMPORT = "import numpy; start = clock(); from genomial import Regressor"
FIRST_FIT = (
    "import genomial; search = genomial.Regressor(generations=1); start = clock();"
    "search.fit([1, 2, 3], [1, 4, 2])"
)


def in_new_process(code, cache):
    script = f"from time import perf_counter as clock; {code}; print(clock() - start)"
    return float(run_python("-c", script, XDG_CACHE_HOME=cache).stdout)


def best_of(call, times=3):
    return min(repeat(call, number=1, repeat=times))


def timings(rows):
    with tempfile.TemporaryDirectory() as cache:
        yield (
            "`from genomial import Regressor`, after NumPy",
            min(in_new_process(IMPORT, cache) for _ in range(3)),
        )
        yield "first tiny fit on a machine, with compiling", in_new_process(FIRST_FIT, cache)
        yield "first tiny fit in a process, kernel cached", in_new_process(FIRST_FIT, cache)

    rng = np.random.default_rng(0)
    X = rng.uniform(1, 3, (rows, 5))
    law = X[:, 0] * np.exp(-0.7 * X[:, 1]) + X[:, 2]
    search = Regressor(random_state=0)
    yield (
        "default fit of `a*exp(-0.7*b) + c`, 500 rows",
        best_of(lambda: search.fit(X[:500], law[:500])),
    )
    yield f"the same, {rows:,} rows", best_of(lambda: search.fit(X, law), 1)

    rough = abs(law - 2) + np.floor(X[:, 3]) * np.sin(3 * X[:, 4]) + rng.normal(0, 0.01, rows)
    limited = Regressor(time_limit=rows / 1e6 * 2, random_state=0)
    yield (
        f"`time_limit={limited.time_limit:g}`, {rows:,} noisy rows",
        best_of(lambda: limited.fit(X, rough), 1),
    )
    for backend in ("tape", "numpy"):
        fixed = Regressor(generations=10, backend=backend, random_state=0)
        yield (
            f"10 generations on 500 rows, `{backend}`",
            best_of(lambda f=fixed: f.fit(X[:500], rough[:500]), 1),
        )


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    options = parser.parse_args(arguments)
    table = [(what, f"{seconds:.3g}") for what, seconds in timings(options.rows)]
    show("latency", markdown_table(["call", "seconds"], table), options)


if __name__ == "__main__":
    main()
