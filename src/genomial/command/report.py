"""`genomial report`."""

from __future__ import annotations

from argparse import Namespace

from genomial.command.outcomes import Exit
from genomial.command.rows import read_rows
from genomial.command.saved import model_of, read_saved
from genomial.reporting.report import check_replaceable


def run(given: Namespace) -> Exit:
    if given.output is None:
        raise ValueError("report needs a place for the page. Give --output FILE.html.")
    check_replaceable(given.output, "--output")
    saved = read_saved(given.saved, given.size)
    if given.data is None:
        saved.report(given.output)
        return Exit.DONE
    if given.target is None:
        raise ValueError("--data needs --target, the column that the formulas explain.")
    rows = read_rows(given.data, model_of(saved, is_clamped=False).names, given.target, given)
    with rows.numbers.naming_lines():
        saved.report(given.output, rows.X, rows.y)
    return Exit.DONE
