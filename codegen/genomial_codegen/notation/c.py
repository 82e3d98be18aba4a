"""C99, in double precision."""

from math import pi

from genomial_codegen.notation.printer import ARITHMETIC, Binding, Notation, Spelling

_ATOMS = (Binding.ATOM, Binding.ATOM)

C = Notation(
    spellings={
        **ARITHMETIC,
        "abs": Spelling("fabs({})"),
        "square": Spelling("{0}*{0}", Binding.PRODUCT, _ATOMS),
        "cube": Spelling("{0}*{0}*{0}", Binding.PRODUCT, _ATOMS),
        "sign": Spelling("({0} > 0 ? 1.0 : {0} < 0 ? -1.0 : {0})"),
        # Unlike fmin and fmax, these pass a NaN on, as NumPy does.
        "min": Spelling("(({0} < {1}) | ({0} != {0}) ? {0} : {1})"),
        "max": Spelling("(({0} > {1}) | ({0} != {0}) ? {0} : {1})"),
    },
    number=lambda value: repr(float(value)),
    pi=repr(pi),
)
