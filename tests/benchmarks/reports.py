"""How long a report takes to write, and how large it is."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import genomial as gm
from tests.benchmarks.publishing import command_line, markdown_table, show
from tests.support import quick, rough_table

SEARCHES = [
    ("guided", 1000, 30),
    ("guided", 1_000_000, 30),
    (gm.Koza(population=30), 50, 3000),
]


def figures(strategy, rows, generations):
    search = quick(strategy=strategy, generations=generations).fit(*rough_table(rows))
    with TemporaryDirectory() as folder:
        path, start = Path(folder, "report.html"), perf_counter()
        search.report(path)
        seconds, megabytes = perf_counter() - start, path.stat().st_size / 1e6
    start = perf_counter()
    library = f"{len(search.library_)} models in {perf_counter() - start:.2f} s"
    counts = (f"{each:,}" for each in (rows, len(search.history_), len(search.front_)))
    return *counts, f"{seconds:.2f}", f"{megabytes:.2f}", library


def main(arguments=None):
    options = command_line(__doc__).parse_args(arguments)
    header = ["rows", "generations", "formulas", "seconds", "MB", "library"]
    show("reports", markdown_table(header, [figures(*each) for each in SEARCHES]), options)


if __name__ == "__main__":
    main()
