"""A cheap score of every target for one requirement, and the candidates that it picks."""

from functools import reduce

import numpy as np

from eltor.learning.arrays import TINY, Floats, Ints, best, dense_row, weighted_rows
from eltor.recovery.index.embeddings import Embeddings
from eltor.recovery.index.requirements import NONE, StatementIndex
from eltor.recovery.index.structure import Relation

CANDIDATES = 128

_NEARBY = 3
_PEAKS = 40
_UNRELATED = 0.45
"""Two words that are less alike to the encoder are no synonyms."""
_QUERY_WEIGHTS = {
    "text": 1,
    "synonyms": 0.4,
    "antecedent": 0.3,
    "nearby": 0.3,
    "children": 0.2,
    "heading": 0.15,
}


class Retrieval:
    """Its arrays hold one value per target."""

    def __init__(self, requirement: int, index: StatementIndex, embeddings: Embeddings | None) -> None:
        self._targets = targets = index.targets
        statement = index.statement(requirement)
        self.antecedent = index.antecedent(requirement)
        self.citers = index.citers(requirement)

        def mean_query(rows: list[int]) -> Floats:
            if not rows:
                return np.zeros(targets.width, np.float32)
            closeness = 0.7 ** np.abs(np.array(rows, int) - requirement)
            return weighted_rows(index.queries, np.array(rows, int), closeness / (closeness.sum() + TINY))

        self.queries = {
            "text": dense_row(index.queries, requirement),
            "synonyms": np.zeros(targets.width, np.float32),
            "antecedent": mean_query([self.antecedent] * (self.antecedent != NONE)),
            "nearby": mean_query(index.around(requirement, _NEARBY)),
            "children": mean_query(np.flatnonzero(index.parent == requirement).tolist()),
            "title": dense_row(index.title_queries, requirement),
            "heading": dense_row(index.heading_queries, requirement),
            "usual": -index.mean_query,
        }
        """Each a weight for every term of the models."""
        if embeddings:
            alike = embeddings.likeness_to_names(statement.content_words).max(axis=0)
            names = slice(len(alike))
            weights = np.maximum(alike - _UNRELATED, 0) / (1 - _UNRELATED) * index.term_weights[names]
            is_unsaid = self.queries["text"][names] == 0
            self.queries["synonyms"][names] = weights * is_unsaid / np.sqrt(len(statement.stems))

        rarity = targets.pair_rarity[statement.pairs] / np.sqrt(len(statement.stems) + 1)
        self.phrases = weighted_rows(targets.pair_postings, statement.pairs, rarity)
        query = reduce(np.add, (weight * self.queries[name] for name, weight in _QUERY_WEIGHTS.items()))
        terms = np.flatnonzero(query != 0)
        direct = 0.3 * self.phrases + query[terms] @ targets.postings[terms]
        direct[self.citers] += 0.5
        direct /= direct.max() + 0.05
        self.support = self._support(direct)
        self.relevance = direct + 0.3 * self.support + targets.prominence

    def candidates(self, favour: Floats | None) -> Ints:
        """Ascending: the most relevant targets, neighbours of the best, and those that decisions favour."""
        top = best(self.relevance, CANDIDATES * 4 // 5)
        neighbours = np.array(
            sorted({*self._targets.structure.related(top[:8])[1].tolist()} - {*top.tolist()}), int
        )
        near = neighbours[best(self.relevance[neighbours], CANDIDATES // 5)]
        scores = self.relevance.copy()
        scores[near] += 0.3
        if favour is not None:
            leading = np.sort(np.concatenate([top, near]))
            certain = leading[best(scores[leading], CANDIDATES * 2 // 5)]
            scores = self.relevance + favour
            scores[certain] = np.inf
        return np.sort(best(scores, CANDIDATES))

    def _support(self, values: Floats) -> Floats:
        """What the best elements pass on to those that use them, hold them or are used by them."""
        structure = self._targets.structure
        peaks = best(values, _PEAKS)
        heights = values[peaks] ** 4 * structure.damping[peaks]
        position, related, relation = structure.related(peaks)
        passed = heights[position] * structure.damping[related] * (relation != Relation.MEMBER)
        return np.bincount(related, passed, structure.size).astype(np.float32)
