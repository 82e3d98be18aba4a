"""`Regressor().fit(X, y)` beside linear regression and gradient boosting.

python -m tests.benchmarks.defaults DATA/real [--rows 150]
"""

from concurrent.futures import ProcessPoolExecutor
from time import perf_counter

import numpy as np
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from threadpoolctl import threadpool_limits

from genomial import Regressor

from .publishing import command_line, markdown_table, show
from .tables import quiet_predictor, relative_error, splits

CLEARLY_WORSE = 1.25


def measure(split):
    """The three test errors, our model's size, and our seconds."""
    with threadpool_limits(1):
        Regressor(generations=1).fit(split.X[:50], split.y[:50])  # warm the kernel
        start = perf_counter()
        model = Regressor(random_state=split.seed).fit(split.X, split.y).model_
        seconds = perf_counter() - start
        peers = LinearRegression(), GradientBoostingRegressor(random_state=0)
        predictors = [
            quiet_predictor(model),
            *(peer.fit(split.X, split.y).predict for peer in peers),
        ]
        errors = [relative_error(predict(split.X_test), split.y_test) for predict in predictors]
    return *errors, model.size, seconds


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("folder")
    parser.add_argument("--rows", type=int, help="use only this many rows of each table")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=1, help="splits at a time, one core each")
    options = parser.parse_args(arguments)

    cases = list(splits(options.folder, range(options.seeds), options.rows))
    with ProcessPoolExecutor(options.jobs) as pool:
        results = np.array(list(pool.map(measure, cases)))
    is_worse = results[:, 0] > CLEARLY_WORSE * results[:, 1]

    names, rows = np.array([case.table for case in cases]), []
    for name in dict.fromkeys(names):
        own = results[names == name]
        *errors, size, _ = np.median(own, axis=0)
        worse, slowest = is_worse[names == name].sum(), own[:, 4].max()
        rows.append([name, *(f"{e:.3g}" for e in errors), f"{size:.0f}", worse, f"{slowest:.1f} s"])
    header = ["table", "genomial", "linear", "boosting", "size", "clearly worse", "slowest fit"]
    summary = (
        f"Of {len(cases)} fits, {np.isinf(results[:, 0]).sum()} gave NaN on a test row and "
        f"{is_worse.sum()} had over {CLEARLY_WORSE} times the MSE of linear regression."
    )
    name = f"defaults-{options.rows or 'all'}"
    show(name, f"{markdown_table(header, rows)}\n\n{summary}", options)


if __name__ == "__main__":
    main()
