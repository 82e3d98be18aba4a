"""Many programs as flat arrays, so that one NumPy call varies them all."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, overload

import numpy as np

from genomial.core.arrays import Floats, Indices
from genomial.core.evaluation.evaluator import Batch
from genomial.core.language.alphabet import PARAMETER
from genomial.core.language.operators import Definitions
from genomial.core.language.program import Program, assemble, in_common, subtree_ends

_MIXERS = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)


@dataclass(frozen=True, eq=False, repr=False)
class Forest(Sequence[Program]):
    """An immutable sequence of programs. Index it with an array to pick some, and join with `+`.

    >>> forest = Forest.of([Program("add $0 2.5", 1), Program("sin $0", 1)])
    >>> forest[[1, 1]][0], forest.sizes
    (Program('sin $0', 1), array([3, 2]))

    Attributes:
        codes: Every node's code point, one tree after another.
        numbers: Each node's value if it is a parameter, and else 0.
        levels: Each node's distance from its root.
        spans: The size of each node's subtree.
        n_inputs: How many inputs a row has.
        definitions: The user's own operators that its trees may use.
    """

    codes: Indices
    numbers: Floats
    levels: Indices
    spans: Indices
    n_inputs: int
    definitions: Definitions = ()

    def __post_init__(self) -> None:
        for array in self._arrays:
            array.flags.writeable = False

    @classmethod
    def of(cls, programs: Iterable[Program]) -> Forest:
        if isinstance(programs, Forest):
            return programs
        programs = list(programs)
        if others := [each for each in programs if not isinstance(each, Program)]:
            raise TypeError(f"expected Programs, such as model.program, not {others[0]!r:.60}.")
        shapes, definitions = in_common(programs)
        codes = _codes("".join(shapes))
        numbers = np.zeros(len(codes))
        numbers[codes == ord(PARAMETER)] = [value for p in programs for value in p.parameters]
        lengths = [end - node for p in programs for node, end in enumerate(subtree_ends(p.shape))]
        spans, nodes = np.array(lengths, np.int32), np.arange(len(codes))
        closed = np.bincount(nodes + spans, minlength=len(codes) + 1).cumsum()[:-1]
        n_inputs = max((program.n_inputs for program in programs), default=0)
        return cls(codes, numbers, (nodes - closed).astype(np.int32), spans, n_inputs, definitions)

    @cached_property
    def roots(self) -> Indices:
        return np.flatnonzero(self.levels == 0)

    @cached_property
    def sizes(self) -> Indices:
        return self.spans[self.roots].astype(int)

    @property
    def depths(self) -> Indices:
        return np.maximum.reduceat(self.levels, self.roots)

    @property
    def expressional_complexities(self) -> Indices:
        """The sizes of all a tree's subtrees, added up."""
        return np.add.reduceat(self.spans, self.roots, dtype=int)

    @cached_property
    def keys(self) -> Indices:
        """A 64-bit hash of each tree."""
        places = np.arange(len(self.codes)) - np.repeat(self.roots, self.sizes)
        mixed = (places.view(np.uint64) << 32 | self.codes) * _MIXERS[0]
        mixed += self.numbers.view(np.uint64)
        for mixer in _MIXERS[1:]:
            mixed ^= mixed >> 31
            mixed *= mixer
        return np.add.reduceat(mixed ^ mixed >> 31, self.roots)

    def __len__(self) -> int:
        return len(self.roots)

    @overload
    def __getitem__(self, index: int) -> Program: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | np.ndarray[Any, Any]) -> Forest: ...
    def __getitem__(self, index: Any) -> Program | Forest:
        roots, sizes = self.roots[index], self.sizes[index]
        if roots.ndim:
            is_one_run = isinstance(index, slice) and index.step is None and len(roots)
            nodes = slice(roots[0], roots[-1] + sizes[-1]) if is_one_run else _runs(roots, sizes)
            codes, numbers, levels, spans = (array[nodes] for array in self._arrays)
            return Forest(codes, numbers, levels, spans, self.n_inputs, self.definitions)
        codes, numbers = self.codes[roots : roots + sizes], self.numbers[roots : roots + sizes]
        parameters = tuple(numbers[codes == ord(PARAMETER)].tolist())
        return assemble(_text(codes), parameters, self.n_inputs, self.definitions)

    def __add__(self, other: Sequence[Program]) -> Forest:
        return joined([self, Forest.of(other)])

    def __radd__(self, other: Sequence[Program]) -> Forest:
        return Forest.of(other) + self

    def __hash__(self) -> int:
        return hash(self.spans.tobytes())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Forest) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<Forest of {len(self):,} programs>"

    def grafted(self, sites: Indices, donors: Forest, grafts: Indices) -> Forest:
        """With the donors' subtree at `grafts[k]` in place of the one at `sites[k]`, in tree k."""
        donors = donors.over(self.definitions)
        removed, added, count = self.spans[sites], donors.spans[grafts], len(self.codes)
        distances = np.repeat(sites, self.sizes) - np.arange(count)
        is_above = (distances > 0) & (distances < self.spans)
        spans = self.spans + is_above * np.repeat(added - removed, self.sizes)

        after = sites + removed
        firsts = np.column_stack([self.roots, count + grafts, after]).ravel()
        lengths = np.column_stack([sites - self.roots, added, self.roots + self.sizes - after])
        shifts = np.zeros(lengths.shape, np.int32)
        shifts[:, 1] = self.levels[sites] - donors.levels[grafts]
        nodes = _runs(firsts, lengths.ravel())
        hosts: list[Any] = [*self._arrays[:3], spans]
        codes, numbers, levels, spans = (
            np.concatenate(pair).take(nodes) for pair in zip(hosts, donors._arrays)
        )
        levels += np.repeat(shifts.ravel(), lengths.ravel())
        return Forest(
            codes, numbers, levels, spans, max(self.n_inputs, donors.n_inputs), donors.definitions
        )

    def over(self, definitions: Definitions) -> Forest:
        """The same trees, over definitions that start with these."""
        if definitions == self.definitions == ():
            return self
        whole = assemble(_text(self.codes), (), 0, self.definitions)
        (text,), definitions = in_common([whole], definitions)
        return replace(self, codes=_codes(text), definitions=definitions)

    def batch(self) -> Batch:
        text, ends = _text(self.codes), [*self.roots.tolist(), None]
        is_parameter = self.codes == ord(PARAMETER)
        counts = np.add.reduceat(is_parameter, self.roots, dtype=int)
        parameters = np.zeros((len(self), counts.max(initial=0)))
        parameters[np.arange(parameters.shape[1]) < counts[:, None]] = self.numbers[is_parameter]
        return Batch(
            [text[start:end] for start, end in pairwise(ends)], parameters, self.definitions
        )

    @property
    def _arrays(self) -> tuple[Any, ...]:
        return self.codes, self.numbers, self.levels, self.spans


def joined(forests: Sequence[Forest]) -> Forest:
    forests = list(accumulate(forests, lambda earlier, each: each.over(earlier.definitions)))
    codes, numbers, levels, spans = map(np.concatenate, zip(*(each._arrays for each in forests)))
    n_inputs = max(each.n_inputs for each in forests)
    return Forest(codes, numbers, levels, spans, n_inputs, forests[-1].definitions)


def _codes(text: str) -> Indices:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def _text(codes: Indices) -> str:
    return codes.tobytes().decode("utf-32-le")


def _runs(firsts: Indices, lengths: Indices) -> Indices:
    """The ranges from each first, of each length, one after another."""
    starts = np.repeat(firsts - lengths.cumsum() + lengths, lengths)
    return np.asarray(starts + np.arange(len(starts)))
