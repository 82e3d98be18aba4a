"""Every option, once. The parser, its help and the settings file all follow these tables."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from genomial.command import values


class Option(NamedTuple):
    """One option or argument of a command.

    Attributes:
        name: Without dashes, it is an argument; with them, an option and a key in a settings file.
        placeholder: Stands for its value in the help. A switch has none.
        read: Turns one text into its value, or into a list of values if it takes several.
        argument: The `Regressor` argument that it sets.
        file: What the command does to the file that it names.
    """

    name: str
    placeholder: str | None
    read: Callable[[str], Any]
    help: str
    argument: str | None = None
    takes_several: bool = False
    file: Literal["reads", "writes"] | None = None
    alias: str | None = None

    @property
    def key(self) -> str:
        return self.name.lstrip("-").replace("-", "_")

    @property
    def label(self) -> str:
        return self.name if self.name.startswith("-") else str(self.placeholder)


class Command(NamedTuple):
    summary: str
    example: str
    groups: dict[str, tuple[Option, ...]]

    @property
    def options(self) -> list[Option]:
        return [option for group in self.groups.values() for option in group]


def _switch(name: str, help: str, alias: str | None = None) -> Option:
    return Option(name, None, values.switch, help, alias=alias)


def _several(
    name: str, placeholder: str, read: Callable[[str], Any], help: str, argument: str | None = None
) -> Option:
    return Option(name, placeholder, read, help, argument, takes_several=True)


def _input(name: str, placeholder: str, help: str) -> Option:
    return Option(name, placeholder, values.path, help, file="reads")


def _output(name: str, help: str, alias: str | None = None) -> Option:
    return Option(name, "FILE", values.path, help, file="writes", alias=alias)


def _whole(text: str) -> list[str]:
    return [text]


FORMATS = {
    "text": ".txt",
    "c": ".h",
    "python": ".py",
    "numpy": None,
    "matlab": ".m",
    "spreadsheet": None,
    "workbook": ".xlsx",
    "latex": ".tex",
    "dot": ".dot",
    "sexpr": None,
    "json": ".json",
}

# fmt: off
CONFIG = _input("--config", "FILE", "a TOML file of these options; the command line overrides it")
_TABLE = _input("table", "FILE", "a table: CSV, TSV or xlsx")
_SAVED = _input("saved", "SEARCH", "a file from fit --save, or one model as JSON")
_DATA = _input("--data", "FILE", "a table whose rows are shown with the formula")
_TARGET = Option("--target", "COLUMN", str, "the column to explain", alias="-t")
_INPUTS = _several("--inputs", "COLUMN", _whole,
    "the column for each of the model's inputs, in order (default: by name)")
_SIZE = Option("--size", "N", values.count,
    "take the front's best formula of at most this size (default: the chosen one)")
_CLAMP = _switch("--clamp", "hold the inputs to the ranges that they had in the fit")

_COLUMNS = (
    _TARGET,
    _INPUTS._replace(help="the columns that formulas may use (default: all others)"),
    _several("--ignore", "COLUMN", _whole, "columns to leave out"),
    Option("--weights", "COLUMN", str, "the column with each row's weight"),
)
_FORMULAS = (
    _several("--operators", "NAME", values.operators,
        'names, or definitions such as "soft(z) = log(1 + exp(z))"', "operators"),
    Option("--max-size", "N", values.count, "the largest formula (default: 64)", "max_size"),
    Option("--loss", "NAME", str, "squared (default), absolute, huber, relative or max", "loss"),
    Option("--tolerance", "ERROR", values.number,
        "choose the cheapest formula within this error on every row", "tolerance"),
    _several("--costs", "COST", values.costs,
        "cortex-m4f, cortex-m0, or each operator's cost, such as div=14", "costs"),
    _several("--guesses", "FORMULA", values.items,
        'formulas to start from, such as "a*exp(-t/b)"', "guesses"),
    _several("--monotonic", "COLUMN=up|down", values.directions,
        "the formula may only rise, or only fall, with these inputs", "monotonic"),
)
_STOPPING = (
    Option("--generations", "N", values.count, "stop after this many", "generations"),
    Option("--time-limit", "SECONDS", values.number, "stop after this long", "time_limit"),
    Option("--stagnation-limit", "N", values.patience,
        "stop after this many generations without progress; or auto, or off", "stagnation_limit"),
    Option("--validation", "SHARE", values.number,
        "hold out this share of the rows, to choose and to stop by", "validation"),
    _input("--validation-data", "FILE", "take those rows from another table"),
)
_SEARCH = (
    Option("--seed", "S", values.count, "of the random numbers (default: 0)", "random_state"),
    Option("--strategy", "NAME", str, "guided (default), koza, nsga2 or multigene", "strategy"),
    _several("--tune", "NAME=VALUE", values.tunings, "its settings, such as population=500"),
    Option("--islands", "N", values.count, "how many searches exchange formulas", "islands"),
    Option("--jobs", "N", values.count, "workers for the islands; -1 is all cores", "n_jobs"),
    Option("--backend", "NAME", str, "auto (default), tape, fused or numpy", "backend"),
)
_RESULTS = (
    _output("--save", "save the search, for predict, export and report", "-o"),
    _output("--report", "write the search as one HTML page"),
    _output("--checkpoint", "save as it goes, and resume from it")._replace(argument="checkpoint"),
    _switch("--quiet", "show no progress", "-q"),
)
_READING = (
    Option("--sheet", "NAME", str, "the sheet of a workbook"),
    Option("--header-line", "N", values.count, "the line of the names; 0 names them x0, x1, ..."),
    _several("--skip-lines", "LINES", values.line_ranges, "lines to leave out, such as 2,40-45"),
    _switch("--skip-incomplete", "pass over rows that have a gap in a column in use"),
    Option("--decimal", "point|comma", values.decimal_mark, "the decimal mark"),
    Option("--separator", "MARK", values.separator, "between cells: a character, tab or space"),
    Option("--encoding", "NAME", values.encoding, "of text that is not Unicode or Windows-1252"),
)
_READING_TITLE = "reading tables (needed only if a message asks)"

COMMANDS = {
    "fit": Command(
        "search a table for formulas, and print the best of each size",
        "genomial fit runs.csv --target drag --save drag.json",
        {
            "arguments": (_TABLE, CONFIG),
            "columns": _COLUMNS,
            "results": _RESULTS,
            "formulas": _FORMULAS,
            "stopping (by default, a search ends by itself)": _STOPPING,
            "the search": _SEARCH,
            _READING_TITLE: _READING,
        },
    ),
    "predict": Command(
        "write a table again, with a column of predictions",
        "genomial predict drag.json new.csv --output predicted.xlsx",
        {
            "arguments": (_SAVED, _TABLE, CONFIG),
            "predictions": (
                _output("--output", "a .csv, .tsv or .xlsx file (default: standard output)", "-o"),
                Option("--interval", "COVERAGE", values.number,
                    "add the ends of an interval that holds this share of rows, such as 0.9"),
                _SIZE, _CLAMP, _INPUTS,
            ),
            _READING_TITLE: _READING,
        },
    ),
    "export": Command(
        "write a formula as C, Python, a spreadsheet formula and more",
        "genomial export drag.json --to c --dtype float --name drag",
        {
            "arguments": (_SAVED, CONFIG),
            "the formula": (
                Option("--to", "FORMAT", values.one_of({name: name for name in FORMATS}),
                    f"{', '.join(FORMATS)} (default: by the suffix of --output)"),
                _output("--output", "the file to write (default: standard output)", "-o"),
                Option("--name", "NAME", str, "of the function (default: model)"),
                _SIZE, _CLAMP,
            ),
            "c": (
                Option("--dtype", "TYPE", str, "double (default) or float"),
                Option("--float-tolerance", "ERROR", values.number, "how far float may be off"),
                _switch("--self-test", "add a function that checks the formula on the device"),
            ),
            "spreadsheet": (
                _several("--cells", "CELL", values.items, "of the inputs (default: A2 B2 ...)"),
                _switch("--semicolons", "for a spreadsheet that has decimal commas"),
            ),
            "workbook": (_DATA, _TARGET, _INPUTS),
            _READING_TITLE: _READING,
        },
    ),
    "report": Command(
        "write a search as one HTML page, which works offline",
        "genomial report drag.json --output drag.html --data runs.csv --target drag",
        {
            "arguments": (_SAVED, CONFIG),
            "the page": (
                _output("--output", "the HTML file to write", "-o"),
                _SIZE._replace(help="show only the best formula of at most this size"),
                _DATA, _TARGET, _INPUTS,
            ),
            _READING_TITLE: _READING,
        },
    ),
}
# fmt: on
