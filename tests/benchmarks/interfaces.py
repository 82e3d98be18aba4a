"""Every call that a user waits for, on a small input, a large one, and one ten times as large.

python -m tests.benchmarks.interfaces
"""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pandas as pd
from sympy.core.cache import clear_cache

import genomial as gm
from tests.support import quick, rough_table, run_python

from .publishing import command_line, markdown_table, show

IMPORT = "import numpy; start = clock(); from genomial import Regressor"
FIRST_FIT = (
    "import genomial; search = genomial.Regressor(generations=1); start = clock();"
    "search.fit([1, 2, 3], [1, 4, 2])"
)
REFITTED = "1.0*(x0 - 1.5)**2*exp(sin(2.2*x1)) + 1.0*x2 + 0.5"
EXPORTS = "c", "python", "spreadsheet", "matlab", "latex", "mathml", "dot", "sympy", "json"
NODES_PER_TERM = 7


def seconds(call, times=3):
    """The least of a few runs, or of one if that takes a second."""
    least = np.inf
    for _ in range(times):
        start = perf_counter()
        call()
        if (least := min(least, perf_counter() - start)) > 1:
            break
    return least


def in_new_process(code, cache):
    script = f"from time import perf_counter as clock; {code}; print(clock() - start)"
    return float(run_python("-c", script, XDG_CACHE_HOME=cache).stdout)


def starting(folder):
    yield (
        "`from genomial import Regressor`, after NumPy",
        min(in_new_process(IMPORT, folder) for _ in range(3)),
    )
    yield "first tiny fit on a machine, with compiling", in_new_process(FIRST_FIT, folder)
    yield "first tiny fit in a process", in_new_process(FIRST_FIT, folder)
    yield "`genomial --help`", seconds(partial(run_python, "-m", "genomial", "--help"))


def on_rows(count, folder):
    (X, y), saved, table = rough_table(count), folder / "search.json", folder / "table.csv"
    law = X[:, 0] * np.exp(-0.7 * X[:, 1]) + X[:, 2]
    yield (
        "default fit of `a*exp(-0.7*b) + c`",
        seconds(partial(quick(generations=None).fit, X, law)),
    )
    for strategy in ("koza", "nsga2", "multigene", "guided"):
        search = quick(strategy=strategy, generations=10)
        yield f"10 generations, `{strategy}`", seconds(partial(search.fit, X, y))
    yield (
        "the same on the `numpy` backend",
        seconds(partial(quick(backend="numpy", generations=10).fit, X, y)),
    )
    yield "`fit_partial`, one generation", seconds(partial(search.fit_partial, generations=1))
    frame = pd.DataFrame(X, columns=search.model_.names)
    yield "`predict`, array", seconds(partial(search.predict, X), 15)
    yield "`predict`, frame", seconds(partial(search.predict, frame), 15)
    yield "`predict_interval`", seconds(partial(search.predict_interval, X))
    yield "`Model.refit`", seconds(partial(gm.Model.parse(REFITTED).refit, X, y))
    yield "`library_`, first use", seconds(lambda: search.library_, 1)
    yield "`save`, after that", seconds(partial(search.save, saved))
    yield "`load`", seconds(partial(gm.load, saved))
    yield "`report`", seconds(partial(search.report, folder / "report.html"))
    yield "size of the report", f"{(folder / 'report.html').stat().st_size / 1e6:.2f} MB"
    frame.assign(y=y).to_csv(table, index=False, float_format="%.6f")
    command = partial(run_python, "-m", "genomial")
    yield (
        "`genomial fit`, CSV, 10 generations",
        seconds(partial(command, "fit", table, "--target", "y", "--generations", 10), 1),
    )
    yield (
        "`genomial predict`, CSV to CSV",
        seconds(partial(command, "predict", saved, table, "-o", folder / "out.csv"), 1),
    )


def on_nodes(count):
    def total(terms):  # in halves, to stay within what a spreadsheet and SymPy nest
        halves = terms[: len(terms) // 2], terms[len(terms) // 2 :]
        return terms[0] if len(terms) == 1 else "({} + {})".format(*map(total, halves))

    model = gm.Model.parse(total([f"{k}.5*sin({k}.25*x0)" for k in range(count // NODES_PER_TERM)]))
    for name in EXPORTS:
        export = getattr(model, f"to_{name}")
        yield f"`to_{name}`", min(clear_cache() or seconds(export, 1) for _ in range(3))


def shown(value):
    if isinstance(value, str):
        return value
    return (
        f"{value:.2f} s"
        if value >= 0.1
        else f"{1e3 * value:.2g} ms"
        if value < 0.0995
        else "0.10 s"
    )


def section(sizes, unit, timings):
    yield ["", *(f"**{size:,} {unit}**" for size in sizes), ""]
    for same in zip(*(list(timings(size)) for size in sizes)):
        (name, *_), values = zip(*same)
        growth = "" if isinstance(values[0], str) else f"{values[-1] / values[-2]:.1f}"
        yield [name, *map(shown, values), growth]


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("--rows", type=int, nargs=3, default=[1000, 100_000, 1_000_000])
    parser.add_argument("--nodes", type=int, nargs=3, default=[21, 210, 2100])
    options = parser.parse_args(arguments)
    with TemporaryDirectory() as folder:
        rows = [[name, shown(value), "", "", ""] for name, value in starting(folder)]
        rows += section(options.rows, "rows", partial(on_rows, folder=Path(folder)))
    rows += section(options.nodes, "nodes", on_nodes)
    show(
        "interfaces",
        markdown_table(["call", "small", "large", "ten times that", "growth"], rows),
        options,
    )


if __name__ == "__main__":
    main()
