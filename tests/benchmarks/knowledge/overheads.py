"""What an own operator, each loss and a trend cost, as a multiple of the plain search's time.

python -m tests.benchmarks.knowledge.overheads DATA/real
"""

import warnings
from time import process_time
from timeit import repeat

import numpy as np
from threadpoolctl import threadpool_limits

from genomial import Model, Regressor
from genomial.backends import evaluator_named
from genomial.core.evaluation.evaluator import Batch
from genomial.core.evaluation.losses import SQUARED
from genomial.inputs.training import read_data

from ..publishing import command_line, markdown_table, show
from ..tables import geometric_mean, splits

DEFINITIONS = {
    "soft(z) = log(1 + exp(z))": ("1.5*soft(0.7*x0 + 0.2)", "1.5*log(1 + exp(0.7*x0 + 0.2))"),
    "gauss(z) = exp(-z**2)": ("1.5*gauss(0.7*x0 + 0.2)", "1.5*exp(-(0.7*x0 + 0.2)**2)"),
    "both(a, b) = a*b/(a + b)": ("1.5*both(x0, 0.7*x1)", "1.5*(x0*(0.7*x1)/(x0 + 0.7*x1))"),
}
SETTINGS = {
    **{f'`loss="{loss}"`': {"loss": loss} for loss in ("absolute", "huber", "relative", "max")},
    "a loss in Python": {"loss": lambda y, predicted: abs(y - predicted)},
    "`monotonic`, one input": {"monotonic": {"x0": 1}},
}


def operator_ratios(definition, texts):
    """For values and for a fitting step, on 200 copies of the formula and 1,024 rows."""
    X = np.random.default_rng(0).uniform(1, 2, (1024, 2))
    rows, tape = read_data(X, X[:, 0], None).objective(SQUARED), evaluator_named("tape")

    def seconds(text):
        batch = Batch.of([Model.parse(text, ["x0", "x1"], [definition]).program] * 200)
        calls = (
            lambda: tape.values(batch, rows.columns),
            lambda: tape.normal_equations(batch, rows, np.ones(200)),
        )
        return np.array([min(repeat(call, number=1, repeat=30)) for call in calls])

    return seconds(texts[0]) / seconds(texts[1])


def fit_seconds(split, generations, **settings):
    start = process_time()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # the trend is against some tables
        Regressor(generations=generations, random_state=0, **settings).fit(split.X, split.y)
    return process_time() - start


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("folder")
    parser.add_argument("--generations", type=int, default=30)
    options = parser.parse_args(arguments)
    rows = [
        [f"`{definition}`", *(f"{ratio:.2f}" for ratio in operator_ratios(definition, texts))]
        for definition, texts in DEFINITIONS.items()
    ]
    show("own-operators", markdown_table(["operator", "values", "a fitting step"], rows), options)

    tables, rows = [split for split in splits(options.folder, [0]) if split.y.all()], []
    with threadpool_limits(1):
        plain = np.array([fit_seconds(split, options.generations) for split in tables])
        for name, settings in SETTINGS.items():
            ratios = [
                fit_seconds(split, options.generations, **settings) for split in tables
            ] / plain
            rows.append([name, f"{geometric_mean(ratios):.2f}", f"{ratios.max():.2f}"])
    show("overheads", markdown_table(["setting", "mean", "worst table"], rows), options)


if __name__ == "__main__":
    main()
