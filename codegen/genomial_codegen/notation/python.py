"""Python source: on floats with `math`, and on arrays with NumPy."""

from genomial_codegen.notation.printer import ARITHMETIC, POWERS_AS_PRODUCTS, Notation, Spelling

#: Where `math` raises at an infinite result, these return it, since 1/(1 + exp(1000)) is 0.
HELPERS = {
    "div": """
def _div(a, b):
    return a / b if b else a * math.copysign(math.inf, b)
""",
    "exp": """
def _exp(a):
    try:
        return math.exp(a)
    except OverflowError:
        return math.inf
""",
    "log": """
def _log(a):
    return math.log(a) if a else -math.inf
""",
    "pow": """
def _pow(a, b):
    try:
        return math.pow(a, b) if a or not b < 0 else _pow(math.copysign(math.inf, a), -b)
    except OverflowError:
        return math.pow(math.copysign(1.0, a), b) * math.inf
""",
    "sign": """
def _sign(a):
    return 1.0 if a > 0 else -1.0 if a < 0 else a
""",
    "min": """
def _min(a, b):
    return a if a < b or math.isnan(a) else b
""",
    "max": """
def _max(a, b):
    return a if a > b or math.isnan(a) else b
""",
}

PYTHON = Notation(
    spellings={**ARITHMETIC, **POWERS_AS_PRODUCTS, "div": Spelling("_div({}, {})")},
    number=lambda value: repr(float(value)),
    pi="math.pi",
    function=lambda name: f"_{name}" if name in HELPERS else f"math.{name.replace('abs', 'fabs')}",
)

_NUMPY_NAMES = {"pow": "power", "min": "minimum", "max": "maximum"}
_NUMPY_NAMES |= {name: f"arc{name[1:]}" for name in ("asin", "acos", "atan")}

NUMPY = PYTHON._replace(
    # Two plain numbers would raise an error if divided with `/` by zero.
    spellings={**PYTHON.spellings, "div": Spelling("np.divide({}, {})")},
    pi="np.pi",
    function=lambda name: f"np.{_NUMPY_NAMES.get(name, name)}",
)
