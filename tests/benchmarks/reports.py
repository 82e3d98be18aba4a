"""How long a report takes to write, and how large it is: `python -m tests.benchmarks.reports`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import genomial as gm
from tests.support import quick, rough_table

CASES = {
    "1,000 rows": (1000, {"generations": 30}),
    "1,000,000 rows": (1_000_000, {"generations": 30}),
    "Koza, 3,000 generations": (50, {"generations": 3000, "strategy": gm.Koza(population=30)}),
}

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        path = Path(folder, "report.html")
        for name, (rows, settings) in CASES.items():
            search = quick(**settings).fit(*rough_table(rows))
            start = perf_counter()
            search.report(path)
            middle = perf_counter()
            kept = len(search.library_)
            print(
                f"{name}: {len(search.front_)} formulas in {middle - start:.2f} s and "
                f"{path.stat().st_size / 1e6:.2f} MB; "
                f"a library of {kept} in {perf_counter() - middle:.2f} s"
            )
