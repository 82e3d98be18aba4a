"""C source to an open shared library, through the system's compiler and the cache."""

from __future__ import annotations

import os
import platform
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from genomial_codegen import cache

if TYPE_CHECKING:
    from cffi import FFI

# Never -ffast-math: NaN and infinity are how an undefined formula shows.
_PORTABLE = ("-O3", "-fno-math-errno", "-fno-trapping-math", "-fopenmp-simd", "-shared", "-fPIC")
_X86 = ("-mprefer-vector-width=512",) if platform.machine() in ("x86_64", "AMD64") else ()
_FLAG_SETS = ((*_PORTABLE, "-march=native", *_X86), _PORTABLE)
_PATIENCE_SECONDS = 300


class CompileError(RuntimeError):
    """No compiler on this machine could build the source."""


def load_library(ffi: FFI, source: str, options: Sequence[str] = (), keep: bool = False) -> Any:
    """Open the library built from `source`. With `keep`, builds are shared through the cache."""
    failure = "no C compiler was found"
    for compiler in _compilers():
        name = _fingerprint(source, [*compiler, *options]) + ".so"
        if keep and (cached := cache.find(name)):
            with suppress(OSError):
                return ffi.dlopen(str(cached))
        for flags in _FLAG_SETS:
            try:
                with TemporaryDirectory(prefix="genomial-", ignore_cleanup_errors=True) as folder:
                    library = _build(source, [*compiler, *flags, *options], Path(folder, name))
                    return ffi.dlopen(str(cache.keep(library) if keep else library))
            except (OSError, subprocess.SubprocessError) as error:
                detail = " ".join(str(getattr(error, "stderr", None) or error).split())
                failure = f"{compiler[0]} failed: {detail[-300:]}"
    raise CompileError(
        f"C code cannot be built ({failure}). Install gcc or clang, or genomial's `compiler` extra."
    )


def _build(source: str, command: list[str], library: Path) -> Path:
    code = library.with_suffix(".c")
    code.write_text(source, encoding="utf-8")
    subprocess.run(
        [*command, str(code), "-o", str(library), "-lm"],
        check=True,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        timeout=_PATIENCE_SECONDS,
    )
    return library


def _compilers() -> list[list[str]]:
    """Commands to try, best first. `CC`, when set, is the only one."""
    if chosen := shlex.split(os.environ.get("CC", "")):
        commands = [chosen]
    else:
        commands = [["gcc"], ["cc"], ["clang"]]
        if find_spec("ziglang"):
            commands.append([sys.executable, "-m", "ziglang", "cc"])
    return [[path, *rest] for name, *rest in commands if (path := shutil.which(name))]


def _fingerprint(source: str, compiler: list[str]) -> str:
    """Changes with anything that changes the build, since machines may share a home folder."""
    binary = Path(compiler[0]).stat()
    facts = (source, _FLAG_SETS, compiler, binary.st_size, binary.st_mtime, platform.libc_ver())
    return sha256(repr((*facts, _processor())).encode()).hexdigest()[:32]


def _processor() -> str:
    """The CPU's instruction sets where the system lists them, and else the machine's name."""
    with suppress(OSError), Path("/proc/cpuinfo").open(encoding="utf-8") as facts:
        for line in facts:
            if line.startswith(("flags", "Features")):
                return line
    return f"{platform.machine()} {platform.node()}"
