"""The C files that ship in this package."""

from pathlib import Path
from string import Template


def read(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def fill(name: str, /, **parts: object) -> str:
    """A template with its placeholders filled. Any template may use `$vector_math`."""
    return Template(read(name)).substitute(parts, vector_math=read("vector_math.h"))
