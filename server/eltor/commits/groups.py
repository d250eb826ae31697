"""A pair against the other pairs of its issue and of its commit."""

import numpy as np

from eltor.learning.arrays import Floats, Ints


class RowGroups:
    """Rows that share an issue, or share a commit."""

    def __init__(self, members: Ints) -> None:
        distinct, self._group = np.unique(members, return_inverse=True)
        self._count = len(distinct)

    def ranks(self, values: Floats) -> Ints:
        """0 for the highest value of a group; of equal values, the earliest row comes first."""
        order = np.lexsort((-values, self._group))
        ranks = np.empty(len(order), int)
        ranks[order] = np.arange(len(order)) - np.searchsorted(self._group[order], self._group[order])
        return ranks

    def best_other(self, values: Floats, floor: float) -> Floats:
        highest = self._highest(values, floor)
        is_highest = values >= highest
        tied = self.total(is_highest.astype(float)) > 1
        return np.where(
            is_highest & ~tied, self._highest(np.where(is_highest, floor, values), floor), highest
        )

    def total(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self._group, values, self._count)[self._group], float)

    def _highest(self, values: Floats, floor: float) -> Floats:
        highest = np.full(self._count, floor, float)
        np.maximum.at(highest, self._group, values.astype(float))
        return highest[self._group]
