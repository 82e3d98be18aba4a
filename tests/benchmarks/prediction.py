"""`Model.predict` beside `sympy.lambdify`, on many rows and on one.

python -m tests.benchmarks.prediction
"""

from timeit import repeat

import numpy as np
import pandas as pd
import sympy

from genomial import Model

from .publishing import command_line, markdown_table, show

NAMES = list("abcde")
FORMULAS = {
    "thermistor": "1/(1.1e-3 + 2.3e-4*log(a) + 8.8e-8*log(a)**3) - 273.15",
    "arithmetic": "4.1/(c*e*a**2/d + 1.5) - 6.6/(a + b/(e + 0.3))"
    " + 0.7*(b - 1.1)*(d + 2.2*c) + 1.1",
    "mixed": "2.5*exp(-0.3*a*b)*sin(1.7*c + 0.2) + 0.8*log(d + 0.4)/sqrt(e) + 1.3*tanh(a - 0.9*d)"
    " - 0.05*b**1.7*c + 0.6*cos(0.4*e*a) + 3.1",
}


def best_of(call, number=1):
    return min(repeat(call, number=number, repeat=15)) / number


def timings(model, X):
    function = sympy.lambdify(sympy.symbols(NAMES), model.to_sympy(), "numpy")
    frame, row = pd.DataFrame(X, columns=NAMES), X[0].tolist()
    np.testing.assert_allclose(model.predict(X), function(*X.T), rtol=1e-9, atol=1e-9)
    ours, theirs = best_of(lambda: model.predict(X)), best_of(lambda: function(*X.T))
    return [
        *(f"{1e3 * seconds:.1f} ms" for seconds in (theirs, ours)),
        f"{theirs / ours:.1f}",
        f"{1e3 * best_of(lambda: model.predict(frame)):.1f} ms",
        f"{1e6 * best_of(lambda: model.predict(row), 1000):.1f} µs",
    ]


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    options = parser.parse_args(arguments)
    X = np.random.default_rng(0).uniform(0.5, 3, (options.rows, len(NAMES)))
    models = {name: Model.parse(text, NAMES) for name, text in FORMULAS.items()}
    table = [[name, model.size, *timings(model, X)] for name, model in models.items()]
    header = ["formula", "size", f"lambdify, {options.rows:,} rows", "predict", "ratio"]
    show("prediction", markdown_table([*header, "from a frame", "one row"], table), options)


if __name__ == "__main__":
    main()
