"""gplearn, DEAP and genoxide, each set up as a classic strategy's settings say.

Each takes `(X, y, operators, settings, generations, seed)` and gives the best training RMSE.
"""

import random
from functools import partial

import genoxide as gx
import numpy as np
from deap import algorithms, base, creator, gp, tools
from gplearn.genetic import SymbolicRegressor

creator.create("Error", base.Fitness, weights=(-1.0,))
creator.create("Tree", gp.PrimitiveTree, fitness=creator.Error)

_FUNCTIONS = {
    "add": (np.add, 2),
    "sub": (np.subtract, 2),
    "mul": (np.multiply, 2),
    "pdiv": (lambda a, b: np.where(b == 0, 1.0, np.divide(a, b)), 2),
    "neg": (np.negative, 1),
    "sin": (np.sin, 1),
    "cos": (np.cos, 1),
}


def gplearn(X, y, operators, settings, generations, seed):
    search = SymbolicRegressor(
        population_size=settings.population,
        generations=generations + 1,  # it counts the random one
        tournament_size=settings.tournament,
        function_set=[name.replace("pdiv", "div") for name in operators],
        const_range=settings.constants,
        init_depth=(settings.first_depths[0], settings.first_depths[1] + 1),
        p_crossover=settings.crossover,
        p_subtree_mutation=settings.mutation,
        p_hoist_mutation=0,
        p_point_mutation=0,
        parsimony_coefficient=0,
        metric="rmse",
        random_state=seed,
    )
    return min(search.fit(X, y).run_details_["best_fitness"])


@np.errstate(all="ignore")
def deap(X, y, operators, settings, generations, seed):
    """Its `eaSimple`, with each tree evaluated on whole NumPy columns."""
    random.seed(seed)
    primitives = gp.PrimitiveSet("main", X.shape[1])
    for name in operators:
        primitives.addPrimitive(*_FUNCTIONS[name], name=name)
    draw = random.randint if isinstance(settings.constants[0], int) else random.uniform
    primitives.addEphemeralConstant(draw.__name__, partial(draw, *settings.constants))
    columns = np.array(X.T, order="C")

    def error(tree):
        rmse = np.sqrt(np.mean((gp.compile(tree, primitives)(*columns) - y) ** 2))
        return (rmse if np.isfinite(rmse) else np.inf,)

    box, bias = base.Toolbox(), settings.branch_bias
    box.register("evaluate", error)
    box.register("select", tools.selTournament, tournsize=settings.tournament)
    box.register(
        "mate", partial(gp.cxOnePointLeafBiased, termpb=1 - bias) if bias else gp.cxOnePoint
    )
    low, high = settings.mutation_depths
    new = partial(gp.genFull, min_=low, max_=high)
    box.register("mutate", gp.mutUniform, expr=new, pset=primitives)
    for name in ("mate", "mutate"):
        box.decorate(name, gp.staticLimit(lambda tree: tree.height, settings.max_depth))
    trees = [
        creator.Tree(gp.genHalfAndHalf(primitives, *settings.first_depths))
        for _ in range(settings.population)
    ]
    hall, rates = tools.HallOfFame(1), (settings.crossover, settings.mutation)
    algorithms.eaSimple(trees, box, *rates, generations, halloffame=hall, verbose=False)
    return hall[0].fitness.values[0]


def genoxide(X, y, operators, settings, generations, seed):
    genome, regression, shared = _genoxide(X, y, operators, settings, seed)
    search = gx.Ga(
        genome, select=gx.Tournament(settings.tournament), objective="minimize", **shared
    )
    return search.run(regression, generations=generations).best_fitness


def genoxide_front(X, y, operators, settings, generations, seed):
    """Its NSGA-II. This one gives (RMSE, size) for each point of the front."""
    genome, regression, shared = _genoxide(X, y, operators, settings, seed)
    search = gx.Nsga2(genome, objectives=["minimize", "minimize"], **shared)
    return search.run(gx.gp.WithSize(regression), generations=generations).front_objectives


def _genoxide(X, y, operators, settings, seed):
    constants = settings.constants and gx.gp.Constants.uniform(*settings.constants)
    names = [f"x{index}" for index in range(X.shape[1])]
    primitives = gx.gp.regression.primitives(operators, names, constants)
    data = gx.gp.regression.Dataset(gx.gp.regression.Sample(X, y))
    genome = gx.gp.Gp(primitives)
    regression = gx.gp.regression.Regression(
        primitives, data, linear_scaling=settings.linear_scaling
    )
    shared = {
        "population_size": settings.population,
        "initial_genomes": genome.ramped_half_and_half(settings.population, seed=seed),
        "crossover": gx.gp.SubtreeCrossover(),
        "mutation": gx.gp.SubtreeMutation(),
        "crossover_rate": settings.crossover,
        "mutation_rate": settings.mutation,
        "seed": seed,
    }
    return genome, regression, shared
