"""An option's value from its text. Each raises a `ValueError` that says what it expected."""

from __future__ import annotations

import codecs
import re
from ast import literal_eval
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


def _expecting(what: str, read: Callable[[str], T]) -> Callable[[str], T]:
    def checked(text: str) -> T:
        try:
            return read(text)
        except (ValueError, LookupError, SyntaxError):
            raise ValueError(f"expected {what}, not {text!r}") from None

    return checked


def one_of(meanings: Mapping[str, T]) -> Callable[[str], T]:
    return _expecting(f"one of {', '.join(meanings)}", lambda text: meanings[text.lower()])


def path(text: str) -> Path:
    return Path(text).expanduser() if text.startswith("~/") else Path(text)


def items(text: str) -> list[str]:
    """Split at the commas that are outside brackets and backticks.

    >>> items("sin, soft(z, k) = log(1 + exp(k*z)),cos")
    ['sin', 'soft(z, k) = log(1 + exp(k*z))', 'cos']
    """
    parts, depth = [""], 0
    for token in re.findall(r"`[^`]*`|.", text, re.DOTALL):
        depth += (token == "(") - (token == ")")
        if token == "," and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts if part.strip()]


def operators(text: str) -> list[str]:
    return [name for item in items(text) for name in ([item] if "=" in item else item.split())]


def _pairs(text: str, read: Callable[[str], T]) -> list[tuple[str, T]]:
    """A name may hold commas and equals signs, as long as it is given on its own."""
    parts = items(text) if all("=" in item for item in items(text)) else [text]
    halves = (part.rsplit("=", 1) for part in parts)
    return [(name.strip(), read(value.strip())) for name, value in halves]


def _line_ranges(text: str) -> list[range]:
    ends = [list(map(int, item.split("-", 1))) for item in items(text)]
    if not all(0 < each[0] <= each[-1] for each in ends):
        raise ValueError
    return [range(each[0], each[-1] + 1) for each in ends]


def _plain_value(text: str) -> object:
    value = text if text.isalpha() and text not in ("None", "True", "False") else literal_eval(text)
    return tuple(value) if isinstance(value, list) else value


def _costs(text: str) -> list[str] | list[tuple[str, object]]:
    return _pairs(text, _number) if "=" in text else [text]


def _number(text: str) -> float:
    return int(text) if text.isdecimal() else float(text)


_DIRECTIONS = {"1": 1, "+1": 1, "up": 1, "-1": -1, "down": -1}
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}

count = _expecting("a whole number", int)
number = _expecting("a number such as 0.5", float)
switch = one_of({"true": True, "false": False})
patience = _expecting(
    "a whole number, auto or off", lambda text: text if text in ("auto", "off") else int(text)
)
line_ranges = _expecting("lines such as 2,40-45", _line_ranges)
directions = _expecting(
    "COLUMN=up or COLUMN=down", lambda text: _pairs(text, _DIRECTIONS.__getitem__)
)
costs = _expecting("a processor, or costs such as div=14", _costs)
tunings = _expecting("settings such as population=500", lambda text: _pairs(text, _plain_value))
decimal_mark = one_of({"point": ".", "comma": ",", ".": ".", ",": ","})
separator = _expecting("one character, tab or space", lambda s: _SEPARATORS.get(s) or chr(ord(s)))
encoding = _expecting("an encoding such as cp1251", lambda text: codecs.lookup(text).name)
