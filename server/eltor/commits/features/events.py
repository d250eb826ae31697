"""Sums over earlier events. Whatever is built on them cannot see the present or the future."""

import numpy as np

from eltor.learning.arrays import Floats, Ints

_SPAN = 1 << 33
"""More than any position, or any second since 1970."""


class EventCounts:
    """Events, each in a group and at a moment."""

    def __init__(self, groups: Ints, moments: Ints | Floats, weights: Floats | None = None) -> None:
        self._groups = np.unique(groups)
        codes = self._codes(groups, moments)
        self._order = np.argsort(codes, kind="stable")
        self._sorted = codes[self._order]
        self._sums = np.r_[0, np.cumsum(np.ones(len(codes)) if weights is None else weights[self._order])]

    def before(self, groups: Ints, moments: Ints | Floats) -> Floats:
        """For each group, the weight of its events strictly before the moment."""
        start, end = self._range(groups, moments)
        total: Floats = self._sums[end] - self._sums[start]
        return total

    def between(self, groups: Ints, starts: Ints | Floats, ends: Ints | Floats) -> Floats:
        """Negative where the end precedes the start."""
        return self.before(groups, ends) - self.before(groups, starts)

    def last(self, groups: Ints, moments: Ints | Floats) -> Ints:
        """For each group, which event was its last strictly before the moment; -1 for none."""
        start, end = self._range(groups, moments)
        return np.where(end > start, np.r_[self._order, -1][end - 1], -1)

    def _range(self, groups: Ints, moments: Ints | Floats) -> tuple[Ints, Ints]:
        codes = self._codes(groups, moments)
        start = np.searchsorted(self._sorted, codes - codes % _SPAN)
        return start, np.where(np.isin(groups, self._groups), np.searchsorted(self._sorted, codes), start)

    def _codes(self, groups: Ints, moments: Ints | Floats) -> Ints:
        return np.searchsorted(self._groups, groups) * _SPAN + np.clip(moments, 0, _SPAN - 1).astype(np.int64)
