"""Rows of named features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from eltor.learning.arrays import Features, Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Table:
    """A matrix whose columns have names."""

    names: tuple[str, ...]
    values: Floats

    @classmethod
    def of(cls, features: Features, rows: int) -> "Table":
        return cls.of_columns(tuple(features), features.values(), rows)

    @classmethod
    def of_columns(cls, names: tuple[str, ...], columns: Iterable[ArrayLike], rows: int) -> "Table":
        values = np.empty((len(names), rows), np.float32)
        for place, column in enumerate(columns):
            values[place] = column
        return cls(names, values.T)

    @classmethod
    def stacked(cls, tables: Sequence["Table"]) -> "Table":
        names = tables[0].names
        return cls(names, np.concatenate([table.pick(names) for table in tables]))

    def __len__(self) -> int:
        return len(self.values)

    def __contains__(self, name: str) -> bool:
        return name in self._place_of

    def __getitem__(self, name: str) -> Floats:
        return self.values[:, self._place_of[name]]

    def pick(self, names: tuple[str, ...]) -> Floats:
        return self.values if names == self.names else self.values[:, _places(self.names, names)]

    def rows(self, which: Ints | Mask) -> "Table":
        return Table(self.names, self.values[which])

    @cached_property
    def _place_of(self) -> dict[str, int]:
        return _numbered(self.names)


@lru_cache(maxsize=256)
def _numbered(names: tuple[str, ...]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}


@lru_cache(maxsize=256)
def _places(available: tuple[str, ...], wanted: tuple[str, ...]) -> Ints:
    return np.array(list(map(_numbered(available).__getitem__, wanted)), int)
