"""Compiling an exported header on this machine, and running it on rows."""

from __future__ import annotations

from math import inf

import numpy as np
from cffi import FFI

from genomial.core.arrays import Floats
from genomial_codegen.compiler import load_library
from genomial_codegen.export.c_header import DTYPES, c_header
from genomial_codegen.export.formula import Formula


def run_c(formula: Formula, columns: Floats, dtype: str) -> Floats:
    """What the header returns on each row, NaN and infinity included."""
    # Only numbers go to the compiler, so the inputs lose their names.
    plain = formula._replace(names=tuple(f"x{i}" for i in range(len(columns))), ranges=None)
    signature = f"void run(long long rows, const {dtype} *x, double *out)"
    loop = f"for (long long i = 0; i < rows; i++) out[i] = model(x + i * {len(columns)});"
    ffi = FFI()
    ffi.cdef(f"{signature};")
    header = c_header(plain, "model", dtype, self_test=False, tolerance=inf)
    library = load_library(ffi, f"{header}\n{signature} {{ {loop} }}\n", ("-ffp-contract=off",))
    with np.errstate(over="ignore"):
        rows = np.ascontiguousarray(columns.T, DTYPES[dtype][1])
    values = np.empty(len(rows))
    library.run(
        len(rows),
        ffi.from_buffer(f"{dtype}[]", rows.data),
        ffi.from_buffer("double[]", values.data),
    )
    return values
