"""`genomial predict`."""

from __future__ import annotations

import warnings
from argparse import Namespace

import numpy as np

from genomial.command.outcomes import Exit, note
from genomial.command.rows import read_rows
from genomial.command.saved import model_of, read_saved
from genomial.command.tables.table import lines_text
from genomial.command.tables.writing import write_table
from genomial.models.model import Model

_UNWRITTEN_SUFFIXES = (".xls", ".xlsm", ".xlsb", ".ods")


def run(given: Namespace) -> Exit:
    if given.output and given.output.suffix.lower() in _UNWRITTEN_SUFFIXES:
        raise ValueError(f"--output {given.output} cannot be written. End it in .xlsx or .csv.")
    saved = read_saved(given.saved, given.size)
    model = model_of(saved, given.clamp)
    unused = set(model.names) - {model.names[index] for index in model.program.inputs}
    table, numbers, X, _ = read_rows(given.table, model.names, None, given, unused)
    with warnings.catch_warnings(), numbers.naming_lines():
        warnings.filterwarnings("ignore", "the formula is undefined")  # it is said below, by line
        added = {"predicted": model.predict(X)}
        if given.interval is not None:
            if isinstance(saved, Model) or given.clamp:
                raise ValueError("--interval needs a saved search, without --size or --clamp.")
            added["low"], added["high"] = saved.predict_interval(X, given.interval)
    if (undefined := np.isnan(added["predicted"])).any():
        lines = lines_text(numbers.lines[undefined].tolist())
        note(f"the formula is undefined in {lines}, so no prediction is written there.", "warning")
    write_table(table, numbers, added, given.output)
    return Exit.DONE
