"""A model as the fields of a document."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf
from typing import Any

from genomial.core.language.alphabet import PARAMETER, literal_value
from genomial.core.language.program import Program
from genomial.core.search.demands import Demands
from genomial.inputs.ranges import read_ranges
from genomial.models.model import Model
from genomial.saving.codec import decode, encode


@dataclass(frozen=True)
class _Saved:
    """`shown` holds the program's parameters as they are printed.

    JSON has no infinity, so null stands for such a standard error.
    """

    names: tuple[str, ...]
    program: str
    shown: tuple[float | int, ...]
    loss: str
    error: float | None
    max_error: float | None
    ranges: tuple[tuple[float, float], ...] | None
    is_clamped: bool
    standard_errors: tuple[float | None, ...] | None
    demands: Demands


def model_fields(model: Model) -> dict[str, Any]:
    plain = model._unclamped or model
    program, rounded = plain.program, plain._rounded or plain.program
    values = iter(rounded.parameters)
    symbols = (rounded.shape[node] for node in program.slots)
    shown = tuple(next(values) if each == PARAMETER else literal_value(each) for each in symbols)
    scores = plain.loss, plain.error, plain.max_error
    errors = plain.standard_errors
    doubts = None if errors is None else tuple(e if e < inf else None for e in errors)
    saved = _Saved(
        plain.names,
        str(program),
        shown,
        *scores,
        plain._ranges,
        plain is not model,
        doubts,
        plain._demands,
    )
    return {"formula": str(plain), **encode(saved)}


def model_from(fields: Any, place: str = "") -> Model:
    saved: _Saved = decode(_Saved, fields, place)
    program, ranges = Program(saved.program, len(saved.names)), saved.ranges
    if ranges is not None:
        if len(ranges) != len(saved.names):
            raise ValueError("ranges should have one pair for each name.")
        ranges = read_ranges(dict(zip(saved.names, ranges)), saved.names, {})
    scores = saved.loss, saved.error, saved.max_error
    errors = saved.standard_errors
    doubts = None if errors is None else tuple(inf if e is None else e for e in errors)
    if not all(0 <= index < len(saved.names) for index, _ in saved.demands.trends):
        raise ValueError("demands.trends refers to inputs that it does not name.")
    model = Model(
        program,
        saved.names,
        *scores,
        doubts,
        _ranges=ranges,
        _rounded=_as_shown(program, saved),
        _demands=saved.demands,
    )
    return model.clamped() if saved.is_clamped else model


def _as_shown(program: Program, saved: _Saved) -> Program:
    """A file must not be able to print one formula and compute another."""
    if len(saved.shown) != len(program.parameters):
        raise ValueError("shown should have one number for each parameter.")
    words = program.words
    for node, value, shown in zip(program.slots, program.parameters, saved.shown):
        if all(shown != float(f"{value:.{decimals}e}") for decimals in range(17)):
            raise ValueError(f"shown has {shown!r:.30}, which is no rounding of {value!r}.")
        words[node] = repr(shown)
    return Program("; ".join([*program.sources, " ".join(words)]), program.n_inputs)
