"""The four demonstration problems of GPTIPS, by multigene GP."""

import numpy as np

import genomial as gm

rng = np.random.default_rng(0)
t, s = np.linspace(-10, 10, 101), np.arange(0.05, 10, 0.2)
ball, ripple = rng.uniform(0.05, 6.05, (512, 5)), rng.uniform(0.05, 6.05, (300, 2))
a, b = ripple.T
wave = np.cos(s) * np.sin(s) * (np.sin(s) ** 2 * np.cos(s) - 1)

OPERATORS = ["sub", "div", "square", "cube", "sin", "cos", "exp", "negexp", "add3", "mult3"]
LARGER = gm.Multigene(population=200, tournament=20, genes=8)
DEMOS = {
    "cubic": (t, 3.4 * t**3 + 2.9 * t**2 + 6.2 * t + 0.75, gm.Multigene()),
    "unwrapped ball": (ball, 10 / (5 + ((ball - 3) ** 2).sum(axis=1)), LARGER),
    "ripple": (ripple, (a - 3) * (b - 3) + 2 * np.sin((a - 4) * (b - 4)), LARGER),
    "Salustowicz": (s, np.exp(-s) * s**3 * wave, LARGER),
}

if __name__ == "__main__":
    for name, (X, y, strategy) in DEMOS.items():
        search = gm.Regressor(
            operators=OPERATORS, strategy=strategy, generations=150, random_state=0
        )
        model = search.fit(X, y).model_
        print(f"{name}: RMSE {model.error:.3g}, R² {search.score(X, y):.4f}, size {model.size}")
