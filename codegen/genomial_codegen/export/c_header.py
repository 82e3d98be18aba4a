"""A model as one C99 header."""

from __future__ import annotations

import re
from zlib import crc32

import numpy as np

from genomial.core.arrays import Floats
from genomial.core.evaluation.reference import evaluate, values_of
from genomial_codegen.export.formula import Formula, check_name, comment
from genomial_codegen.export.precision import (
    UNKNOWN_RANGE,
    check_float,
    output_scale,
    points_in_ranges,
    rounding_bounds,
)
from genomial_codegen.notation.c import C_FLOAT, C
from genomial_codegen.notation.printer import Notation, write_steps

DTYPES: dict[str, tuple[Notation, type[np.floating]]] = {
    "double": (C, np.float64),
    "float": (C_FLOAT, np.float32),
}

_TEST_VECTORS = 16
_TEST_SLACK = 4  # units of rounding at each node, for other maths libraries and fused multiply-adds
_LOOSEST_SLACK = 0.01  # as a share of the result
_TAKEN = re.compile(
    # Keywords of C and C++.
    r"""align(as|of)|and(_eq)?|asm|auto|bit(and|or)|bool|break|case|catch|char(8_t|16_t|32_t)?|class
    |compl|concept|const(eval|expr|init)?|(const|dynamic|reinterpret|static)_cast|continue
    |co_(await|return|yield)|decltype|default|delete|do|double|else|enum|explicit|export|extern
    |false|float|for|friend|goto|if|inline|int|long|mutable|namespace|new|noexcept|not(_eq)?
    |nullptr|operator|x?or(_eq)?|private|protected|public|register|requires|restrict|return|short
    |(un)?signed|sizeof|static(_assert)?|std|struct|switch|template|this|thread_local|throw|true
    |try|type(def|id|name|of)|union|using|virtual|void|volatile|while"""
    # What math.h declares, in any precision.
    r"""|(a?(cos|sin|tan)h?|atan2|cbrt|ceil|copysign|drem|erfc?|exp(2|10|m1)?|fabs|fdim|finite|floor
    |fm(a|ax|in|od)|frexp|[lt]?gamma|hypot|ilogb|isinf|isnan|[jy][01n]|ldexp|l{0,2}(rint|round)
    |log(2|10|1p|b)?|modf|nan|nearbyint|next(after|toward)|pow|rem(ainder|quo)|scalb(l?n)?
    |significand|sincos|sqrt|trunc)[fl]?|fpclassify|is(finite|normal|unordered|(greater|less)(equal)?|lessgreater)
    |sign(bit|gam)|(float|double|size|wchar)_t|INFINITY|NAN|NULL|HUGE_VAL[FL]?|(FP|M)_[A-Z0-9_]+"""
    # Built into compilers or Arduino, or used by the header itself.
    r"""|l{0,2}abs|div|min|max|sq|map|index|exit|free|main|setup|loop|x|i|off|failures|inputs
    |outputs|slack|math_errhandling|linux|unix|[fs]?n?printf|puts|str(len|cmp|cpy|cat|chr)
    |mem(cpy|set|cmp)|is(alpha|digit|space)|to(upper|lower)|[mc]alloc|abort""",
    re.VERBOSE,
)


def c_header(
    formula: Formula, name: str, dtype: str, self_test: bool, tolerance: float | None
) -> str:
    check_name(name, "C", _TAKEN.fullmatch)
    if dtype == "float":
        check_float(formula, tolerance)
    code = _function(formula, name, dtype) + (_self_test(formula, name, dtype) if self_test else "")
    # With the checksum, two different models of one name clash loudly, and neither is skipped.
    guard = f"GENOMIAL_{name.upper()}_{crc32(code.encode()):08X}"
    return (
        f"{comment(formula, '//', 'x[{}]'.format)}\n#ifndef {guard}\n#define {guard}\n\n"
        f"#include <math.h>\n\n{code}\n#endif\n"
    )


def _function(formula: Formula, name: str, dtype: str) -> str:
    count = len(formula.names)
    steps, result = write_steps(
        formula.program, DTYPES[dtype][0], [f"x[{i}]" for i in range(count)]
    )
    body = [f"const {dtype} {step} = {text};" for step, text in steps]
    body += [] if formula.program.inputs else ["(void)x;"]
    lines = "".join(f"    {line}\n" for line in [*body, f"return {result};"])
    return f"static inline {dtype} {name}(const {dtype} x[{max(count, 1)}])\n{{\n{lines}}}\n"


@np.errstate(all="ignore")
def _test_vectors(formula: Formula, scalar: type[np.floating]) -> tuple[Floats, Floats, Floats]:
    """Inputs, outputs and slacks, at points where right code passes and wrong code would not."""
    points = points_in_ranges(formula, 16 * _TEST_VECTORS).astype(scalar)
    points = points[:, np.sort(np.unique(points, axis=1, return_index=True)[1])]
    outputs = values_of(formula.program, points.astype(float))
    slacks = _TEST_SLACK * rounding_bounds(formula, points.astype(float), scalar)
    is_fair = abs(evaluate(formula.program, points, scalar) - outputs) <= slacks
    is_fair &= np.isfinite(points).all(axis=0)
    if is_fair.any():
        scales = np.maximum(output_scale(outputs[is_fair]), abs(outputs[is_fair]))
        is_fair[is_fair] = (slacks[is_fair] <= _LOOSEST_SLACK * scales) | (scales == 0)
    if not is_fair.any():
        raise ValueError(
            "self_test found no inputs where the formula is defined and rounding leaves a result "
            "worth testing. Give the model suitable ranges with `with_ranges`, or use 'double'."
        )
    kept = np.flatnonzero(is_fair)[:_TEST_VECTORS]
    return points[:, kept], outputs[kept], slacks[kept]


def _self_test(formula: Formula, name: str, dtype: str) -> str:
    notation, scalar = DTYPES[dtype]
    points, outputs, slacks = _test_vectors(formula, scalar)
    where = "within its ranges" if formula.ranges else "from {} to {}".format(*UNKNOWN_RANGE)

    def listed(values: list[float]) -> str:
        return ", ".join(map(notation.number, values or [0]))

    count, width = len(outputs), max(len(points), 1)
    rows = "".join(f"        {{{listed(row)}}},\n" for row in points.T.tolist())
    return f"""
// Runs {name} on {count} reference inputs {where}.
// Returns how many results are wrong, so 0 is a pass.
static inline int {name}_self_test(void)
{{
    static const {dtype} inputs[{count}][{width}] = {{
{rows}    }};
    static const {dtype} outputs[{count}] = {{{listed(outputs.tolist())}}};
    static const {dtype} slack[{count}] = {{{listed([float(f"{s:.2g}") for s in slacks])}}};
    int failures = 0;
    for (int i = 0; i < {count}; i++) {{
        const {dtype} off = {name}(inputs[i]) - outputs[i];
        failures += !(off <= slack[i] && -off <= slack[i]);
    }}
    return failures;
}}
"""
