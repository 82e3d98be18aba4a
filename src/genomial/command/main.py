"""Running one command, and turning whatever ends it into a message and an exit code."""

from __future__ import annotations

import os
import sys
import warnings
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

from genomial.command.files import check_outputs
from genomial.command.options import COMMANDS
from genomial.command.outcomes import Exit, note
from genomial.command.parsing import parse

_EXTRA_MODULES = {"bs4", "python_calamine", "tomli", "xlsxwriter"}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `genomial` with these arguments, or else with the process's own."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _run(parse(arguments))
    except KeyboardInterrupt:
        note("no file was left half written.", "interrupted")
        return Exit.INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for Python's last flush
        return Exit.PIPE_CLOSED
    except (ValueError, TypeError) as error:
        note(error, "error")
        return Exit.REFUSED
    except OSError as error:
        note(f"{error.filename}: {error.strerror}." if error.filename else error, "error")
        return Exit.FAILED
    except ImportError as error:
        advice = f'{error.name} is missing. Add the `cli` extra: pip install "genomial[cli]"'
        note(advice if error.name in _EXTRA_MODULES else error, "error")
        return Exit.FAILED


def _run(given: Namespace) -> Exit:
    check_outputs(_files(given, "writes"), _files(given, "reads"))
    with warnings.catch_warnings():
        warnings.simplefilter("default", RuntimeWarning)
        warnings.showwarning = lambda message, *_, **__: note(message, "warning")
        code: Exit = import_module(f"genomial.command.{given.command}").run(given)
    sys.stdout.flush()
    return code


def _files(given: Namespace, use: str) -> dict[str, Path]:
    options = [option for option in COMMANDS[given.command].options if option.file == use]
    return {option.label: path for option in options if (path := getattr(given, option.key))}
