"""`genomial fit`."""

from __future__ import annotations

import re
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from genomial.command.files import beside
from genomial.command.options import COMMANDS
from genomial.command.outcomes import Exit, note
from genomial.command.rows import Rows, distinct, places_of, read_rows
from genomial.command.tables.finding import find_table
from genomial.command.tables.reading import read_numbers
from genomial.command.tables.table import Table
from genomial.core.checks import check_choice
from genomial.inputs.settings import read_strategy
from genomial.regressor import Regressor
from genomial.reporting.report import check_replaceable

_OPTIONS = {each.argument: each for each in COMMANDS["fit"].options if each.argument}
_ARGUMENT = re.compile(
    rf"^({'|'.join(_OPTIONS)})\b|\b({'|'.join(a for a in _OPTIONS if '_' in a)})\b"
)


def run(given: Namespace) -> Exit:
    if given.target is None:
        raise ValueError("fit needs to know which column to explain. Give --target COLUMN.")
    if given.report:
        check_replaceable(given.report, "--report")
    table = find_table(given.table, [given.target, *(given.inputs or ())], given)
    rows, weights = _training_rows(table, given)
    search = Regressor(**_arguments(given, table, rows))
    if not given.quiet:
        count = len(rows.numbers.lines)
        note(f"{count:,} rows and {len(rows.X)} input(s) from {table.source}", "fitting")
    try:
        with rows.numbers.naming_lines():
            search.fit(rows.X, rows.y, weights)
    except (ValueError, TypeError) as error:
        raise ValueError(_ARGUMENT.sub(lambda m: _OPTIONS[m[0]].name, str(error))) from None
    except KeyboardInterrupt:
        if not hasattr(search, "stop_reason_"):
            raise
        _hand_over(search, given, is_whole=False)
        return Exit.INTERRUPTED
    _hand_over(search, given, is_whole=True)
    # The search has warned of a miss, and said by how much.
    return Exit.MISSED_TOLERANCE if search.meets_tolerance_ is False else Exit.DONE


def _training_rows(table: Table, given: Namespace) -> tuple[Rows, Any]:
    others = [table.place_of(name) for name in (given.target, given.weights) if name is not None]
    ignored = places_of(table, given.ignore or ())
    if given.inputs:
        chosen = places_of(table, given.inputs)
    else:
        chosen = [place for place, name in enumerate(table.names) if name and place not in others]
    inputs = [table.place_of(table.names[place]) for place in chosen if place not in ignored]
    if not inputs:
        raise ValueError(
            f"{table.source} has no column left to explain {given.target!r} with. Check --ignore "
            "and --separator."
        )
    numbers = read_numbers(table, distinct(table, inputs + others), given, optional=set(inputs))
    X = {table.names[place]: column for place, column in zip(inputs, numbers.columns)}
    weights = numbers.columns[-1] if given.weights else None
    return Rows(table, numbers, X, numbers.columns[len(inputs)]), weights


def _arguments(given: Namespace, table: Table, rows: Rows) -> dict[str, Any]:
    """Those that the user gave. The seed has a default, so that a command can be repeated."""
    chosen = {argument: getattr(given, option.key) for argument, option in _OPTIONS.items()}
    arguments: dict[str, Any] = {"random_state": 0, "verbose": not given.quiet}
    arguments |= {argument: value for argument, value in chosen.items() if value is not None}
    if given.stagnation_limit == "off":
        arguments["stagnation_limit"] = None
    if given.costs:
        arguments["costs"] = _costs(given.costs)
    if given.monotonic:
        arguments["monotonic"] = {table.names[table.place_of(n)]: up for n, up in given.monotonic}
    if given.tune:
        arguments["strategy"] = _tuned(given.strategy or "guided", given.tune)
    if given.validation_data:
        if given.validation is not None:
            raise ValueError("--validation and --validation-data both give those rows. Drop one.")
        # Line numbers belong to one file.
        own = Namespace(**vars(given) | {"inputs": None, "skip_lines": None})
        held = read_rows(given.validation_data, list(rows.X), given.target, own)
        arguments["validation"] = held.X, held.y
    return arguments


def _costs(entries: list[Any]) -> str | dict[str, float]:
    processors = [entry for entry in entries if isinstance(entry, str)]
    if processors and len(entries) > 1:
        raise ValueError("--costs takes one processor, or costs such as div=14, but not both.")
    return processors[0] if processors else dict(entries)


def _tuned(name: str, tunings: Iterable[tuple[str, object]]) -> Any:
    strategy: Any = read_strategy(name)
    known = [field.name for field in fields(strategy)]
    changes = {check_choice(key, f"setting of {name}", known): value for key, value in tunings}
    return replace(strategy, **changes)


def _hand_over(search: Regressor, given: Namespace, is_whole: bool) -> None:
    """The front is printed even if a file fails, and files are written even if nobody reads it."""

    def place(path: Path) -> Path:
        if not is_whole:  # an earlier, whole result is worth more
            note(f"what was found so far is in {(path := beside(path, 'interrupted'))}.")
        return path

    front = search.front_
    try:
        if given.save:
            search.save(place(given.save))
        if given.report:
            search.report(place(given.report))
    finally:
        print(front)
