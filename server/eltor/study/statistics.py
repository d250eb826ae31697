"""The paper's tests. In `results`, a row is a requirement and a column a method."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import stats

from eltor.learning.arrays import Floats


class Quade(NamedTuple):
    statistic: float
    p_value: float
    pairs: dict[tuple[int, int], float]
    """For each two columns, the p-value of their difference, not yet adjusted."""


def quade(results: Floats) -> Quade:
    """As in Conover's Practical Nonparametric Statistics. It needs two rows and two columns."""
    blocks, methods = results.shape
    # Means of equal values must tie, whatever the order in which they were summed.
    results = results.round(10)
    spreads = stats.rankdata(np.ptp(results, axis=1).round(10))
    weighted = spreads[:, None] * (stats.rankdata(results, axis=1) - (methods + 1) / 2)
    totals = weighted.sum(axis=0)
    between = (totals**2).sum() / blocks
    within = (weighted**2).sum() - between
    pairs = list(combinations(range(methods), 2))
    if within <= 1e-12 * between:
        # Every row ranks the methods alike, and as widely: the chance of that is known exactly.
        chance = float(np.prod(1 / np.arange(1.0, methods + 1)) ** (blocks - 1)) if between else 1.0
        alike = {(i, j): 1.0 if totals[i] == totals[j] else 0.5 ** (blocks - 1) for i, j in pairs}
        return Quade(np.inf if between else 0.0, chance, alike)
    freedom = (blocks - 1) * (methods - 1)
    statistic = (blocks - 1) * between / within
    error = np.sqrt(2 * blocks * within / freedom)
    p_values = {(i, j): float(2 * stats.t.sf(abs(totals[i] - totals[j]) / error, freedom)) for i, j in pairs}
    return Quade(float(statistic), float(stats.f.sf(statistic, methods - 1, freedom)), p_values)


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted


def a12(one: Floats, other: Floats) -> float:
    """Vargha and Delaney's chance that a value of `one` exceeds a value of `other`. A tie counts half."""
    ranks = stats.rankdata(np.r_[one, other].round(10))[: len(one)]
    return float((ranks.mean() - (len(one) + 1) / 2) / len(other))
