"""Names that a package imports on first use."""

from collections.abc import Mapping
from importlib import import_module


def load_name(package: str, homes: Mapping[str, str], name: str) -> object:
    """For a package's `__getattr__`. `homes` gives the module that defines each name."""
    if name not in homes:
        raise AttributeError(f"module {package!r} has no attribute {name!r}")
    return getattr(import_module(homes[name]), name)
