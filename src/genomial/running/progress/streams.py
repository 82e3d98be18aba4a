"""Progress on a text stream: redrawn in place in a terminal, and as plain lines elsewhere."""

from __future__ import annotations

import os
from typing import TextIO

from genomial.running.progress.status import Status

_MOST_ROWS, _BAR_WIDTH = 12, 20
_USUAL_COLUMNS, _USUAL_LINES = 80, 24  # for a terminal that does not know its size
_OTHER_LINES = 4  # the cursor's, the bar, the table's head, and one of what came before
_ERASE_BELOW = "\r \x1b[J\r"  # from the very corner, tmux would copy the screen into its history
_WRAP_OFF, _WRAP_ON = "\x1b[?7l", "\x1b[?7h"  # a line of wide letters must not spill over


class Lines:
    interval = 1.0

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def show(self, status: Status) -> None:
        print(status.headline(), file=self._stream, flush=True)

    def end(self, status: Status, news: str) -> None:
        print(status.headline(news), file=self._stream, flush=True)


class Terminal:
    """The cursor waits on an empty line above the picture, and only what is below it is erased.

    So a resized window, or a line that something else prints, never costs earlier output.
    """

    interval = 0.15

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def show(self, status: Status) -> None:
        columns, height = self._size()
        lines = [f"{self._bar(status.share, columns)} {status.share:4.0%}{status.headline()}"]
        if (room := min(height - _OTHER_LINES, _MOST_ROWS)) > 0:
            lines += _table(status, room)
        picture = "".join(f"\n{_cut(line, columns - 1)}" for line in lines)
        self._write(f"{_ERASE_BELOW}{_WRAP_OFF}{picture}{_WRAP_ON}\x1b[{len(lines)}A\r")

    def end(self, status: Status, news: str) -> None:
        self._write(f"{_ERASE_BELOW}{status.headline(news)}\n")

    def _bar(self, share: float, columns: int) -> str:
        full, empty = "█░" if self._stream.encoding.lower().startswith("utf") else "#."
        width = min(_BAR_WIDTH, columns // 7)
        return (full * round(share * width)).ljust(width, empty)

    def _size(self) -> tuple[int, int]:
        try:
            columns, lines = os.get_terminal_size(self._stream.fileno())
        except OSError:
            columns = lines = 0
        return columns or _USUAL_COLUMNS, lines or _USUAL_LINES

    def _write(self, text: str) -> None:
        print(text, end="", file=self._stream, flush=True)


def can_redraw(stream: TextIO) -> bool:
    """Of the consoles on Windows, only Windows Terminal obeys escape codes unasked."""
    obeys = os.name != "nt" or "WT_SESSION" in os.environ
    return obeys and stream.isatty() and os.environ.get("TERM") != "dumb"


def _table(status: Status, most: int) -> list[str]:
    lines = [f"  size  {status.error_name:>10}  formula"]
    for is_chosen, size, error, formula in status.rows(most):
        lines.append(f"{'*' if is_chosen else ' '} {size:>4}  {error:>10.4g}  {formula}")
    return lines


def _cut(line: str, width: int) -> str:
    return line if len(line) <= width else f"{line[: max(width - 3, 0)]}..."
