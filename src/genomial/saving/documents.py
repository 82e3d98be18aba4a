"""JSON documents with a format version, and their files."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from genomial.saving.codec import encode

VERSION = 1
_READERS = {"search": "genomial.load", "model": "Model.from_json"}
_SPREAD_LEVELS = 2  # deeper parts stay on one line


def to_text(kind: str, fields: Mapping[str, Any]) -> str:
    return _laid_out({"format": f"genomial {kind}", "version": VERSION, **fields}, 0)


@contextmanager
def reading(kind: str, text: str | bytes, source: str) -> Iterator[dict[str, Any]]:
    """The document's fields. Any fault, in them too, is raised in the name of `source`."""
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{source} is damaged, or is not JSON: {error}. Restore it.") from None
    found = fields.get("format") if isinstance(fields, dict) else None
    if found != f"genomial {kind}":
        others = (f"Read it with {way}" for k, way in _READERS.items() if found == f"genomial {k}")
        raise ValueError(f"{source} is no genomial {kind}. {next(others, 'Check its origin')}.")
    if type(version := fields.get("version")) is int and version > VERSION:
        raise ValueError(
            f"{source} has format version {version}, which is newer than this genomial's "
            f"{VERSION}. Upgrade genomial."
        )
    try:
        if type(version) is not int or version < 1:
            raise ValueError("it has no valid version.")
        yield fields
    except (ValueError, TypeError) as error:
        raise ValueError(f"{source} is damaged: {error} Restore it.") from None


def as_path(path: object, argument: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{argument} must be a path, not {path!r:.60}.")
    return Path(path).expanduser()


def write_atomically(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(f"{text}\n".encode(errors="backslashreplace"))


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft to write. A crash leaves the old file or the new one, never a part of either."""
    target = path.resolve()  # a link stays a link
    if not target.parent.is_dir():
        raise FileNotFoundError(f"{path} cannot be written, as its folder is missing. Create it.")
    if target.exists() and not target.is_file():
        raise ValueError(f"{path} is not an ordinary file. Give the path of one.")
    draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _laid_out(value: Any, level: int) -> str:
    is_spread = level < _SPREAD_LEVELS and value
    if is_spread and isinstance(value, dict):
        ends, parts = "{}", [f'"{k}": {_laid_out(each, level + 1)}' for k, each in value.items()]
    elif is_spread and isinstance(value, list):
        ends, parts = "[]", [_laid_out(each, level + 1) for each in value]
    else:
        return json.dumps(value, default=encode, ensure_ascii=False, allow_nan=False)
    lines = ",\n".join("  " * (level + 1) + part for part in parts)
    return f"{ends[0]}\n{lines}\n{'  ' * level}{ends[1]}"
