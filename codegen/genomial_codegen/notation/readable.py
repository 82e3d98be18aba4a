"""Formulas for people, in the Python syntax that `Model.parse` reads."""

from genomial_codegen.notation.printer import ARITHMETIC, Binding, Notation, Spelling

_POWER = (Binding.ATOM, Binding.SIGN)


def _number(value: float) -> str:
    """The shortest text for a number. A parameter always shows a point or an exponent."""
    if isinstance(value, int) or not value or 1e-4 <= abs(value) < 1e6:
        return repr(value)
    scientific = (f"{value:.{decimals}e}" for decimals in range(17))
    mantissa, exponent = next(text for text in scientific if float(text) == value).split("e")
    return f"{mantissa}e{int(exponent)}"


READABLE = Notation(
    spellings={
        **ARITHMETIC,
        # Regrouping a product changes only its rounding, so a reader is spared the brackets.
        "mul": Spelling("{}*{}", Binding.PRODUCT, (Binding.PRODUCT, Binding.PRODUCT)),
        "square": Spelling("{}**2", Binding.POWER, _POWER),
        "cube": Spelling("{}**3", Binding.POWER, _POWER),
        "pow": Spelling("{}**{}", Binding.POWER, _POWER),
    },
    number=_number,
    pi="pi",
    has_compounds=True,
)
