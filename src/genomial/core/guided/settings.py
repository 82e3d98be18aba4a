"""The guided search's tuning numbers."""

from dataclasses import dataclass, fields

from genomial.core.checks import check_count
from genomial.core.search.sampling import LEAST_SAMPLED

_MOST = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each is a whole number: at least 1, or 128 for rows, and at most a million."""

    #: Formulas edited in a generation. More share one gene library, but wait longer for results.
    parents: int = 10
    #: Formulas kept at each complexity. More keep more lines alive, and slow each one down.
    per_complexity: int = 2
    #: Expressions tried in each gene library. More find better grafts, and cost time in screening.
    genes: int = 340
    #: The most nodes in a gene. Larger ones carry over more of the archive, and rarely fit.
    gene_size: int = 17
    #: Places in each parent that are screened for growth.
    sites: int = 10
    #: Grown children built from each parent.
    growths: int = 3
    #: The most genes in one sprint. More reach long formulas sooner, and 1 turns it off.
    sprint: int = 3
    #: Subtrees of each parent that are screened for replacement by a gene.
    swaps: int = 1
    #: Subtrees of each parent that are put through a function.
    bends: int = 1
    #: Fitting steps for a child. More rescue poor starts, at the cost of other children.
    iterations: int = 14
    #: Rows in the first sample. It doubles whenever the search has run three times as long.
    first_rows: int = 384
    #: Rows in the largest sample. More overfit less, and take longer.
    most_rows: int = 12_288
    #: Rows on which edits are screened. More tell small gains from noise.
    screening_rows: int = 768
    #: Generations of a scouting run, which starts small formulas afresh to escape a rut.
    scouting: int = 22
    #: Generations of the main search between scouting runs.
    between_scouting: int = 50

    def __post_init__(self) -> None:
        for setting in fields(self):
            least = LEAST_SAMPLED if setting.name.endswith("_rows") else 1
            check_count(getattr(self, setting.name), setting.name, least, _MOST)
