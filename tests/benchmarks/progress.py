"""What showing progress costs.

python -m tests.benchmarks.progress
"""

import os
import pty
from contextlib import redirect_stderr
from threading import Thread
from time import perf_counter
from unittest.mock import patch

from genomial.running.progress.reporter import Reporter
from tests.support import ROOT, quick, rough_table

from .publishing import command_line, markdown_table, show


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

    code = f"from tests.benchmarks.progress import progress_share; print(progress_share({seconds}))"
    notebook = execute(new_notebook(cells=[new_code_cell(code)]), cwd=ROOT)
    return notebook.cells[0].outputs[-1].text.strip()


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("--seconds", type=float, default=5)
    options = parser.parse_args(arguments)
    with patch.dict(os.environ, TERM="xterm"):
        shares = [
            ("A terminal", share_on(*pty.openpty(), options.seconds)),
            ("Jupyter", share_in_jupyter(options.seconds)),
            ("A pipe", share_on(*os.pipe(), options.seconds)),
        ]
    show("progress", markdown_table(["progress in", "share of the fit"], shares), options)


if __name__ == "__main__":
    main()
