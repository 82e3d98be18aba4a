"""Where a command may write, so that it never loses a file."""

from __future__ import annotations

import os
from collections.abc import Mapping
from itertools import count
from pathlib import Path


def check_outputs(outputs: Mapping[str, Path], inputs: Mapping[str, Path]) -> None:
    """Before any work is done. Both map an option to its path."""
    taken = dict(inputs)
    for option, path in outputs.items():
        for other, other_path in taken.items():
            if _is_same_file(path, other_path):
                raise ValueError(
                    f"{option} {path} would overwrite {other} {other_path}. Give another path."
                )
        target = Path(os.path.realpath(path))
        if not target.parent.is_dir():
            raise ValueError(f"{option} {path} is in a folder that is missing. Create it.")
        if (path.exists() or target.is_symlink()) and not path.is_file():
            raise ValueError(f"{option} {path} is not an ordinary file. Give the path of one.")
        if not all(os.access(each, os.W_OK) for each in (target.parent, target) if each.exists()):
            raise ValueError(f"{option} {path} is read-only. Give another path.")
        taken[option] = path


def beside(path: Path, label: str) -> Path:
    """The path if it is free, and else a free one with the label in its name."""
    others = (path.with_stem(f"{path.stem}.{label}-{number}") for number in count(1))
    return next(other for other in others if not other.exists()) if path.exists() else path


def _is_same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)
