"""The guided search's tuning numbers."""

from dataclasses import dataclass, fields

from genomial.core.checks import check_count
from genomial.core.search.sampling import LEAST_SAMPLED

_MOST = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each is a whole number: at least 1, or 128 for rows, and at most a million."""

    #: Formulas edited in a generation. More share one gene library, but wait longer for results.
    parents: int = 12
    #: Formulas kept at each complexity. More keep more lines alive, and slow each one down.
    per_complexity: int = 2
    #: Expressions tried in each gene library. More find better grafts, and cost time in screening.
    genes: int = 480
    #: The most nodes in a gene. Larger ones carry over more of the archive, and rarely fit.
    gene_size: int = 17
    #: Places in each parent that are screened for growth.
    sites: int = 16
    #: Grown children built from each parent.
    growths: int = 3
    #: Subtrees of each parent that are screened for replacement by a gene.
    swaps: int = 2
    #: Subtrees of each parent that are put through a function.
    bends: int = 2
    #: Fitting steps for a child. More rescue poor starts, at the cost of other children.
    iterations: int = 10
    #: Rows in the first sample. It doubles whenever the search has run three times as long.
    first_rows: int = 256
    #: Rows in the largest sample. More overfit less, and take longer.
    most_rows: int = 2048
    #: Rows on which edits are screened. More tell small gains from noise.
    screening_rows: int = 1024
    #: Generations of a scouting run, which starts small formulas afresh to escape a rut.
    scouting: int = 15
    #: Generations of the main search between scouting runs.
    between_scouting: int = 30

    def __post_init__(self) -> None:
        for setting in fields(self):
            least = LEAST_SAMPLED if setting.name.endswith("_rows") else 1
            check_count(getattr(self, setting.name), setting.name, least, _MOST)
