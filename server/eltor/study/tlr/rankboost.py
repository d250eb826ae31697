"""RankBoost (Freund et al. 2003) over threshold stumps, and the measure ERR@10 (Chapelle et al. 2009)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Floats, Ints, Sparse

ROUNDS = 200
FOLDS = 4
_THRESHOLDS = 32
_TOP_GRADE = 4
_DEPTH = 10


class Samples(NamedTuple):
    """Only the samples of one query are compared with each other. They are consecutive."""

    names: Sequence[str]
    vectors: Sparse
    """Never negative."""
    assessments: Floats
    """From 0 to 1."""
    queries: Ints

    def rows(self, which: Ints) -> "Samples":
        return Samples(self.names, self.vectors[which], self.assessments[which], self.queries[which])

    def by_query(self) -> list[slice]:
        starts = np.flatnonzero(np.diff(self.queries, prepend=-1, append=-1))
        return [slice(start, end) for start, end in pairwise(starts)]


@dataclass(frozen=True)
class Stumps:
    """A score is the sum of the weights of the stumps whose feature exceeds their threshold."""

    features: Sequence[str]
    thresholds: Sequence[float]
    weights: Sequence[float]

    def scores(self, samples: Samples) -> Floats:
        column = {name: place for place, name in enumerate(samples.names)}
        values = samples.vectors[:, [column[name] for name in self.features]].toarray()
        scores: Floats = (values > np.array(self.thresholds)) @ np.array(self.weights)
        return scores


def fit(samples: Samples, rounds: int = ROUNDS, progress: Progress = silent) -> Stumps:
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


def _ordered_pairs(samples: Samples) -> tuple[Ints, Ints]:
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


def expected_reciprocal_rank(assessments: Floats) -> float:
    """ERR@10 of a ranking: a reader stops at each place with a chance that grows with its assessment."""
    stops = (2 ** (_TOP_GRADE * assessments[:_DEPTH]) - 1) / 2**_TOP_GRADE
    reached = np.cumprod(np.r_[1, 1 - stops[:-1]])
    return float((stops * reached / np.arange(1, len(stops) + 1)).sum())


def cross_validate(samples: Samples, progress: Progress = silent) -> list[float]:
    """The mean ERR@10 of each fold's queries, ranked by what the other folds taught. Ties count against it."""
    queries, query_of = np.unique(samples.queries, return_inverse=True)
    folds = (np.random.default_rng(0).permutation(len(queries)) % FOLDS)[query_of]
    means = []
    for fold in range(min(FOLDS, len(queries)) if len(queries) > 1 else 0):
        held_out = samples.rows(np.flatnonzero(folds == fold))
        scores = fit(samples.rows(np.flatnonzero(folds != fold)), progress=progress).scores(held_out)
        rankings = (
            held_out.assessments[query][np.lexsort((held_out.assessments[query], -scores[query]))]
            for query in held_out.by_query()
        )
        means.append(float(np.mean([expected_reciprocal_rank(ranking) for ranking in rankings])))
    return means
