"""Known laws, and the tables drawn from them."""

import csv
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
import sympy

HERE = Path(__file__).parent
CLEAN_ROWS, NOISY_ROWS, NGUYEN_ROWS = 1_000, 10_000, 20


@dataclass(frozen=True, eq=False)
class Case:
    """One law at one level of noise. `truth` is over x0, x1, ..., and `clean` is its value."""

    suite: str
    name: str
    noise: float
    seed: int
    truth: sympy.Expr
    X: np.ndarray
    y: np.ndarray
    clean: np.ndarray


def inputs(count):
    return sympy.symbols(f"x:{count}")


def drawn(suite, path, noise, seed, rows=None):
    """Laws whose inputs are given as `name:low:high`, or `name:low:high:log` to span decades."""
    rows = rows or (NOISY_ROWS if noise else CLEAN_ROWS)
    for law in _read(path):
        rng = _rng(law, seed)
        names, columns = zip(*(_column(text, rows, rng) for text in law["variables"].split(";")))
        yield _case(suite, law, names, np.column_stack(columns), noise, seed, rng)


def tabulated(suite, path, noise, seed):
    """Laws whose inputs are in a table each, in the folder of the same name."""
    for law in _read(path):
        table = np.genfromtxt(
            path.with_suffix("") / f"{law['name']}.csv", delimiter=",", names=True
        )
        names = table.dtype.names[:-1]
        X = np.column_stack([table[name] for name in names])
        yield _case(suite, law, names, X, noise, seed, _rng(law, seed))


def cases(folder, suite, noise, seed):
    if suite == "Strogatz":
        return tabulated(suite, Path(folder) / "strogatz.csv", noise, seed)
    path = (Path(folder) if suite == "Feynman" else HERE) / f"{suite.lower()}.csv"
    return drawn(suite, path, noise, seed, NGUYEN_ROWS if suite == "Nguyen" else None)


def _read(path):
    return csv.DictReader(path.read_text(encoding="utf-8").splitlines())


def _rng(law, seed):
    return np.random.default_rng([seed, crc32(law["name"].encode())])


def _column(text, rows, rng):
    name, low, high, *is_log = text.split(":")
    low, high, share = float(low), float(high), rng.random(rows)
    return name, low * (high / low) ** share if is_log else low + (high - low) * share


def _case(suite, law, names, X, noise, seed, rng):
    symbols = inputs(len(names))
    truth = sympy.sympify(law["formula"], dict(zip(names, symbols)))
    clean = sympy.lambdify(symbols, truth, "numpy")(*X.T)
    y = clean + noise * np.sqrt(np.mean(clean**2)) * rng.standard_normal(len(clean))
    return Case(suite, law["name"], noise, seed, truth, X, y, clean)
