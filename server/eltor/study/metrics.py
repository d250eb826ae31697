"""The measures of accuracy that both papers use, and the tests of whether methods differ."""

from collections.abc import Set
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import stats
from sklearn.metrics import matthews_corrcoef, precision_recall_curve, precision_recall_fscore_support

from eltor.learning.arrays import TINY, Floats, Ints, Mask

MEASURES = ("precision", "recall", "f_measure", "mcc")

_TOP_GRADE = 4
_ERR_DEPTH = 10


class Confusion(NamedTuple):
    """A confusion matrix."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int


def confusion(suggested: Set[int], gold: Set[int], linkable: Set[int]) -> Confusion:
    """Each linkable element is one classification. A gold element that is not linkable counts as missed."""
    left_out = len(linkable) - sum(element in linkable for element in suggested | gold)
    return Confusion(len(suggested & gold), len(suggested - gold), len(gold - suggested), left_out)


def measures(confusions: Ints) -> Floats:
    """The last axis turns from a `Confusion` into the `MEASURES`. One that is undefined counts as 0."""
    rows = [_measures(Confusion(*row)) for row in confusions.reshape(-1, len(Confusion._fields)).tolist()]
    return np.reshape(rows, (*confusions.shape[:-1], len(MEASURES)))


@cache
def _measures(counts: Confusion) -> tuple[float, ...]:
    """Each cell of the matrix is one sample, weighted by its count."""
    if not any(counts):
        return (0.0,) * len(MEASURES)
    labels, predicted = np.array([[1, 0, 1, 0], [1, 1, 0, 0]], bool)
    weights = np.array(counts)
    return *precision_recall_f1(predicted, labels, weights), matthews_corrcoef(
        labels, predicted, sample_weight=weights
    )


def precision_recall_f1(
    predicted: Mask, labels: Mask, weights: Ints | None = None
) -> tuple[float, float, float]:
    precision, recall, f1, _ = precision_recall_fscore_support(
        labels, predicted, average="binary", sample_weight=weights, zero_division=0
    )
    return float(precision), float(recall), float(f1)


def best_threshold(scores: Floats, labels: Mask) -> tuple[float, float]:
    """The threshold with the highest F1, halfway between two scores, and that F1."""
    precision, recall, levels = precision_recall_curve(labels, scores)
    f1 = (2 * precision * recall / (precision + recall + TINY))[:-1].round(6)
    place = int(f1.argmax())
    return float(levels[place - 1 : place + 1].mean(dtype=float)) if place else -np.inf, float(f1[place])


def reciprocal_ranks(groups: Ints, scores: Floats, labels: Mask, asked: Ints) -> Floats:
    """For each group asked, that of its first right row; 0 without one. A tie goes to the wrong row."""
    best_right = np.full(max(groups.max(initial=0), asked.max(initial=0)) + 1, -np.inf)
    np.maximum.at(best_right, groups[labels], scores[labels])
    ahead = np.bincount(groups[~labels & (scores >= best_right[groups])], minlength=len(best_right))
    return np.where(best_right > -np.inf, 1 / (ahead + 1), 0)[asked]


def expected_reciprocal_rank(assessments: Floats) -> float:
    """ERR@10 (Chapelle et al. 2009): a reader stops at each place with a chance that grows with its assessment."""
    stops = (2 ** (_TOP_GRADE * assessments[:_ERR_DEPTH]) - 1) / 2**_TOP_GRADE
    reached = np.cumprod(np.r_[1, 1 - stops[:-1]])
    return float((stops * reached / np.arange(1, len(stops) + 1)).sum())


class Quade(NamedTuple):
    """The result of a Quade test."""

    statistic: float
    p_value: float
    pairs: dict[tuple[int, int], float]
    """For each two columns, the p-value of their difference, not yet adjusted."""


def quade(results: Floats) -> Quade:
    """A row is a requirement and a column a method; it needs two of each.

    As in Conover's Practical Nonparametric Statistics. Neither SciPy nor scikit-learn has this test.
    """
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
