"""Symbolic regression: give it a table, get short formulas that explain it."""

from importlib import import_module
from typing import TYPE_CHECKING

from genomial.lazy import load_name

if TYPE_CHECKING:
    from genomial import analysis, plots
    from genomial.core.classic.koza import Koza
    from genomial.core.classic.multigene import Multigene
    from genomial.core.classic.nsga2 import NSGA2
    from genomial.core.guided.strategy import Guided
    from genomial.core.language.program import Program
    from genomial.merging import merge
    from genomial.models.evaluating import evaluate
    from genomial.models.model import Model
    from genomial.regressor import Regressor, load
    from genomial.running.snapshot import Snapshot

__all__ = [
    "NSGA2",
    "Guided",
    "Koza",
    "Model",
    "Multigene",
    "Program",
    "Regressor",
    "Snapshot",
    "analysis",
    "evaluate",
    "load",
    "merge",
    "plots",
]

# Exports load on first use, so that importing the core brings in nothing but NumPy.
_HOMES = {
    "Guided": "genomial.core.guided.strategy",
    "Koza": "genomial.core.classic.koza",
    "Multigene": "genomial.core.classic.multigene",
    "NSGA2": "genomial.core.classic.nsga2",
    "evaluate": "genomial.models.evaluating",
    "Model": "genomial.models.model",
    "Program": "genomial.core.language.program",
    "Regressor": "genomial.regressor",
    "Snapshot": "genomial.running.snapshot",
    "load": "genomial.regressor",
    "merge": "genomial.merging",
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name in ("analysis", "plots"):
        return import_module(f"{__name__}.{name}")
    return load_name(__name__, _HOMES, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
