"""DEAP's quartic, with statistics for each generation and a hall of fame."""

import numpy as np

import genomial as gm

x = np.linspace(-1, 0.9, 20)
TABLE = {"x": x}, x**4 + x**3 + x**2 + x
SETTINGS = {
    "operators": ["sub", "pdiv", "neg", "sin", "cos"],
    "generations": 40,
    "strategy": gm.Koza(
        population=300,
        tournament=3,
        elite=0,
        crossover=0.5,
        mutation=0.1,
        first_depths=(1, 2),
        mutation_depths=(0, 2),
        branch_bias=None,
        constants=(-1, 1),
    ),
}

if __name__ == "__main__":
    search = gm.Regressor(**SETTINGS, random_state=1).fit(*TABLE)
    columns = [f"{of}_{what}" for of in ("error", "size") for what in ("mean", "std", "min", "max")]
    print("gen", *(f"{name:>10}" for name in columns))
    for record in search.history_:
        print(f"{record['generation']:3}", *(f"{record[name]:10.3g}" for name in columns))
    for model in search.hall_of_fame_[:3]:
        print(f"RMSE {model.error:.2g}: {model}")
    print("DEAP's target: x**4 + x**3 + x**2 + x")
