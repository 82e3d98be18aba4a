"""Excel, LibreOffice Calc and Google Sheets."""

from __future__ import annotations

from genomial_codegen.notation.printer import ARITHMETIC, ATOMS, Binding, Notation, Spelling

MOST_CHARACTERS = 8192

# There -2^2 is 4 and ^ groups to the left, so signs and powers always get brackets.
_POWER = Spelling("{}^{}", Binding.POWER, ATOMS)
_SPELLINGS = {
    **{name: s._replace(template=s.template.replace(" ", "")) for name, s in ARITHMETIC.items()},
    "neg": Spelling("-{}", Binding.SIGN, ATOMS),
    "square": _POWER._replace(template="{}^2"),
    "cube": _POWER._replace(template="{}^3"),
    "pow": Spelling("IF({1}=0,1,{0}^{1})", needs=ATOMS),  # 0^0 is an error there
    "log": Spelling("LN({})"),
    "min": Spelling("MIN({},{})"),
    "max": Spelling("MAX({},{})"),
    # A cell has no names for steps, so these would repeat their arguments too often by definition.
    "pdiv": Spelling("IF({1}=0,1,{0}/{1})", needs=ARITHMETIC["div"].needs),
    "plog": Spelling("IF({0}=0,0,LN(ABS({0})))"),
}


def spreadsheet(separator: str, decimal: str) -> Notation:
    """The notation for a locale's argument separator and decimal mark."""
    return Notation(
        spellings={
            name: spelling._replace(template=spelling.template.replace(",", separator))
            for name, spelling in _SPELLINGS.items()
        },
        number=lambda value: repr(value).upper().removesuffix(".0").replace(".", decimal),
        pi="PI()",
        function=str.upper,
        constant_power=lambda exponent: _POWER if exponent else None,
        longest=MOST_CHARACTERS,
    )
