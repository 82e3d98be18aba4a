"""The share of test rows that 90% intervals cover, after a default fit.

python -m tests.benchmarks.knowledge.intervals DATA/real
"""

import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from genomial import Regressor

from ..publishing import command_line, markdown_table, show
from ..tables import splits


def coverage(split, options):
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # a NaN counts as a miss
        search = Regressor(
            loss=options.loss, generations=options.generations, random_state=split.seed
        )
        low, high = search.fit(split.X, split.y).predict_interval(split.X_test)
    return np.mean((low <= split.y_test) & (split.y_test <= high))


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("folder")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--loss", default="squared")
    parser.add_argument("--generations", type=int)
    parser.add_argument("--jobs", type=int, default=1, help="splits at a time, one core each")
    options = parser.parse_args(arguments)
    cases = list(splits(options.folder, range(options.seeds)))
    with ProcessPoolExecutor(options.jobs) as pool:
        shares = np.reshape(
            list(pool.map(partial(coverage, options=options), cases)), (-1, options.seeds)
        )
    rows = [
        [case.table, f"{own.mean():.1%}", f"{own.min():.1%}"]
        for case, own in zip(cases[:: options.seeds], shares)
    ]
    rows.append(["all", f"**{shares.mean():.1%}**", f"{shares.min():.1%}"])
    show("intervals", markdown_table(["table", "covered", "on the worst split"], rows), options)


if __name__ == "__main__":
    main()
