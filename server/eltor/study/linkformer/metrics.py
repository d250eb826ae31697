"""Measures of pairs and of rankings."""

import numpy as np

from eltor.commits.rivals import Groups
from eltor.learning.arrays import Floats, Ints, Mask


def precision_recall(given: Mask, labels: Mask) -> tuple[float, float]:
    hits = int((given & labels).sum())
    return hits / max(int(given.sum()), 1), hits / max(int(labels.sum()), 1)


def f1(given: Mask, labels: Mask) -> float:
    return 2 * int((given & labels).sum()) / max(int(given.sum() + labels.sum()), 1)


def best_threshold(scores: Floats, labels: Mask) -> float:
    """Halfway between two scores, where F1 is highest."""
    distinct = np.unique(scores).astype(float)
    return float(
        max([-np.inf, *(distinct[1:] + distinct[:-1]) / 2], key=lambda cut: f1(scores >= cut, labels))
    )


def reciprocal_ranks(groups: Ints, scores: Floats, labels: Mask, asked: Ints) -> Floats:
    """For each group asked, that of its first right row; 0 without one. A tie goes to the wrong row."""
    order = np.argsort(labels, kind="stable")
    ranks = Groups(groups[order]).ranks(scores[order])
    found = np.zeros(max(groups.max(initial=0), asked.max(initial=0)) + 1)
    np.maximum.at(found, groups[order], labels[order] / (ranks + 1))
    return found[asked]
