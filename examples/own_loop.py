"""An evolution loop of your own, with your own fitness: the worst error, plus a price per node."""

import numpy as np

import genomial as gm
from genomial import core

rng = np.random.default_rng(0)
x = np.linspace(-1, 1, 50)
primitives = core.Primitives(["add", "sub", "mul", "pdiv"], n_inputs=1, constants=(-2.0, 2.0))


def fitness(trees):
    worst = np.abs(gm.evaluate(trees, x) - np.arctan(x)).max(axis=1)
    return worst + 1e-3 * trees.sizes


trees = core.ramped(primitives, 500, (1, 4), rng)
for _ in range(60):
    scores = fitness(trees)
    mothers, fathers = (trees[core.tournament(scores, 495, 5, rng)] for _ in range(2))
    children = core.crossover(mothers, fathers, rng)
    children = core.subtree_mutation(children[:50], primitives, rng) + core.constant_mutation(
        children[50:], rng, deviation=0.05
    )
    children = core.within_limits(children, mothers, max_depth=8, max_size=40)
    trees = children + trees[core.elite(scores, trees.sizes, 5)]

best = trees[core.elite(fitness(trees), trees.sizes, 1)][0]
print(f"atan(x) is about {gm.Model(core.simplify(best), ('x',))}")
