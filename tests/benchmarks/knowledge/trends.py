"""Whether any model on a monotonic front breaks its trends, on a million random points.

python -m tests.benchmarks.knowledge.trends DATA/real
"""

import numpy as np

from genomial import Regressor

from ..publishing import command_line, markdown_table, show
from ..tables import geometric_mean, quiet_predictor, relative_error, splits

STRATEGIES = "guided", "koza", "nsga2", "multigene"


def strongest_trends(split):
    """For the two inputs most correlated with the target, the signs of those correlations."""
    correlations = np.corrcoef(split.X.T, split.y)[-1, :-1]
    return {
        index: int(np.sign(correlations[index])) for index in np.argsort(-abs(correlations))[:2]
    }


def point_pairs(X, trends, count, rng):
    """Random points in the box, each with another where a formula must be no lower."""
    lows, highs = X.min(axis=0), X.max(axis=0)
    before = np.asfortranarray(rng.uniform(lows, highs, (count, len(lows))))
    after = before.copy(order="F")
    for turn, (index, sign) in enumerate(trends.items()):
        moved = after[turn :: len(trends), index]
        moved += rng.random(len(moved)) ** 4 * ((highs if sign > 0 else lows)[index] - moved)
    return before, after


def breaks(model, before, after):
    low, high = model.predict(before), model.predict(after)
    return not (high - low >= -1e-12 * abs(low).max()).all()


def main(arguments=None):
    parser = command_line(__doc__)
    parser.add_argument("folder")
    parser.add_argument("--points", type=int, default=1_000_000)
    parser.add_argument("--generations", type=int, default=10)
    options = parser.parse_args(arguments)
    results = {strategy: [] for strategy in STRATEGIES}
    for split in splits(options.folder, [0]):
        trends = strongest_trends(split)
        pairs = point_pairs(split.X, trends, options.points, np.random.default_rng(0))
        for strategy, found in results.items():
            held, free = (
                Regressor(
                    strategy=strategy,
                    monotonic=monotonic,
                    generations=options.generations,
                    random_state=0,
                ).fit(split.X, split.y)
                for monotonic in ({f"x{index}": sign for index, sign in trends.items()}, None)
            )
            errors = [
                min(relative_error(quiet_predictor(each)(split.X_test), split.y_test), 2)
                for each in (held, free)
            ]
            broken = sum(breaks(model, *pairs) for model in held.front_)
            found.append((len(held.front_), broken, errors[0] / errors[1]))
    rows = []
    for strategy, found in results.items():
        models, broken, ratios = zip(*found)
        rows.append([strategy, sum(models), sum(broken), f"{geometric_mean(ratios):.2f}"])
    header = ["strategy", "models", "broken", "test MSE over that without trends"]
    show("trends", markdown_table(header, rows), options)


if __name__ == "__main__":
    main()
