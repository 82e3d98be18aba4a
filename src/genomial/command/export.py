"""`genomial export`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable

from genomial.command.options import FORMATS
from genomial.command.outcomes import Exit
from genomial.command.saved import model_of, read_saved
from genomial.models.model import Model
from genomial.saving.documents import write_atomically

_BY_SUFFIX = {suffix: name for name, suffix in FORMATS.items() if suffix} | {".c": "c"}


def run(given: Namespace) -> Exit:
    model, path = model_of(read_saved(given.saved, given.size), given.clamp), given.output
    kind = given.to or (_BY_SUFFIX.get(path.suffix.lower()) if path else "text")
    if kind is None:
        raise ValueError(f"the suffix of --output {path} names no format. Give --to FORMAT.")
    if kind == "workbook":
        _write_workbook(model, given)
    elif path:
        write_atomically(path, _text(model, kind, given))
    else:
        print(_text(model, kind, given))
    return Exit.DONE


def _text(model: Model, kind: str, given: Namespace) -> str:
    name = given.name or "model"
    writers: dict[str, Callable[[], str]] = {
        "text": lambda: str(model),
        "c": lambda: model.to_c(
            name,
            given.dtype or "double",
            self_test=bool(given.self_test),
            tolerance=given.float_tolerance,
        ),
        "python": lambda: model.to_python(name),
        "numpy": lambda: model.to_python(name, numpy=True),
        "matlab": lambda: model.to_matlab(name),
        "spreadsheet": lambda: model.to_spreadsheet(
            given.cells, separator=";" if given.semicolons else ","
        ),
        "latex": model.to_latex,
        "dot": model.to_dot,
        "sexpr": model.to_sexpr,
        "json": model.to_json,
    }
    return writers[kind]().rstrip("\n")


def _write_workbook(model: Model, given: Namespace) -> None:
    from genomial.command.rows import read_rows  # the other formats need no extra

    if not (given.data and given.output):
        raise ValueError("a workbook holds rows. Give --data FILE and --output FILE.xlsx.")
    rows = read_rows(given.data, model.names, given.target, given)
    with rows.numbers.naming_lines():
        model.to_workbook(given.output, rows.X, rows.y)
