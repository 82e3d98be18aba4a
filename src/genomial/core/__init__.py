"""The pure core: no I/O, no clock and no global random state. These names are its toolbox."""

from genomial.core.classic.forest import Forest
from genomial.core.classic.growing import Primitives, full, grow, ramped
from genomial.core.classic.selection import (
    crowded_order,
    crowding_distances,
    elite,
    lexicographic_tournament,
    pareto_ranks,
    pareto_tournament,
    tournament,
)
from genomial.core.classic.variation import (
    constant_mutation,
    crossover,
    gene_crossover,
    hoist_mutation,
    input_mutation,
    point_mutation,
    subtree_mutation,
    within_limits,
)
from genomial.core.language.program import Program
from genomial.core.language.simplify import simplify

__all__ = [
    "Forest",
    "Primitives",
    "Program",
    "constant_mutation",
    "crossover",
    "crowded_order",
    "crowding_distances",
    "elite",
    "full",
    "gene_crossover",
    "grow",
    "hoist_mutation",
    "input_mutation",
    "lexicographic_tournament",
    "pareto_ranks",
    "pareto_tournament",
    "point_mutation",
    "ramped",
    "simplify",
    "subtree_mutation",
    "tournament",
    "within_limits",
]
