"""Frozen data to JSON values and back, by its type hints.

A dataclass is an object, a tuple or a `Forest` is an array, and a `Program` is `[text, n_inputs]`,
with the definitions that it uses left to the document.
The types that may be built are fixed by the caller, never by the file.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache
from sys import float_info
from types import MappingProxyType, NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from genomial.core.classic.forest import Forest
from genomial.core.language.operators import OPERATORS, Vocabulary
from genomial.core.language.prefix import read_prefix
from genomial.core.language.program import Program

_LARGEST = 2**1000  # seeds are large, but every number must convert to a float
_DESCRIPTIONS = {
    int: "a whole number",
    float: "a finite number",
    str: "text",
    bool: "true or false",
    NoneType: "null",
}


def encode(value: Any) -> Any:
    """One level of a value that `json` does not know."""
    if isinstance(value, Program):
        return " ".join(value.words), value.n_inputs
    if isinstance(value, Forest):
        return list(value)
    if isinstance(value, np.generic):
        return value.item()
    return {field.name: getattr(value, field.name) for field in fields(value)}


def decode(
    kind: Any, value: Any, place: str, concrete: Mapping[Any, Any] = MappingProxyType({})
) -> Any:
    """`value` as a `kind`. `concrete` gives the class that stands for each protocol, and under
    `Vocabulary` the operators that programs may use.
    """
    kind = concrete.get(kind, kind)
    if kind in _DESCRIPTIONS:
        return _scalar(kind, value, place)
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        if value in arguments:
            return value
        raise ValueError(f"{place} should be one of {', '.join(map(repr, arguments))}.")
    if origin in (Union, UnionType):
        for option in arguments[1:]:
            with suppress(ValueError):
                return decode(option, value, place, concrete)
        return decode(arguments[0], value, place, concrete)
    if kind is Forest:
        return Forest.of(decode(tuple[Program, ...], value, place, concrete))
    if kind is Program:
        text, n_inputs = decode(tuple[str, int], value, place)
        return _built(read_prefix, place, text, n_inputs, concrete.get(Vocabulary, OPERATORS))
    if origin is dict:
        if not isinstance(value, dict):
            raise ValueError(f"{place} should be an object.")
        return {k: decode(arguments[1], each, f"{place}.{k}") for k, each in value.items()}
    if hasattr(kind, "__dataclass_fields__"):
        hints = _hints(kind)
        if not isinstance(value, dict) or (missing := hints.keys() - value.keys()):
            lacking = sorted(missing if isinstance(value, dict) else hints)
            raise ValueError(f"{place or 'it'} lacks {', '.join(lacking)}.")
        prefix = f"{place}." if place else ""
        parts = {k: decode(hint, value[k], prefix + k, concrete) for k, hint in hints.items()}
        return _built(kind, place, **parts)

    kinds = arguments if origin is tuple else tuple(_hints(kind).values())
    if isinstance(value, list) and kinds[-1] is ...:
        kinds = kinds[:1] * len(value)
    if not isinstance(value, list) or len(value) != len(kinds):
        raise ValueError(f"{place} is no array of the right length.")
    items = [decode(*pair, f"{place}[{k}]", concrete) for k, pair in enumerate(zip(kinds, value))]
    return tuple(items) if origin is tuple else kind(*items)


def _scalar(kind: type, value: Any, place: str) -> Any:
    if kind is float and type(value) in (int, float) and abs(value) <= float_info.max:
        return float(value)
    is_huge = isinstance(value, int) and abs(value) > _LARGEST
    if kind is not float and type(value) is kind and not is_huge:
        return value
    raise ValueError(f"{place} should be {_DESCRIPTIONS[kind]}.")


def _built(kind: Any, place: str, *arguments: Any, **keywords: Any) -> Any:
    try:
        return kind(*arguments, **keywords)
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


@cache
def _hints(kind: Any) -> dict[str, Any]:
    names = [field.name for field in fields(kind)] if is_dataclass(kind) else kind._fields
    hints = get_type_hints(kind)
    return {name: hints[name] for name in names}
