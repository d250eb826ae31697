"""Sums over earlier events. Whatever is built on them cannot see the present or the future."""

import numpy as np

from eltor.learning.arrays import Floats, Ints

_SPAN = 1 << 33
"""More than any position, or any second since 1970."""


class EventCounts:
    """Events, each in a group and at a moment. Each answer has a value for each group asked."""

    def __init__(self, groups: Ints, moments: Ints | Floats, weights: Floats | None = None) -> None:
        self._groups, self._moments, self._weights = groups, moments, weights

    def before(self, groups: Ints, moments: Ints | Floats) -> Floats:
        """The weight of the events strictly before the moment."""
        return self.between(groups, np.zeros(len(groups), int), moments)

    def between(self, groups: Ints, starts: Ints | Floats, ends: Ints | Floats) -> Floats:
        """Negative where the end precedes the start."""
        events, first, last = self._ranges(groups, starts, ends)
        sums = np.r_[0, np.cumsum(np.ones(len(events)) if self._weights is None else self._weights[events])]
        total: Floats = sums[last] - sums[first]
        return total

    def last(self, groups: Ints, moments: Ints | Floats) -> Ints:
        """Which event was the last strictly before the moment; -1 for none."""
        events, first, last = self._ranges(groups, np.zeros(len(groups), int), moments)
        return np.where(last > first, np.r_[events, -1][last - 1], -1)

    def _ranges(self, groups: Ints, starts: Ints | Floats, ends: Ints | Floats) -> tuple[Ints, Ints, Ints]:
        """The events of these groups, by group and moment, and where the starts and ends fall among them."""
        asked, numbers = np.unique(groups, return_inverse=True)
        events = np.flatnonzero(np.isin(self._groups, asked))
        codes = _codes(np.searchsorted(asked, self._groups[events]), self._moments[events])
        order = np.argsort(codes, kind="stable")
        first, last = (np.searchsorted(codes[order], _codes(numbers, moments)) for moments in (starts, ends))
        return events[order], first, last


def _codes(groups: Ints, moments: Ints | Floats) -> Ints:
    return groups * _SPAN + np.clip(moments, 0, _SPAN - 1).astype(np.int64)
