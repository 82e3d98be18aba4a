"""Putting a report together from its page, style, scripts and contents, and writing it."""

from __future__ import annotations

import json
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from genomial.inputs.training import read_pair
from genomial.reporting.contents import Subject, contents
from genomial.saving.documents import as_path, write_atomically

__all__ = ["Subject", "check_replaceable", "write_report"]

_SIGNATURE = b'<meta name="generator" content="genomial">'
_SCRIPTS = ("drawing.js", "overview.js", "details.js", "page.js")


def write_report(path: object, subject: Subject, X: Any, y: Any, test: Any) -> None:
    target, chosen = as_path(path, "path"), subject.chosen
    check_replaceable(target, "path")
    if not isinstance(subject.title, str):
        raise TypeError(f"title must be a string, not {subject.title!r:.60}.")
    rows = dict(subject.rows)
    if X is not None or y is not None:
        rows.pop("training", None)
        rows = {"given": chosen._rows(X, y), **rows}
    if test is not None:
        loss = chosen._scoring_loss
        rows["test"] = read_pair(test, "test", chosen.names, loss).objective(loss)
    data = json.dumps(contents(subject._replace(rows=rows)), separators=(",", ":"), allow_nan=False)
    page = Template(_read("page.html")).substitute(
        title=escape(subject.title),
        style=_read("page.css"),
        script="\n".join(map(_read, _SCRIPTS)),
        contents=data.replace("</", r"<\/").replace("<!", r"\u003c!"),  # neither may end the script
    )
    write_atomically(target, page)


def check_replaceable(path: Path, argument: str) -> None:
    """A slip of the hand must not cost a table, a saved search or someone's own page."""
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(512)
        if head and _SIGNATURE not in head:
            raise ValueError(
                f"{argument} {path} holds something other than a genomial report, so it was left "
                "as it is. Choose another path, or delete that file."
            )


def _read(name: str) -> str:
    return (Path(__file__).parent / "page" / name).read_text(encoding="utf-8")
