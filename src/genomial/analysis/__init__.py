"""Taking models apart: their genes, their inputs, and what each is worth."""

from genomial.analysis.inputs import input_frequencies, sensitivities
from genomial.analysis.splicing import from_genes, genes, knock_out, unique_genes
from genomial.analysis.worth import gene_impact, significance

__all__ = [
    "from_genes",
    "gene_impact",
    "genes",
    "input_frequencies",
    "knock_out",
    "sensitivities",
    "significance",
    "unique_genes",
]
