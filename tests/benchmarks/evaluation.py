"""Batch evaluation of the same random programs: the tape, NumPy and Operon's evaluator.

python -m tests.benchmarks.evaluation
"""

from random import Random
from timeit import repeat

import numpy as np
import pyoperon

from genomial import Model
from genomial.backends import evaluator_named
from genomial.core.evaluation.evaluator import Batch

from .publishing import command_line, markdown_table, show

NAMES = [f"X{index}" for index in range(1, 9)]
# The arguments are kept in each function's domain, so that no evaluator meets a NaN.
# Operon's parser needs the spaces.
FAMILIES = {"+ - * /": [], "with exp, log, sin": ["exp(0.3 * {})", "log({} + 1.5)", "sin({})"]}


def random_formula(dice, leaves, calls):
    if leaves == 1:
        if dice.random() < 0.3:
            return f"{dice.uniform(0.5, 2):.3f}"
        return (dice.choice(calls) if calls and dice.random() < 0.4 else "{}").format(
            dice.choice(NAMES)
        )
    left = dice.randint(1, leaves - 1)
    first, second = (random_formula(dice, count, calls) for count in (left, leaves - left))
    return f"({first} {dice.choice('+-*/')} {second})"


def operon_evaluation(texts, table):
    """The dataset is a view of `table`, which the caller must keep alive."""
    dataset = pyoperon.Dataset(table)
    hashes = {variable.Name: variable.Hash for variable in dataset.Variables}
    trees = [pyoperon.InfixParser.Parse(text, hashes) for text in texts]
    rows = pyoperon.Range(0, dataset.Rows)

    def evaluate():
        values = np.empty(len(trees) * dataset.Rows, np.float32)
        pyoperon.EvaluateTrees(trees, dataset, rows, values, 1)
        return values.reshape(len(trees), -1)

    return evaluate


def speeds(calls, count, rows):
    """Billions of node-rows a second: the tape, Operon, NumPy."""
    dice, columns = Random(0), np.random.default_rng(0).uniform(0.5, 2, (len(NAMES), rows))
    texts = [random_formula(dice, dice.randint(8, 32), calls) for _ in range(count)]
    batch = Batch.of([Model.parse(text, NAMES).program for text in texts])
    table = np.asfortranarray(columns.T, dtype=np.float32)
    tape, numpy = evaluator_named("tape"), evaluator_named("numpy")
    runs = [
        lambda: tape.values(batch, columns),
        operon_evaluation(texts, table),
        lambda: numpy.values(batch, columns),
    ]
    for run in runs[1:]:
        assert np.isclose(run(), runs[0](), rtol=1e-3, equal_nan=True).mean() > 0.95
    return [len(batch.nodes()) * rows / min(repeat(run, number=1, repeat=15)) / 1e9 for run in runs]


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("--programs", type=int, default=200)
    parser.add_argument("--rows", type=int, nargs="+", default=[256, 1024, 2048, 10_000])
    options = parser.parse_args(arguments)
    table = []
    for family, calls in FAMILIES.items():
        for rows in options.rows:
            tape, *others = speeds(calls, options.programs, rows)
            ratios = [f"{tape / other:.1f}" for other in others]
            table.append(
                [family, f"{rows:,}", *(f"{each:.1f}" for each in (tape, *others)), *ratios]
            )
    header = ["programs", "rows", "tape", "Operon", "NumPy", "tape / Operon", "tape / NumPy"]
    show("evaluation", markdown_table(header, table), options)


if __name__ == "__main__":
    main()
