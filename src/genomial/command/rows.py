"""A table's columns in the roles of inputs and target."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from genomial.command.tables.finding import find_table
from genomial.command.tables.reading import Numbers, read_numbers
from genomial.command.tables.table import Table, folded
from genomial.command.values import items
from genomial.core.arrays import Floats
from genomial.core.suggestions import listing


class Rows(NamedTuple):
    table: Table
    numbers: Numbers
    X: dict[str, Floats]
    y: Floats | None


def read_rows(
    path: Path,
    names: Sequence[str],
    target: str | None,
    given: Namespace,
    unused: Collection[str] = (),
) -> Rows:
    """Rows for a model whose inputs are `names`. The table need not have the `unused` ones."""
    needed = [name for name in names if name not in unused]
    targets = [] if target is None else [target]
    table = find_table(path, [*(given.inputs or names), *targets], given)
    if given.inputs:
        places = dict(zip(names, chosen := places_of(table, given.inputs)))
        if len(chosen) != len(names):
            raise ValueError(
                f"--inputs has {len(chosen)} column(s). Give one for each of {listing(names)}."
            )
    else:
        places = {name: table.place_of(name) for name in needed}
    wanted = [*(places[name] for name in needed), *map(table.place_of, targets)]
    numbers = read_numbers(table, distinct(table, wanted), given)
    X = dict.fromkeys(names, np.zeros(len(numbers.lines))) | dict(zip(needed, numbers.columns))
    return Rows(table, numbers, X, numbers.columns[-1] if targets else None)


def places_of(table: Table, texts: Iterable[str]) -> list[int]:
    """Each text is a column's name, or else several with commas between them."""
    known = table.places_by_name
    names = (name for text in texts for name in ([text] if folded(text) in known else items(text)))
    return [place for name in names for place in table.places_of(name)]


def distinct(table: Table, places: list[int]) -> list[int]:
    for place, uses in Counter(places).items():
        if uses > 1:
            raise ValueError(
                f"column {table.names[place]!r} of {table.source} is asked for twice. Give the "
                "target, the weights and each of --inputs a column of its own."
            )
    return places
