"""The folder of compiled libraries: private to the user, bounded, and written atomically."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

_MOST_LIBRARIES = 32


def find(name: str) -> Path | None:
    """A kept library that is still whole. Loading a damaged one could crash the process."""
    with suppress(OSError):
        for path in _folder().glob(f"*-{name}"):
            if path.name == _kept_name(path, name):
                return path
    return None


def keep(library: Path) -> Path:
    """Copy a library into the cache, and return the copy. Without a cache, return the original."""
    try:
        folder = _folder()
        kept = folder / _kept_name(library, library.name)
        with TemporaryDirectory(dir=folder) as staging:
            Path(shutil.copy(library, staging)).replace(kept)
    except OSError:
        return library
    with suppress(OSError):  # another process may be tidying too
        by_age = sorted(folder.glob("*.so"), key=lambda path: path.stat().st_mtime)
        for path in by_age[:-_MOST_LIBRARIES]:
            path.unlink()
    return kept


def _kept_name(library: Path, name: str) -> str:
    return f"{sha256(library.read_bytes()).hexdigest()[:16]}-{name}"


def _folder() -> Path:
    root = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    if not root.is_absolute():
        raise FileNotFoundError("there is no home folder")
    folder = root / "genomial"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    if hasattr(os, "getuid") and (status.st_uid != os.getuid() or status.st_mode & 0o022):
        raise PermissionError(f"other users could plant code in {folder}")
    return folder
