"""The constant fitter against NIST's certified nonlinear regressions.

python -m tests.benchmarks.nist DATA/nist
"""

import math
import re
from pathlib import Path

import numpy as np

from genomial import Model

from .publishing import command_line, show

DIGITS = 6
WAVES = re.compile(r"\(([^()]+)\)\*cos\( (\S+) \) \+ \(([^()]+)\)\*sin\( \2 \)")


def read(path):
    """The formula, its two sets of starting values, the rows, and the certified residual sum."""
    text = path.read_text(encoding="ascii")
    response, formula = re.search(
        r"^\s*(y|log\[y\])\s*=(.*?)\+\s*e\s*$", text, re.M | re.S
    ).groups()
    formula = formula.translate(str.maketrans("[]", "()")).replace("arctan", "atan")
    # A number with a point would be fitted, and those in NIST's formulas are fixed.
    formula = re.sub(r"(?<!\d)0?\.5\b", "(1/2)", formula)
    starts = re.findall(r"^\s*(b\d+)\s*=\s*(\S+)\s+(\S+)", text, re.M)
    certified = float(re.search(r"Residual Sum of Squares:\s*(\S+)", text)[1])
    y, *inputs = np.loadtxt(path, skiprows=60, unpack=True)
    return formula, starts, np.transpose(inputs), y if response == "y" else np.log(y), certified


def one_wave(match):
    """A program cannot use one parameter twice, so p*cos(u) + q*sin(u) becomes a*cos(u - b)."""
    p, angle, q = float(match[1]), match[2], float(match[3])
    return f"{math.hypot(p, q)!r}*cos({angle} - {math.atan2(q, p)!r})"


def digits_reached(path):
    """From each start, how many digits of the certified residual sum of squares are matched."""
    formula, starts, X, y, certified = read(path)
    names = ["x"] if X.shape[1] == 1 else ["x1", "x2"]
    for which in (1, 2):
        values = {start[0]: float(start[which]) for start in starts}
        text = re.sub(r"b\d+", lambda name, values=values: f"({values[name[0]]!r})", formula)
        text = WAVES.sub(one_wave, text)
        squares = Model.parse(text, names).refit(X, y).error ** 2 * len(y)
        yield min(11, -np.log10(abs(squares / certified - 1) + 1e-16))


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args(arguments)
    digits = {
        path.stem: list(digits_reached(path)) for path in sorted(options.folder.glob("*.dat"))
    }
    lines = []
    for start in (0, 1):
        misses = [name for name, reached in digits.items() if not reached[start] >= DIGITS]
        count = f"{len(digits) - len(misses)} of {len(digits)}"
        lines.append(f"- From start {start + 1}: {count}. Missed: {', '.join(misses) or 'none'}.")
    show("nist", "\n".join(lines), options)


if __name__ == "__main__":
    main()
