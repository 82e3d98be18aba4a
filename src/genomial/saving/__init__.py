"""Searches and models as JSON, which may come from a stranger. It loads on first use."""

from functools import partial
from typing import TYPE_CHECKING

from genomial.lazy import load_name

if TYPE_CHECKING:
    from genomial.saving.checkpoint import Checkpoint, further_of, resumable
    from genomial.saving.documents import as_path
    from genomial.saving.searches import Arguments, SavedSearch, read_search, write_search

__all__ = [
    "Arguments",
    "Checkpoint",
    "SavedSearch",
    "as_path",
    "further_of",
    "read_search",
    "resumable",
    "write_search",
]

_NAMES = {
    "checkpoint": ("Checkpoint", "further_of", "resumable"),
    "documents": ("as_path",),
    "searches": ("Arguments", "SavedSearch", "read_search", "write_search"),
}
_HOMES = {name: f"{__name__}.{module}" for module, names in _NAMES.items() for name in names}

__getattr__ = partial(load_name, __name__, _HOMES)
