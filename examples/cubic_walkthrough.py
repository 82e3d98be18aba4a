"""A textbook run of Koza's GP on a cubic, with a log line for each generation."""

import numpy as np

import genomial as gm

x = np.arange(1.0, 101)
TABLE = {"x": x}, x**3 - x**2 + x - 4
SETTINGS = {
    "operators": ["sub", "pdiv"],
    "loss": "absolute",
    "generations": 100,
    "strategy": gm.Koza(
        population=500,
        tournament=2,
        crossover=0.87,
        mutation=0.08,
        first_depths=(1, 5),
        constants=(-1, 5),
    ),
}


def log(snapshot):
    print(f"generation {snapshot.generation}: MAE {snapshot.error:.3g}")
    return snapshot.error < 1e-6


if __name__ == "__main__":
    search = gm.Regressor(**SETTINGS, callback=log, random_state=0).fit(*TABLE)
    print(search.model_.to_sexpr())
    print(f"Stopped after {len(search.history_)} generations. Published: 25.5 on average.")
