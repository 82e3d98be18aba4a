"""The kernel's C source: the template, filled from the operator and loss tables."""

from __future__ import annotations

from collections.abc import Iterator

from genomial.core.evaluation.losses import DEGREES, formulas
from genomial.core.language import alphabet
from genomial.core.language.definitions import partial_formulas
from genomial.core.language.operators import OPERATORS, Operator
from genomial.core.language.program import Program, apply, variable
from genomial_codegen import templates
from genomial_codegen.notation.c import C
from genomial_codegen.notation.printer import write, write_together

_TILE = 128
# Two such calls in one loop would each wait for the other, so each gets a loop of its own.
_CALLED = ("exp", "log", "pow", "sin", "cos", "tan", "tanh", "asin", "acos", "atan")
_ARGUMENTS = ("a[row]", "b[row]", "c[row]", "d[row]")


def interface() -> str:
    return templates.read("tape/kernel.h")


def source() -> str:
    kernel = templates.fill(
        "tape/kernel.c",
        interface=interface(),
        tile=_TILE,
        alphabet="\n".join(_alphabet()),
        values="\n".join(_value_cases()),
        adjoints="\n".join(_adjoint_cases()),
        losses="\n".join(_loss_cases()),
    )
    return kernel + templates.fill("tape/shared.c", penalties="\n".join(_penalty_cases()))


def own_source(operator: Operator) -> str:
    call = apply(operator, *(variable(index, 4) for index in range(operator.arity)))

    def assignments(programs: list[Program]) -> str:
        steps, results = write_together(programs, C, _ARGUMENTS, "t{}[row]", _CALLED)
        places = (f"{name}[row]" for name in ("v", "by_a", "by_b", "by_c", "by_d"))
        tiles = [f"double t{number}[{_TILE}];" for number in range(len(steps))]
        loops = [f"EACH_ROW {place} = {text};" for place, text in [*steps, *zip(places, results)]]
        return "\n".join(f"        {line}" for line in tiles + loops)

    both = assignments([call, *partial_formulas(operator)])
    return templates.fill(
        "tape/own.c", tile=_TILE, value=assignments([call]), value_and_slopes=both
    )


def _alphabet() -> Iterator[str]:
    yield f"enum {{ {', '.join(name.upper() for name in OPERATORS)} }};"
    arities = ", ".join(map(str, alphabet.by_code(alphabet.ARITY.__getitem__, 0)[:-1]))
    yield f"static const signed char ARITY[] = {{ {arities} }};"
    yield f"#define MOST_ARITY {alphabet.MOST_ARITY}"
    yield f"#define FIRST_OWN {alphabet.FIRST_OWN}"
    yield f"#define PARAMETER {ord(alphabet.PARAMETER)}"
    yield f"#define PI {ord(alphabet.PI)}"
    yield f"#define PI_VALUE {C.pi}"
    yield f"#define FIRST_INPUT {alphabet.FIRST_INPUT}"
    yield f"#define MAX_INPUTS {alphabet.MAX_INPUTS}"
    yield f"#define LITERAL_ZERO {alphabet.LITERAL_ZERO}"


def _value_cases() -> Iterator[str]:
    for name, operator in OPERATORS.items():
        call = apply(name, *(variable(index, 4) for index in range(operator.arity)))
        yield f"    case {name.upper()}: EACH_ROW v[row] = {write(call, C, _ARGUMENTS)}; break;"


def _adjoint_cases() -> Iterator[str]:
    for name, operator in OPERATORS.items():
        for argument, partial in enumerate(partial_formulas(operator)):
            slope = write(partial, C, (*_ARGUMENTS[: operator.arity], "v[row]"))
            loop = f"EACH_ROW out[row] = finite_or_zero(g[row]*({slope})); break;"
            body = "return g;" if slope == C.number(1) else loop
            yield f"    case MOST_ARITY * {name.upper()} + {argument}: {body}"


def _loss_cases() -> Iterator[str]:
    for degree in DEGREES:
        penalty, weight = (write(formula, C, ("r[row]", "s")) for formula in formulas(degree))
        yield f"    case {degree}:"
        yield f"        EACH_ROW total[row] += w[row]*({penalty});"
        yield f"        EACH_ROW root[row] = sqrt(w[row]*({weight}));"
        yield "        break;"


def _penalty_cases() -> Iterator[str]:
    for degree in DEGREES:
        penalty = write(formulas(degree)[0], C, ("(y[row] - v[row])", "0"))
        yield f"    case {degree}:"
        yield "#pragma omp simd reduction(+ : total)"
        yield f"        EACH_ROW total += w[row]*({penalty});"
        yield "        break;"
