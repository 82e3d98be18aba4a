"""The classic strategies beside the systems that they come from.

python -m tests.benchmarks.classic
"""

from statistics import median
from time import process_time

import numpy as np
from examples import cubic_walkthrough, deap_quartic, genoxide_front, gptips_demos
from scipy.stats import fisher_exact, mannwhitneyu
from sklearn.datasets import load_diabetes
from threadpoolctl import threadpool_limits

import genomial as gm

from ..publishing import command_line, markdown_table, show
from . import peers

ARITHMETIC = ["add", "sub", "mul", "pdiv"]
PUBLISHED_CUBIC = [15, 41, 18, 15, 19, 23, 32, 22, 19, 51]
SOLVED = 1e-6


def timed(function, *arguments):
    start = process_time()
    return function(*arguments), process_time() - start


def ours(X, y, operators, settings, generations, seed):
    search = gm.Regressor(
        operators=operators, strategy=settings, generations=generations, random_state=seed
    )
    return search.fit(X, y).model_.error


def table_of(rows):
    if rows == 442:
        return load_diabetes(return_X_y=True)
    rng = np.random.default_rng(0)
    a, b, c, d, e = (X := rng.uniform(0, 1, (rows, 5))).T
    return X, 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e


def speed(options):
    lines, settings = [], gm.Koza(population=options.population)
    for rows in options.rows:
        task, cells, times = (*table_of(rows), ARITHMETIC, settings, 20), [], []
        for system in (ours, peers.gplearn, peers.deap, peers.genoxide):
            runs = [timed(system, *task, seed) for seed in range(min(5, options.seeds))]
            errors, seconds = zip(*runs)
            times.append(np.mean(seconds))
            ratio = f" (**{times[-1] / times[0]:.1f}×**)" if cells else ""  # noqa: RUF001
            cells.append(f"{times[-1]:.2f} s{ratio}, RMSE {median(errors):.3g}")
        lines.append([f"{rows:,}", *cells])
    return markdown_table(["rows", "genomial", "gplearn", "DEAP", "genoxide"], lines)


def fit(example, seed, **settings):
    return gm.Regressor(**example.SETTINGS | settings, random_state=seed).fit(*example.TABLE)


def theirs(peer, example, seed):
    (X, y), settings = example.TABLE, example.SETTINGS
    operators = ["add", "mul", *settings["operators"]]
    return peer(X["x"][:, None], y, operators, settings["strategy"], settings["generations"], seed)


def fidelity(options):
    seeds = range(options.seeds)
    until_solved = {"generations": 1000, "callback": lambda now: now.error < SOLVED}
    taken = [len(fit(cubic_walkthrough, seed, **until_solved).history_) for seed in seeds]
    worse = mannwhitneyu(taken, PUBLISHED_CUBIC, alternative="greater").pvalue
    lines = [["cubic: median generations", median(taken), median(PUBLISHED_CUBIC), f"{worse:.2f}"]]

    solved = sum(fit(deap_quartic, seed).model_.error < SOLVED for seed in seeds)
    by_deap = sum(theirs(peers.deap, deap_quartic, seed) < SOLVED for seed in seeds)
    counts = [[count, len(seeds) - count] for count in (solved, by_deap)]
    worse = fisher_exact(counts, alternative="less").pvalue
    lines.append([f"quartic: solved, of {len(seeds)}", solved, by_deap, f"{worse:.2f}"])

    fronts = [[(m.error, m.size) for m in fit(genoxide_front, seed).front_] for seed in seeds]
    others = [
        theirs(peers.genoxide_front, genoxide_front, seed) + np.array([0, 4]) for seed in seeds
    ]
    for limit in genoxide_front.PUBLISHED:
        errors = [
            [min(error for error, size in front if size <= limit) for front in side]
            for side in (fronts, others)
        ]
        worse = mannwhitneyu(*np.round(errors, 9), alternative="greater").pvalue
        medians = (f"{median(side):.2e}" for side in errors)
        lines.append([f"Nguyen-7: median RMSE at size {limit}", *medians, f"{worse:.2f}"])
    return markdown_table(["figure", "genomial", "original", "p"], lines)


def demonstrations(options):
    demos = {
        f"GPTIPS: {name}": (
            (X, y),
            {"operators": gptips_demos.OPERATORS, "strategy": strategy, "generations": 150},
        )
        for name, (X, y, strategy) in gptips_demos.DEMOS.items()
    }
    examples = {"cubic": cubic_walkthrough, "quartic": deap_quartic, "Nguyen-7": genoxide_front}
    demos |= {name: (each.TABLE, each.SETTINGS) for name, each in examples.items()}
    lines = []
    for name, (table, settings) in demos.items():
        error, seconds = _medians(table, settings, options)
        goal = max(error, SOLVED)
        guided = {"loss": settings.get("loss", "squared"), "generations": 200}
        guided["callback"] = lambda now, goal=goal: now.model.error <= goal
        reached = _medians(table, guided, options)
        lines.append([name, *(f"{e:.2g} in {s:.2f} s" for e, s in ((error, seconds), reached))])
    X, y = load_diabetes(return_X_y=True)
    brief = {"operators": ["sub", "div"], "loss": "absolute", "generations": 0}
    lines.append(
        ["diabetes, MAE", "", "{:.3g} in {:.3f} s".format(*_medians((X, y), brief, options))]
    )
    return markdown_table(["problem", "classic strategy", "default search"], lines)


def _medians(table, settings, options):
    """Of the best error, and of the seconds that it took."""

    def best_error(seed):
        return gm.Regressor(**settings, random_state=seed).fit(*table).front_[-1].error

    return map(median, zip(*(timed(best_error, seed) for seed in range(min(5, options.seeds)))))


def main():
    parts = {part.__name__: part for part in (speed, fidelity, demonstrations)}
    parser = command_line(__doc__)
    parser.add_argument("--parts", nargs="+", default=list(parts), choices=parts)
    parser.add_argument("--rows", type=int, nargs="+", default=[20, 442, 1000, 10_000])
    parser.add_argument("--population", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    with threadpool_limits(1):
        gm.Regressor(generations=1).fit(*table_of(20))  # warm the kernel
        for name in options.parts:
            show(f"classic-{name}", parts[name](options), options)


if __name__ == "__main__":
    main()
