"""MathML, which browsers typeset by themselves.

The printer reads a leading `-` as a sign, so signs stay bare hyphens until the last step.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape

from genomial.core.language.program import Program
from genomial_codegen.export.formula import printable
from genomial_codegen.notation.printer import ARITHMETIC, ATOMS, Binding, Notation, Spelling, write
from genomial_codegen.notation.readable import READABLE

_PLUS, _MINUS = '<mo form="infix">+</mo>', '<mo form="infix">&minus;</mo>'
_BRACKETS = "<mrow><mo>(</mo>{}<mo>)</mo></mrow>"
# A browser's default may be no mathematical font, and then brackets and roots have the wrong size.
_FONTS = "Latin Modern Math,STIX Two Math,Cambria Math,DejaVu Math TeX Gyre,math"
_OPENING = f'<math displaystyle="true" style="font-family:{_FONTS}">'
_FUNCTION_NAMES = {"log": "ln", "sign": "sgn", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}


def mathml(program: Program, names: Sequence[str]) -> str:
    """One `<math>` element for each outermost term, since a line cannot break inside one."""
    symbols = {index: _symbol(names[index]) for index in program.inputs}
    text = write(program, MATHML, [symbols.get(index, "") for index in range(len(names))])
    terms, depth = [""], 0
    for piece in re.split(f"(</?mrow>|{re.escape(_PLUS)}|{_MINUS})", text):
        depth += (piece == "<mrow>") - (piece == "</mrow>")
        if piece in (_PLUS, _MINUS) and not depth:
            terms.append("")
        terms[-1] += piece.replace("-", '<mo form="prefix">&minus;</mo>')
    return "<wbr>".join(f"{_OPENING}{term}</math>" for term in terms)


def _symbol(name: str) -> str:
    """A letter, with any digits as a subscript. Anything else is text."""
    if parts := re.fullmatch(r"([A-Za-z])([0-9]*)", name):
        letter = f"<mi>{parts[1]}</mi>"
        return f"<msub>{letter}<mn>{parts[2]}</mn></msub>" if parts[2] else letter
    return f"<mtext>{escape(printable(name)).replace('-', '&#45;')}</mtext>"


def _number(value: float) -> str:
    mantissa, _, exponent = READABLE.number(abs(value)).partition("e")
    text = f"{'-' * (value < 0)}<mn>{mantissa}</mn>"
    if exponent:  # the space tells the printer that this is a product
        power = f"<mn>{exponent.replace('-', '&minus;')}</mn>"
        text += f" <mo>&times;</mo><msup><mn>10</mn>{power}</msup>"
    return text


def _call(name: str, arity: int) -> str:
    arguments = _BRACKETS.format("<mo>,</mo>".join(["{}"] * arity))
    return f'<mi mathvariant="normal">{name}</mi>{arguments}'


def _power(exponent: str) -> str:
    return f"<msup><mrow>{{}}</mrow><mrow>{exponent}</mrow></msup>"


MATHML = Notation(
    spellings={
        **{own: Spelling(_call(usual, 1)) for own, usual in _FUNCTION_NAMES.items()},
        "add": ARITHMETIC["add"]._replace(template=f"{{}}{_PLUS}{{}}"),
        "sub": ARITHMETIC["sub"]._replace(template=f"{{}}{_MINUS}{{}}"),
        "neg": ARITHMETIC["neg"],
        "mul": READABLE.spellings["mul"]._replace(template="{}<mo>&sdot;</mo>{}"),
        "div": Spelling("<mfrac><mrow>{}</mrow><mrow>{}</mrow></mfrac>", Binding.POWER),
        "abs": Spelling("<mrow><mo>|</mo>{}<mo>|</mo></mrow>"),
        "sqrt": Spelling("<msqrt><mrow>{}</mrow></msqrt>", Binding.POWER),
        "square": Spelling(_power("<mn>2</mn>"), Binding.POWER, ATOMS),
        "cube": Spelling(_power("<mn>3</mn>"), Binding.POWER, ATOMS),
        "pow": Spelling(_power("{}"), Binding.POWER, (Binding.ATOM, Binding.SUM)),
    },
    number=_number,
    pi="<mi>&pi;</mi>",
    call=_call,
    has_compounds=True,
    brackets=_BRACKETS,
)
