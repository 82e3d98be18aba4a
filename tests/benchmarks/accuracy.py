"""Test error on real tables against time, beside Operon's and gplearn's.

python -m tests.benchmarks.accuracy DATA/real
"""

import gc
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from time import perf_counter

import numpy as np
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from genomial import Regressor

from . import gplearn_peer, operon
from .publishing import DOCS, command_line, markdown_table, show
from .tables import SIZE_LIMITS, best_within_limits, geometric_mean, quiet_predictor, splits

OPERATORS = ["add", "sub", "mul", "div", "sin", "cos", "exp", "log", "sqrt", "tanh", "square"]


def measure(split, options):
    """Errors by time and size limit for us and the peers, and the seconds that our fits took."""
    ours, taken = [], []
    with threadpool_limits(1):
        Regressor(generations=1).fit(split.X[:50], split.y[:50])  # warm the kernel
        for seconds in options.seconds:
            search = Regressor(operators=OPERATORS, time_limit=seconds, random_state=split.seed)
            gc.collect()  # or the fit may pay for the garbage of scoring the last one
            start = perf_counter()
            search.fit(split.X, split.y)
            taken.append(perf_counter() - start)
            front = [
                split.score(model.to_sympy(), quiet_predictor(model)) for model in search.front_
            ]
            ours.append(best_within_limits(front))
        theirs = [best_within_limits(operon.front(split, s, options.cache)) for s in options.operon]
        slower = (
            gplearn_peer.fronts(split, options.gplearn, options.cache) if options.gplearn else []
        )
    return ours, theirs, list(map(best_within_limits, slower)), taken


def plot(options, ours, theirs, slower):
    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, seconds, ratios, colour in (
        ("genomial", options.seconds, ours, "tab:blue"),
        ("Operon (two such runs)", options.operon, theirs, "tab:orange"),
        ("gplearn", options.gplearn, slower, "tab:green"),
    ):
        means = geometric_mean(ratios, axis=(0, 2))
        axes.loglog(seconds, means, "o-", color=colour, label=name)
        for point in zip(seconds, means):
            axes.annotate(f"{point[1]:.2f}", point, xytext=(4, 6), textcoords="offset points")
    axes.axhline(1, color="grey", linewidth=0.8, linestyle=":")
    axes.set_xticks(options.seconds, [f"{seconds:g}" for seconds in options.seconds])
    axes.set_yticks(ticks := [0.7, 1, 1.5, 2, 3], map(str, ticks))
    axes.minorticks_off()
    axes.set(
        xlabel="seconds on one core", ylabel=f"test error / Operon's at {options.operon[-1]} s"
    )
    axes.margins(0.08, 0.12)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left")
    return figure


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("folder")
    parser.add_argument("--seconds", type=float, nargs="+", default=[0.1, 0.3, 1, 3, 10])
    parser.add_argument(
        "--operon", type=int, nargs="+", default=[1, 3, 10, 30], help="the last is the base"
    )
    parser.add_argument("--gplearn", type=int, nargs="*", default=[1, 3, 10])
    parser.add_argument("--name", default="accuracy", help="of the figures in the docs")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=1, help="splits at a time, one core each")
    parser.add_argument("--cache", default=".benchmarks", help="where the peers' results are kept")
    options = parser.parse_args(arguments)

    cases = list(splits(options.folder, range(options.seeds)))
    with ProcessPoolExecutor(options.jobs) as pool:
        ours, theirs, slower, taken = map(
            np.array, zip(*pool.map(partial(measure, options=options), cases))
        )
    base = theirs[:, -1:]
    ours, theirs = ours / base, theirs / base

    limits = [f"size ≤ {limit}" for limit in SIZE_LIMITS]
    by_time = [
        [
            f"{seconds:g} s",
            *figures(ours[:, k]),
            f"{min(taken[:, k]):.3g} to {max(taken[:, k]):.3g} s",
        ]
        for k, seconds in enumerate(options.seconds)
    ]
    show(options.name, markdown_table(["time limit", *limits, "all", "fit took"], by_time), options)
    names = np.array([case.table for case in cases])
    by_table = [
        [name, *(f"{mean:.2f}" for mean in geometric_mean(ours[names == name], axis=(0, 2)))]
        for name in dict.fromkeys(names)
    ]
    header = ["table", *(f"{seconds:g} s" for seconds in options.seconds)]
    show(f"{options.name}-by-table", markdown_table(header, by_table), options)
    if options.gplearn:
        figure = plot(options, ours, theirs, slower / base)
        if options.publish:
            figure.savefig(DOCS / "error-against-time.png", dpi=130)


def figures(ratios):
    return [
        *(f"{mean:.2f}" for mean in geometric_mean(ratios, 0)),
        f"**{geometric_mean(ratios):.3f}**",
    ]


if __name__ == "__main__":
    main()
