"""What a callback sees."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from genomial.models.front import Front
from genomial.models.model import Model


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A search after one generation. It never changes, and looking at it changes nothing.

    Attributes:
        generation: Counted from 1, through all calls.
        error: The lowest on the front, as the search estimates it for unseen rows.
        chosen_size: Of the formula that would be chosen now.
        chosen_error: That formula's error: on the validation rows if any, and else as `error`.
        seconds: Since the call began.
    """

    generation: int
    error: float
    chosen_size: int
    chosen_error: float
    seconds: float
    _finish: Callable[[], Front] = field(repr=False)

    @cached_property
    def front(self) -> Front:
        """What `front_` would be if the call ended here. It takes a pass over all the rows."""
        return self._finish()

    @property
    def model(self) -> Model:
        return self.front.chosen
