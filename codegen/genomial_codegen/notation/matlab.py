"""MATLAB and Octave, element by element."""

from math import inf

from genomial.core.language.operators import OPERATORS
from genomial_codegen.notation.printer import ARITHMETIC, ATOMS, Binding, Notation, Spelling

#: MATLAB turns complex outside a function's domain, and its min and max skip a NaN.
HELPERS = {
    "within": """
function a = within(a, low, high)
    a(a < low | a > high) = NaN;
end
""",
    "real_power": """
function y = real_power(a, b)
    y = abs(a).^b .* (1 - 2 * (a < 0 & mod(b, 2) == 1));
    y(a < 0 & b ~= round(b)) = NaN;
end
""",
    "keeping_nan": """
function y = keeping_nan(y, a, b)
    y(isnan(a) | isnan(b)) = NaN;
end
""",
}

MATLAB = Notation(
    spellings={
        **ARITHMETIC,
        "mul": ARITHMETIC["mul"]._replace(template="{} .* {}"),
        "div": ARITHMETIC["div"]._replace(template="{} ./ {}"),
        "square": Spelling("{}.^2", Binding.POWER, ATOMS),
        "cube": Spelling("{}.^3", Binding.POWER, ATOMS),
        **{
            name: Spelling(f"{name}(within({{}}, {operator.domain[0]}, {operator.domain[1]}))")
            for name, operator in OPERATORS.items()
            if operator.domain != (-inf, inf)
        },
        "pow": Spelling("real_power({}, {})"),
        **{f: Spelling(f"keeping_nan({f}({{0}}, {{1}}), {{0}}, {{1}})") for f in ("min", "max")},
    },
    number=lambda value: repr(float(value)),
    pi="pi",
)
