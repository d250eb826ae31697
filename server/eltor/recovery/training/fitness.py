"""Learning to rank fragments, from the fragments that the search itself comes up with."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eltor.learning.arrays import Floats, Mask
from eltor.learning.linear import Linear, fit_differences
from eltor.learning.table import Table
from eltor.recovery.search.fragments import FEATURES, Fragments
from eltor.recovery.search.selection import fitness_of, search

UNTRAINED = Linear({"expected": 1.0})
"""What a fragment is expected to be worth if candidates are right independently."""

_ROUNDS = 2
_FITTEST = 20
_L2 = np.array([0.001 if name.endswith(".described") else 0.03 for name in FEATURES[1:]])
"""Fragment shape varies by team, so little of it is learnt from a few projects."""


class Solved(NamedTuple):
    """A requirement whose links are known."""

    fragments: Fragments
    right: Mask
    """For each gene."""
    links: int
    weight: float


def fit_fitness(solved: Sequence[Solved], l2: Floats | float = _L2) -> Linear:
    """A search finds its ranker's holes, so each round adds the fragments that the last fitness liked best."""
    random = np.random.default_rng(0)
    fitness, tables, values, weights = UNTRAINED, [], [], []
    for _ in range(_ROUNDS):
        for fragments, right, links, weight in solved:
            masks, scores = search(fragments, fitness_of(fragments, fitness), random)
            masks = masks[scores > scores[0] - 0.5][:_FITTEST]
            tables.append(fragments.describe(masks))
            values.append(fragments.worth(masks, right, links))
            weights.append(np.full(len(masks), weight / len(masks)))
        table, lists = Table.stacked(tables), np.repeat(np.arange(len(tables)), list(map(len, tables)))
        # The expected worth keeps its weight, so that the fitness stays on its scale.
        errors, each = np.concatenate(values) - UNTRAINED(table), np.concatenate(weights)
        shape = fit_differences(table.values[:, 1:], errors, lists, each / each.sum(), l2)
        fitness = Linear.of(FEATURES, np.r_[1, shape])
    return fitness
