"""Rows of named features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from eltor.learning.arrays import Features, Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Table:
    """A matrix whose columns have names."""

    names: tuple[str, ...]
    values: Floats

    @classmethod
    def of(cls, features: Features, rows: int) -> "Table":
        columns = np.empty((len(features), rows), np.float32)
        for place, values in enumerate(features.values()):
            columns[place] = values
        return cls(tuple(features), columns.T)

    @classmethod
    def stacked(cls, tables: Sequence["Table"]) -> "Table":
        names = tables[0].names
        return cls(names, np.concatenate([table.pick(names) for table in tables]))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, name: str) -> Floats:
        return self.values[:, _places(self.names, (name,))[0]]

    def pick(self, names: tuple[str, ...]) -> Floats:
        return self.values if names == self.names else self.values[:, _places(self.names, names)]

    def rows(self, which: Ints | Mask) -> "Table":
        return Table(self.names, self.values[which])


@lru_cache(maxsize=256)
def _places(available: tuple[str, ...], wanted: tuple[str, ...]) -> Ints:
    return np.array([available.index(name) for name in wanted], int)
