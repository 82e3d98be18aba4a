"""Laws recovered when 5% of the rows are grossly wrong, beside those recovered from clean rows.

python -m tests.benchmarks.knowledge.outliers DATA
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from genomial import Regressor

from ..laws.problems import cases
from ..laws.recovery import is_recovered
from ..publishing import command_line, markdown_table, show

RUNS = [("squared", False), ("absolute", True), ("huber", True)]


def spoilt(y, rng):
    """Every twentieth row is moved by 3 to 10 times the target's RMS, up or down."""
    shifts = rng.choice([-1, 1], len(y)) * rng.uniform(3, 10, len(y)) * np.sqrt(np.mean(y**2))
    return y + shifts * (rng.permutation(len(y)) % 20 == 0)


def recovered(case, options):
    wrong = spoilt(case.y, np.random.default_rng(case.seed))
    with threadpool_limits(1):
        searches = [
            Regressor(loss=loss, time_limit=options.seconds, random_state=0).fit(
                case.X, wrong if is_spoilt else case.y
            )
            for loss, is_spoilt in RUNS
        ]
    return [is_recovered(search.model_.to_sympy(), case) for search in searches]


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("folder")
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--jobs", type=int, default=1, help="laws at a time, one core each")
    options = parser.parse_args(arguments)
    with ProcessPoolExecutor(options.jobs) as pool:
        laws = cases(options.folder, "Feynman", 0, 0)
        found = np.array(list(pool.map(partial(recovered, options=options), laws)))
    rows = [
        [f"`{loss}`", "5%" if is_spoilt else "none", own.sum(), f"{own[found[:, 0]].mean():.0%}"]
        for (loss, is_spoilt), own in zip(RUNS, found.T)
    ]
    header = ["loss", "outliers", f"recovered, of {len(found)}", "of those from clean rows"]
    show("outliers", markdown_table(header, rows), options)


if __name__ == "__main__":
    main()
