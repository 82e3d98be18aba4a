"""How often the true formula is found, beside Operon and gplearn.

python -m tests.benchmarks.laws DATA
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import groupby
from statistics import median
from time import perf_counter
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from genomial import Regressor

from ..caching import remembered
from ..publishing import command_line, markdown_table, show
from . import peers
from .problems import cases
from .recovery import is_recovered

NOISE_BY_SUITE = {
    "Feynman": (0, 0.01, 0.1),
    "Strogatz": (0, 0.01, 0.1),
    "Nguyen": (0,),
    "Applied": (0,),
}
NOISY_SECONDS = 5  # a noisy fit never ends early, and there are hundreds
PEERS = (peers.operon, peers.gplearn)


class Outcome(NamedTuple):
    suite: str
    noise: float
    name: str
    is_recovered: bool
    is_exact: bool
    seconds: float
    by_peers: list[bool]


def measure(case, options):
    with threadpool_limits(1):
        Regressor(generations=1).fit(case.X[:20], case.y[:20])  # warm the kernel
        start = perf_counter()
        limit = min(options.seconds, NOISY_SECONDS) if case.noise else options.seconds
        search = Regressor(time_limit=limit, random_state=case.seed).fit(case.X, case.y)
        seconds = perf_counter() - start
        by_peers = [by_peer(peer, case, options) for peer in PEERS]
    ours = is_recovered(search.model_.to_sympy(), case), search.stop_reason_ == "exact", seconds
    return Outcome(case.suite, case.noise, case.name, *ours, by_peers)


def by_peer(peer, case, options):
    name = f"{peer.__name__}-{case.suite}-{case.name}-{case.noise:g}-{case.seed}-{options.seconds}s"

    def is_found():
        return any(is_recovered(formula, case) for formula in peer(case, options.seconds))

    return remembered(options.cache, name, is_found)


def main():
    parser = command_line(__doc__)
    parser.add_argument("folder")
    parser.add_argument("--suites", nargs="+", default=list(NOISE_BY_SUITE))
    parser.add_argument("--noise", type=float, nargs="+", default=[0, 0.01, 0.1])
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1, help="laws at a time, one core each")
    parser.add_argument("--cache", default=".benchmarks", help="where the peers' results are kept")
    options = parser.parse_args()

    all_cases = [
        case
        for suite in options.suites
        for noise in NOISE_BY_SUITE[suite]
        if noise in options.noise
        for case in cases(options.folder, suite, noise, options.seed)
    ]
    with ProcessPoolExecutor(options.jobs) as pool:
        outcomes = list(pool.map(partial(measure, options=options), all_cases))
    counts, misses = [], []
    for (suite, noise), group in groupby(outcomes, key=lambda outcome: outcome[:2]):
        group = list(group)
        ours = f"**{sum(outcome.is_recovered for outcome in group)}**"
        theirs = map(sum, zip(*(outcome.by_peers for outcome in group)))
        seconds = median(outcome.seconds for outcome in group)
        counts.append([suite, noise, len(group), ours, *theirs, f"{seconds:.2g} s"])
        missed = [each.name + "†" * each.is_exact for each in group if not each.is_recovered]
        misses.append([suite, noise, ", ".join(missed) or "none"])
    header = ["laws", "noise", "of", "genomial", "Operon", "gplearn", "our median fit"]
    show("laws", markdown_table(header, counts), options)
    show("laws-missed", markdown_table(["laws", "noise", "missed"], misses), options)


if __name__ == "__main__":
    main()
