"""The `Evaluator` that calls the tape kernel."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from cffi import FFI

from genomial.core.arrays import Floats
from genomial.core.evaluation.evaluator import Batch, NormalEquations
from genomial.core.evaluation.objective import Objective
from genomial.core.evaluation.reference import summed_in_numpy
from genomial.core.language.alphabet import OWN_SYMBOLS
from genomial.core.language.operators import Definitions, Operator
from genomial.core.language.program import Program
from genomial_codegen.compiler import load_library
from genomial_codegen.tape.source import interface, own_source, source

_NODES_AT_A_TIME = 1 << 17  # in `losses`, where each may need a kilobyte


class TapeEvaluator:
    """Runs a batch in C. It holds no state, so threads may share it and it can be pickled."""

    @classmethod
    def compiled(cls) -> TapeEvaluator:
        """An evaluator whose kernel is ready. Raises `CompileError` if it cannot be built."""
        _load_kernel()
        return cls()

    def values(self, batch: Batch, columns: Floats) -> Floats:
        values = np.empty((len(batch.shapes), columns.shape[1]))
        _run("values", batch, columns, values)
        return values

    def losses(self, batch: Batch, objective: Objective) -> Floats:
        if objective.loss.function:
            rows = (slice(row, row + 1) for row in range(len(batch.shapes)))
            values = (self.values(batch.part(row), objective.columns)[0] for row in rows)
            return np.array([objective.error(objective.target - each) for each in values])
        losses, degree = np.zeros(len(batch.shapes)), objective.loss.degree
        ffi, kernel = _load_kernel()
        count = max(1, _NODES_AT_A_TIME * len(losses) // (1 + sum(map(len, batch.shapes))))
        for part in (slice(start, start + count) for start in range(0, len(losses), count)):
            some = batch.part(part)
            steps = sum(map(len, some.shapes)) + len(some.shapes)
            memory = ffi.from_buffer(np.empty(kernel.losses_bytes(steps), np.uint8))
            arguments = steps, memory, objective.target, objective.charges, degree, losses[part]
            _run("losses", some, objective.columns, *arguments)
        return losses

    def ranges(self, batch: Batch, columns: Floats) -> tuple[Floats, Floats]:
        lows, highs = np.empty((2, sum(map(len, batch.shapes))))
        _run("ranges", batch, columns, lows, highs)
        return lows, highs

    def trace(self, program: Program, columns: Floats) -> tuple[Floats, Floats]:
        values, adjoints = np.empty((2, len(program), columns.shape[1]))
        batch = Batch([program.shape], np.array([program.parameters]), program.definitions)
        _run("trace", batch, columns, values, adjoints)
        return values, adjoints

    def variances(self, batch: Batch, columns: Floats, factors: Floats) -> tuple[Floats, Floats]:
        values, variances = np.empty((2, len(batch.shapes), columns.shape[1]))
        _run("variances", batch, columns, factors, values, variances)
        return values, variances

    def normal_equations(
        self, batch: Batch, objective: Objective, smoothing: Floats
    ) -> NormalEquations:
        if objective.loss.function:
            return summed_in_numpy(self, batch, objective, smoothing)
        count, width = batch.parameters.shape
        sums = np.empty(count), np.zeros((count, width, width)), np.zeros((count, width))
        arguments = objective.target, objective.charges, objective.loss.degree, smoothing, *sums
        _run("normal_equations", batch, objective.columns, *arguments)
        return NormalEquations(*sums)


def _run(function: str, batch: Batch, columns: Floats, *rest: Any) -> None:
    ffi, kernel = _load_kernel()

    def doubles(array: Floats) -> Any:
        return ffi.from_buffer("double[]", np.ascontiguousarray(array, float))

    columns = np.require(columns, float, "A")
    longest, width = max(map(len, batch.shapes), default=0), batch.parameters.shape[1]
    # A struct does not keep its pointers' buffers alive, so this dict must outlive the call.
    job = {
        "programs": len(batch.shapes),
        "tape": ffi.from_buffer("uint32_t[]", batch.nodes()),
        "parameters": doubles(batch.parameters),
        "width": width,
        "columns": ffi.cast("double *", columns.__array_interface__["data"][0]),
        "across": columns.strides[0] // columns.itemsize,
        "down": columns.strides[1] // columns.itemsize,
        "rows": columns.shape[1],
        "longest": longest,
        "own": _own_functions(batch.definitions) if batch.definitions else ffi.NULL,
        "workspace": ffi.from_buffer(np.empty(kernel.workspace_bytes(longest, width), np.uint8)),
    }
    others = [doubles(each) if isinstance(each, np.ndarray) else each for each in rest]
    getattr(kernel, function)(ffi.new("Job *", job), *others)


def _own_functions(definitions: Definitions) -> Any:
    ffi = _load_kernel()[0]
    functions = ffi.new("Own[]", len(OWN_SYMBOLS))
    for operator in definitions:
        functions[OWN_SYMBOLS.index(operator.symbol)] = _load_own(operator).own
    return functions


@cache
def _load_own(operator: Operator) -> Any:
    """Each has a small library of its own, which is built far sooner than the kernel."""
    return load_library(_load_kernel()[0], own_source(operator), keep=True)


def is_loaded() -> bool:
    return _load_kernel.cache_info().currsize > 0


@cache
def _load_kernel() -> tuple[Any, Any]:
    ffi = FFI()
    ffi.cdef(interface() + "void own(double *, const double *const *, double *const *);")
    return ffi, load_library(ffi, source(), keep=True)
