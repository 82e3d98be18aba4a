"""How a command ends, and what it tells the user on the way."""

import sys
from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    REFUSED = 2
    MISSED_TOLERANCE = 3
    INTERRUPTED = 130  # as a shell reports these two signals
    PIPE_CLOSED = 141


def note(message: object, kind: str = "note") -> None:
    print(f"genomial: {kind}: {message}", file=sys.stderr)
