"""The `Evaluator` that compiles each shape for its values, and leaves derivatives to the tape."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from cffi import FFI

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch
from genomial.core.language.alphabet import PARAMETER, input_index, input_symbol
from genomial.core.language.operators import Definitions, Operator
from genomial.core.language.program import assemble
from genomial_codegen import templates
from genomial_codegen.compiler import load_library
from genomial_codegen.notation.c import C
from genomial_codegen.notation.printer import write_steps
from genomial_codegen.tape.evaluator import TapeEvaluator

_RUN = "void run(int, double **, int, int64_t, int64_t, double *, double *, double *);"
_TILE = 128  # as in library.c
_MOST_SHAPES = 4096
# Without fused multiply-adds, the values are the tape's to the last bit.
_FLAGS = ("-ffp-contract=off",)
_NOTATION = C._replace(constant_power=lambda _: None)


class _Compiled(NamedTuple):
    """A function. Its library stays open for as long as this is kept."""

    ffi: Any
    library: Any
    number: int


_Shape = tuple[str, tuple[tuple[str, Operator], ...]]  # with the own operators, by symbol
_compiled: dict[_Shape, _Compiled] = {}


class FusedEvaluator(TapeEvaluator):
    def values(self, batch: Batch, columns: Floats) -> Floats:
        """`columns` may have any strides, so a table in row order is never transposed."""
        columns = np.require(columns, float, "A")
        generic = [_renumbered(shape, batch.definitions) for shape in batch.shapes]
        functions = _functions({shape for shape, _ in generic})
        values = np.empty((len(generic), columns.shape[1]))
        start, (across, down) = columns.__array_interface__["data"][0], columns.strides
        for (shape, inputs), parameters, out in zip(generic, batch.parameters, values):
            ffi, library, number = functions[shape]
            pointers = [ffi.cast("double *", start + index * across) for index in inputs]
            arrays = np.ascontiguousarray(parameters), np.empty(len(inputs) * _TILE), out
            buffers = [ffi.from_buffer("double[]", array) for array in arrays]
            library.run(number, pointers, len(inputs), down // columns.itemsize, len(out), *buffers)
        return values


def _renumbered(shape: str, definitions: Definitions) -> tuple[_Shape, list[int]]:
    """The shape with its inputs numbered as they appear, and which they were.

    So `sin($3)` and `sin($7)` share one compiled function.
    """
    inputs = [index for index in map(input_index, dict.fromkeys(shape)) if index is not None]
    numbering = {ord(input_symbol(old)): input_symbol(new) for new, old in enumerate(inputs)}
    own = tuple((each.symbol, each) for each in definitions if each.symbol in shape)
    return (shape.translate(numbering), own), inputs


def _functions(shapes: set[_Shape]) -> dict[_Shape, _Compiled]:
    """Those compiled before, and one new library for all the rest."""
    found = {shape: known for shape in shapes if (known := _compiled.get(shape))}
    if missing := sorted(shapes - found.keys(), key=lambda each: each[0]):
        ffi = FFI()
        ffi.cdef(_RUN)
        library = load_library(ffi, _source(missing), _FLAGS)
        found |= {shape: _Compiled(ffi, library, number) for number, shape in enumerate(missing)}
        if len(_compiled) > _MOST_SHAPES:
            _compiled.clear()
        _compiled.update(found)
    return found


def _source(shapes: Iterable[_Shape]) -> str:
    formulas = {f"formula{number}": shape for number, shape in enumerate(shapes)}
    functions = "\n".join(_function(name, *shape) for name, shape in formulas.items())
    return templates.fill("fused/library.c", formulas=functions, names=", ".join(formulas))


def _function(name: str, shape: str, own: Iterable[tuple[str, Operator]]) -> str:
    """Each parameter is printed as a further input, so that equal ones are not taken for one."""
    inputs = [f"x[{index}][row]" for index in assemble(shape, (), 0).inputs]
    symbols = map(input_symbol, count(len(inputs)))
    lifted = "".join(next(symbols) if symbol == PARAMETER else symbol for symbol in shape)
    inputs += [f"p[{index}]" for index in range(shape.count(PARAMETER))]
    steps, result = write_steps(
        assemble(lifted, (), len(inputs), tuple(each for _, each in own)), _NOTATION, inputs
    )
    lines = "".join(f"        const double {step} = {text};\n" for step, text in steps)
    return templates.fill("fused/formula.c", name=name, steps=lines, result=result)
