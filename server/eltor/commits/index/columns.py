"""Tables whose columns are made, or loaded, only when they are used. One commit needs few of a history's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np
from scipy import sparse

from eltor.learning.arrays import Features, Ints, Sparse

FREQUENCIES = " frequencies"
"""Added to the name of a column of terms, it names one row that says how many rows hold each term."""


@dataclass(frozen=True, eq=False)
class Categorical:
    """A column of texts, many of which repeat."""

    values: Sequence[str]
    codes: Ints

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Categorical":
        numbers: dict[str, int] = {}
        codes = np.array([numbers.setdefault(text, len(numbers)) for text in texts], np.int32)
        return cls(list(numbers), codes)

    def __getitem__(self, rows: Ints) -> "Categorical":
        return Categorical(self.values, self.codes[rows])

    def tolist(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]


class LazyColumns:
    """A column is an array, a `Categorical` or a sparse matrix of term counts, with a row for each item."""

    def __init__(self, size: int, load: Callable[[str], Any]) -> None:
        self._size, self._load = size, cache(load)

    @staticmethod
    def of(size: int, columns: Features) -> "LazyColumns":
        def load(name: str) -> Any:
            return columns[name] if name in columns else _frequencies(columns[name.removesuffix(FREQUENCIES)])

        return LazyColumns(size, load)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, name: str) -> Any:
        return self._load(name)

    def rows(self, name: str, rows: Ints) -> Any:
        return self[name][rows]


class StackedColumns(LazyColumns):
    """The rows of several tables. `order` lists them in their new order, counted across the parts."""

    def __init__(self, parts: Sequence[LazyColumns], order: Ints | None = None) -> None:
        self._parts, self._order = parts, order
        self._starts = np.cumsum([0, *map(len, parts)])
        super().__init__(int(self._starts[-1]), self._whole)

    def rows(self, name: str, rows: Ints) -> Any:
        """A part that holds none of the rows is not loaded."""
        rows = rows if self._order is None else self._order[rows]
        part_of = np.searchsorted(self._starts, rows, side="right") - 1
        pieces = [
            self._parts[part].rows(name, rows[part_of == part] - self._starts[part])
            for part in np.unique(part_of).tolist() or [-1]
        ]
        return stack(pieces)[np.argsort(np.argsort(part_of, kind="stable"))]

    def _whole(self, name: str) -> Any:
        pieces = [part[name] for part in self._parts]
        if name.endswith(FREQUENCIES):
            return sum(pieces[1:], pieces[0])
        return stack(pieces) if self._order is None else stack(pieces)[self._order]


def stack(pieces: Sequence[Any]) -> Any:
    if isinstance(pieces[0], Categorical):
        offsets = accumulate((len(piece.values) for piece in pieces), initial=0)
        codes = [piece.codes + offset for piece, offset in zip(pieces, offsets, strict=False)]
        return Categorical([value for piece in pieces for value in piece.values], np.concatenate(codes))
    return np.concatenate(pieces) if isinstance(pieces[0], np.ndarray) else sparse.vstack(pieces, "csr")


def _frequencies(counts: Sparse) -> Sparse:
    terms, holders = np.unique(counts.indices, return_counts=True)
    starts = np.array([0, len(terms)], terms.dtype)
    return sparse.csr_array((holders.astype(np.int32), terms, starts), (1, counts.shape[1]))
