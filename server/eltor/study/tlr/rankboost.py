"""RankBoost (Freund et al. 2003) over threshold stumps, and its cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.model_selection import GroupKFold

from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Floats, Ints, Sparse
from eltor.study.metrics import expected_reciprocal_rank

ROUNDS = 200
FOLDS = 4
_THRESHOLDS = 32


class RankingSamples(NamedTuple):
    """Only the samples of one query are compared with each other. They are consecutive."""

    names: Sequence[str]
    vectors: Sparse
    """Never negative."""
    assessments: Floats
    """From 0 to 1."""
    queries: Ints

    def rows(self, which: Ints) -> "RankingSamples":
        return RankingSamples(self.names, self.vectors[which], self.assessments[which], self.queries[which])

    def by_query(self) -> list[slice]:
        starts = np.flatnonzero(np.diff(self.queries, prepend=-1, append=-1))
        return [slice(start, end) for start, end in pairwise(starts)]


@dataclass(frozen=True)
class Stumps:
    """A score is the sum of the weights of the stumps whose feature exceeds their threshold."""

    features: Sequence[str]
    thresholds: Sequence[float]
    weights: Sequence[float]

    def scorer(self, names: Sequence[str]) -> Callable[[Floats], Floats]:
        """For dense vectors with these columns."""
        columns = np.array([names.index(feature) for feature in self.features], int)
        thresholds, weights = np.array([self.thresholds, self.weights], np.float32)
        return lambda vectors: (vectors[:, columns] > thresholds) @ weights

    def scores(self, samples: RankingSamples) -> Floats:
        used = list(dict.fromkeys(self.features))
        return self.scorer(used)(samples.vectors[:, list(map(samples.names.index, used))].toarray())


def fit(samples: RankingSamples, rounds: int = ROUNDS, progress: Progress = silent) -> Stumps:
    better, worse = _ordered_pairs(samples)
    candidates, fires = _candidates(samples.vectors)
    weights: dict[int, float] = {}
    pair_weights, count = samples.assessments[better] - samples.assessments[worse], len(samples.queries)
    for done in range(rounds if len(better) and candidates else 0):
        progress("Training RankBoost", done, rounds)
        pair_weights /= pair_weights.sum()
        potential = np.bincount(better, pair_weights, count) - np.bincount(worse, pair_weights, count)
        edges = fires @ potential
        best = int(np.abs(edges).argmax())
        if abs(edges[best]) < 1e-9:
            break
        # A stump that orders every pair would get an infinite weight.
        weight = float(np.arctanh(np.clip(edges[best], -0.999, 0.999)))
        weights[best] = weights.get(best, 0) + weight
        lift = np.ones(count)
        lift[fires.indices[fires.indptr[best] : fires.indptr[best + 1]]] = np.exp(weight)
        pair_weights *= lift[worse] / lift[better]
    chosen = [candidates[stump] for stump in weights]
    return Stumps([samples.names[c] for c, _ in chosen], [at for _, at in chosen], list(weights.values()))


def _ordered_pairs(samples: RankingSamples) -> tuple[Ints, Ints]:
    pairs = [
        np.argwhere(samples.assessments[query, None] > samples.assessments[query]) + query.start
        for query in samples.by_query()
    ]
    better, worse = np.concatenate(pairs).T.copy()
    return better, worse


def _candidates(vectors: Sparse) -> tuple[list[tuple[int, float]], Sparse]:
    """Each possible stump's column and threshold, and the samples on which it fires."""
    by_column = vectors.tocsc()
    candidates, firing = [], [np.zeros(0, np.int32)]
    for column, (start, end) in enumerate(pairwise(by_column.indptr)):
        values, rows = by_column.data[start:end], by_column.indices[start:end]
        levels = np.unique(values)
        if len(levels) > _THRESHOLDS:
            levels = np.unique(np.sort(values)[np.linspace(0, len(values) - 1, _THRESHOLDS).astype(int)])
        for threshold in (np.r_[0, levels][:-1] + levels) / 2:
            candidates.append((column, float(threshold)))
            firing.append(rows[values > threshold])
    starts, rows = np.cumsum([len(rows) for rows in firing]), np.concatenate(firing)
    return candidates, sparse.csr_array(
        (np.ones(len(rows)), rows, starts), (len(candidates), vectors.shape[0])
    )


def cross_validate(samples: RankingSamples, progress: Progress = silent) -> list[float]:
    """The mean ERR@10 of each fold's queries, ranked by what the other folds taught. Ties count against it."""
    count, means = min(FOLDS, len(samples.by_query())), list[float]()
    if count < 2:
        return means
    for training, test in GroupKFold(count, shuffle=True, random_state=0).split(
        samples.vectors, groups=samples.queries
    ):
        held_out = samples.rows(test)
        scores = fit(samples.rows(training), progress=progress).scores(held_out)
        rankings = (
            held_out.assessments[query][np.lexsort((held_out.assessments[query], -scores[query]))]
            for query in held_out.by_query()
        )
        means.append(float(np.mean([expected_reciprocal_rank(ranking) for ranking in rankings])))
    return means
