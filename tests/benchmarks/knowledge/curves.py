"""Operations that `+ - * /` need for a tolerance on six curves, beside the minimax polynomial's.

python -m tests.benchmarks.knowledge.curves
"""

from time import perf_counter

import numpy as np
from numpy.polynomial import chebyshev, polynomial
from scipy.optimize import linprog

from genomial import Regressor

from ..publishing import command_line, markdown_table, show

ROWS = 1000
# NIST's ITS-90 reference function for a type K thermocouple above 0 °C, in mV.
TYPE_K = (
    *(-1.7600413686e-2, 3.8921204975e-2, 1.8558770032e-5, -9.9457592874e-8, 3.1840945719e-10),
    *(-5.6072844889e-13, 5.6075059059e-16, -3.2020720003e-19, 9.7151147152e-23, -1.2104721275e-26),
)


def thermistor(share):
    adc = 260 + 3440 * share
    log_ohms = np.log(10_000 * adc / (4095 - adc))
    return adc, 1 / (1.129148e-3 + 2.34125e-4 * log_ohms + 8.76741e-8 * log_ohms**3) - 273.15


def thermocouple(share):
    celsius = 1372 * share
    bump = 0.1185976 * np.exp(-1.183432e-4 * (celsius - 126.9686) ** 2)
    return polynomial.polyval(celsius, TYPE_K) + bump, celsius


def height(share):
    hectopascals = 300 + 800 * share
    return hectopascals, 44330 * (1 - (hectopascals / 1013.25) ** 0.1903)


def srgb(light):
    return light, np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


CURVES = {
    "thermistor, -17 to 101 °C": (thermistor, (0.5, 0.1, 0.01)),
    "type K thermocouple, 0 to 1372 °C": (thermocouple, (2, 1, 0.5)),
    "height from 300 to 1100 hPa, in m": (height, (10, 1, 0.1)),
    "sRGB from light, 0 to 1": (srgb, (0.02, 0.004, 0.002)),
    "atan, 0 to 1": (lambda x: (x, np.arctan(x)), (1e-3, 1e-4, 1e-5)),
    "tanh, 0 to 4": (lambda x: (4 * x, np.tanh(4 * x)), (1e-2, 1e-3, 1e-4)),
}


def polynomial_operations(x, y, tolerance):
    """Horner's two for each degree of the lowest minimax polynomial, by linear programming."""
    unit, ones = np.interp(x, [x.min(), x.max()], [-1, 1]), np.ones((len(x), 1))
    for degree in range(1, 60):
        basis = chebyshev.chebvander(unit, degree)
        limits = np.block([[basis, -ones], [-basis, -ones]]), np.concatenate([y, -y]) / tolerance
        if linprog(np.eye(degree + 2)[-1], *limits, bounds=(None, None)).fun <= 1:
            return 2 * degree
    raise ValueError(f"no polynomial comes within {tolerance}")


def our_operations(x, y, tolerance, options):
    """None if the tolerance is missed."""
    settings = {"tolerance": tolerance, "loss": options.loss, "generations": options.generations}
    model = (
        Regressor(operators=["sub", "div"], random_state=options.seed, **settings).fit(x, y).model_
    )
    return model.size // 2 if abs(model.predict(x) - y).max() <= tolerance else None


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("--curves", type=int, default=len(CURVES))
    parser.add_argument("--generations", type=int)
    parser.add_argument("--loss", default="max")
    parser.add_argument("--seed", type=int, default=0)
    options, rows = parser.parse_args(arguments), []
    for name, (curve, tolerances) in list(CURVES.items())[: options.curves]:
        (x, y), start = curve(np.linspace(0, 1, ROWS)), perf_counter()
        ours = [our_operations(x, y, tolerance, options) for tolerance in tolerances]
        seconds = (perf_counter() - start) / len(tolerances)
        theirs = [polynomial_operations(x, y, tolerance) for tolerance in tolerances]
        cells = (", ".join(map(str, each)) for each in (tolerances, ours, theirs))
        rows.append([name, *cells, f"{seconds:.1f} s"])
    header = ["curve", "tolerances", "our operations", "the polynomial's", "a fit"]
    show("curves", markdown_table(header, rows), options)


if __name__ == "__main__":
    main()
