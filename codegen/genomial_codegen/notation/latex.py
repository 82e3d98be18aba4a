"""LaTeX, for maths mode with amsmath."""

from __future__ import annotations

import re
from collections.abc import Sequence

from genomial_codegen.notation.printer import ARITHMETIC, ATOMS, Binding, Notation, Spelling
from genomial_codegen.notation.readable import READABLE

_GREEK = re.compile(
    "alpha|beta|[gG]amma|[dD]elta|epsilon|zeta|eta|[tT]heta|iota|kappa|[lL]ambda|mu|nu|[xX]i|rho"
    "|[sS]igma|tau|[pP]hi|chi|[pP]si|[oO]mega"
)
_ESCAPES = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "#$%&_{}"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_FUNCTIONS = {
    **{name: rf"\{name}" for name in ("exp", "sin", "cos", "tan", "tanh")},
    **{name: rf"\arc{name[1:]}" for name in ("asin", "acos", "atan")},
    "log": r"\ln",
    "sign": r"\operatorname{{sgn}}",
}


def latex_names(names: Sequence[str]) -> list[str]:
    """Symbols, unless two names such as `x1` and `x_1` would then look the same."""
    symbols = list(map(_symbol, names))
    return symbols if len(set(symbols)) == len(names) else list(map(_text, names))


def _symbol(name: str) -> str:
    """A letter or a Greek letter's name, with any digits as a subscript. Anything else is text."""
    parts = re.fullmatch(r"([A-Za-z]+)_?([0-9]*)", name)
    if parts and (len(parts[1]) == 1 or _GREEK.fullmatch(parts[1])):
        letter = parts[1] if len(parts[1]) == 1 else f"\\{parts[1]}"
        return f"{letter}_{{{parts[2]}}}" if parts[2] else letter
    return _text(name)


def _text(name: str) -> str:
    printable = "".join(mark if mark.isprintable() else " " for mark in name)
    return rf"\text{{{printable.translate(_ESCAPES)}}}"


def _number(value: float) -> str:
    mantissa, _, exponent = READABLE.number(value).partition("e")
    return rf"{mantissa} \times 10^{{{exponent}}}" if exponent else mantissa


LATEX = Notation(
    spellings={
        **ARITHMETIC,
        **{
            name: Spelling(rf"{f}\left({{}}\right)", Binding.POWER)
            for name, f in _FUNCTIONS.items()
        },
        **{f: Spelling(rf"\{f}\left({{}}, {{}}\right)", Binding.POWER) for f in ("min", "max")},
        "mul": READABLE.spellings["mul"]._replace(template=r"{} \cdot {}"),
        "div": Spelling(r"\frac{{{}}}{{{}}}", Binding.POWER),
        "abs": Spelling(r"\left|{}\right|"),
        "sqrt": Spelling(r"\sqrt{{{}}}", Binding.POWER),
        "square": Spelling("{}^{{2}}", Binding.POWER, ATOMS),
        "cube": Spelling("{}^{{3}}", Binding.POWER, ATOMS),
        "pow": Spelling("{}^{{{}}}", Binding.POWER, (Binding.ATOM, Binding.SUM)),
    },
    number=_number,
    pi=r"\pi",
    function=lambda name: rf"\operatorname{{{{{name}}}}}".replace("_", r"\_"),
    has_compounds=True,
    brackets=r"\left({}\right)",
)
