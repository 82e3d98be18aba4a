"""genoxide's accuracy against size: NSGA-II on Nguyen-7, and then the default search."""

import numpy as np

import genomial as gm


def nguyen7(rows, seed):
    x = np.random.default_rng(seed).uniform(0, 2, rows)
    return {"x": x}, np.log(x + 1) + np.log(x**2 + 1)


TABLE, (X_TEST, Y_TEST) = nguyen7(20, 0), nguyen7(100, 1)
SETTINGS = {
    "operators": ["sub", "pdiv", "sin", "cos", "exp", "plog"],
    "generations": 200,
    "strategy": gm.NSGA2(population=1000, constants=None),
}
# By size. Ours count the scale and the offset, which take 4 nodes.
PUBLISHED = {7 + 4: 7.44e-3, 13 + 4: 1.95e-3, 25 + 4: 4.23e-4, 50 + 4: 1.09e-4}

if __name__ == "__main__":
    front = gm.Regressor(**SETTINGS, random_state=0).fit(*TABLE).front_
    for size, published in PUBLISHED.items():
        model = [each for each in front if each.size <= size][-1]
        test = np.sqrt(np.mean((model.predict(X_TEST) - Y_TEST) ** 2))
        print(f"size {size}: RMSE {model.error:.2e}, test {test:.2e}, published {published:.2e}")
    print("The default search:", gm.Regressor(random_state=0).fit(*TABLE).model_)
