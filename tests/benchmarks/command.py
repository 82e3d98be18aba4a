"""How long the command takes to answer and to read a large table, and what progress costs.

python -m tests.benchmarks.command
"""

import os
import pty
import tempfile
from contextlib import redirect_stderr
from pathlib import Path
from threading import Thread
from time import perf_counter
from unittest.mock import patch

import numpy as np

from genomial.running.progress.reporter import Reporter
from tests.support import ROOT, quick, rough_table, run_python

from .publishing import command_line, markdown_table, show

# The process reports its own peak, since that of `getrusage` starts from its parent's.
MEASURED = """
import re, sys
from genomial.command.main import main
try:
    sys.exit(main(sys.argv[1:]))
finally:
    print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def seconds_and_megabytes(*arguments):
    start = perf_counter()
    kilobytes = run_python("-c", MEASURED, *arguments).stdout.split()[-1]
    return round(perf_counter() - start, 2), int(kilobytes) // 1024


def commands(folder, rows):
    plain, german, short, book, saved = (
        folder / name for name in ("plain.csv", "german.csv", "short.csv", "book.xlsx", "fit.json")
    )
    X = np.random.default_rng(0).uniform(1, 3, (rows, 5))
    table = np.column_stack([X, X[:, 0] * X[:, 1]])
    for path, part in ((plain, table), (short, table[: rows // 10])):
        np.savetxt(path, part, "%.6f", ",", header="a,b,c,d,e,y", comments="")
    german.write_text(plain.read_text().replace(",", ";").replace(".", ","))
    fit = "--target", "y", "--generations", 0, "--save", saved
    yield "`--help`", "", *min(seconds_and_megabytes("--help") for _ in range(5))
    for what, count, *arguments in [
        ("`fit`, CSV", rows // 10, "fit", short, *fit),
        ("`fit`, CSV", rows, "fit", plain, *fit),
        ("`fit`, CSV with decimal commas", rows, "fit", german, *fit),
        ("`predict`, CSV to CSV", rows, "predict", saved, plain, "-o", folder / "out.csv"),
        ("`predict`, CSV to xlsx", rows // 10, "predict", saved, short, "-o", book),
        ("`fit`, xlsx", rows // 10, "fit", book, "--ignore", "predicted", *fit),
    ]:
        yield what, f"{count:,}", *seconds_and_megabytes(*arguments)


def progress_share(seconds):
    spent = []

    def timed(method):
        def call(*arguments):
            start = perf_counter()
            method(*arguments)
            spent.append(perf_counter() - start)

        return call

    with patch.multiple(Reporter, update=timed(Reporter.update), end=timed(Reporter.end)):
        quick(generations=None, time_limit=seconds, verbose=True).fit(*rough_table())
    return f"{sum(spent) / seconds:.2%}"


def share_on(reading_end, writing_end, seconds):
    def drain():
        while b"stopped" not in os.read(reading_end, 1 << 16):
            pass

    (reader := Thread(target=drain, daemon=True)).start()
    with os.fdopen(writing_end, "w", encoding="utf-8") as stream, redirect_stderr(stream):
        share = progress_share(seconds)
        reader.join()
    return share


def share_in_jupyter(seconds):
    from nbclient import execute
    from nbformat.v4 import new_code_cell, new_notebook

    code = f"from tests.benchmarks.command import progress_share; print(progress_share({seconds}))"
    notebook = execute(new_notebook(cells=[new_code_cell(code)]), cwd=ROOT)
    return notebook.cells[0].outputs[-1].text.strip()


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--seconds", type=float, default=5)
    options = parser.parse_args(arguments)
    with patch.dict(os.environ, TERM="xterm"):
        shares = [
            ("A terminal", share_on(*pty.openpty(), options.seconds)),
            ("Jupyter", share_in_jupyter(options.seconds)),
            ("A pipe", share_on(*os.pipe(), options.seconds)),
        ]
    show("progress", markdown_table(["progress in", "share of the fit"], shares), options)
    with tempfile.TemporaryDirectory() as folder:
        rows = list(commands(Path(folder), options.rows))
    show("command", markdown_table(["command", "rows", "seconds", "peak MB"], rows), options)


if __name__ == "__main__":
    main()
