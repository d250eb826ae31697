"""How alike one requirement is to every element, and which elements are worth a closer look."""

from functools import cached_property

import numpy as np

from eltor.learning.arrays import TINY, Floats, Ints, best, weighted_rows
from eltor.recovery.likenesses import Likenesses
from eltor.recovery.requirements import NONE
from eltor.recovery.structure import Relation

_NEARBY = 3
_PEAKS = 40


class Similarity:
    """Each member holds one value per target."""

    def __init__(self, requirement: int, likenesses: Likenesses) -> None:
        index = likenesses.index
        self._requirement, self._index, self._likenesses = requirement, index, likenesses
        self._elements = elements = index.elements
        statement = index.statements[requirement]
        self.antecedent = index.antecedent(requirement)

        self.lexical, self.semantic, self.likeness = likenesses.of_requirements([requirement])[0]
        rarity = elements.pair_rarity[statement.pairs]
        self.phrases = weighted_rows(elements.pair_postings, statement.pairs, rarity) / np.sqrt(
            len(statement.stems) + 1
        )
        self.name_cover = self.cover(requirement)

        self.antecedent_likeness = self._mean_likeness([self.antecedent] if self.antecedent != NONE else [])
        self.nearby_likeness = self._mean_likeness(index.around(requirement, _NEARBY))
        self.heading_likeness = likenesses.of_heading(requirement).blended
        self.heading_container = likenesses.in_field(index.heading_queries, requirement, "container")
        self.citers = index.citers(requirement)
        direct = (
            self.likeness
            + 0.3 * (self.phrases + self.antecedent_likeness + self.nearby_likeness)
            + 0.1 * (self.heading_likeness + self.heading_container)
            + 0.04 * elements.traits["is_documented"]
            - 0.015 * elements.traits["depth"]
        )
        direct[self.citers] += 0.5
        self.support = self._support(direct)
        self.relevance = direct + 0.3 * self.support

    def field(self, field: str) -> Floats:
        return self._likenesses.in_field(self._index.queries, self._requirement, field)

    def cover(self, requirement: int) -> Floats:
        """The share of each name that a requirement holds."""
        statement = self._index.statements[requirement]
        return weighted_rows(self._elements.name_postings, statement.terms, statement.strengths)

    @cached_property
    def scope_relevance(self) -> Floats:
        """How much of the best elements' relevance lies in each element's package."""
        scope = self._elements.structure.scope
        top = best(self.relevance, 30)
        weights = np.maximum(self.relevance[top], 0) ** 4
        shares = np.bincount(scope[top], weights / (weights.sum() + TINY), scope.max() + 1)
        return shares[scope].astype(np.float32)

    def candidates(self, count: int) -> Ints:
        """The most relevant targets, and the graph neighbours of the very best, ascending."""
        top = best(self.relevance, count)
        if len(top) == self._elements.size:
            return np.sort(top)
        neighbours = np.setdiff1d(self._elements.structure.related(top[:8])[1], top)
        return np.union1d(top, neighbours[best(self.relevance[neighbours], count // 4)])

    def _support(self, values: Floats) -> Floats:
        """What the best elements pass on to those that use them, hold them or are used by them."""
        structure = self._elements.structure
        peaks = best(values, _PEAKS)
        heights = (np.maximum(values[peaks], 0) / (abs(values[peaks[0]]) + TINY)) ** 4 * structure.damping[
            peaks
        ]
        position, related, relation = structure.related(peaks)
        passed = heights[position] * structure.damping[related] * (relation != Relation.MEMBER)
        return np.bincount(related, passed, structure.size).astype(np.float32)

    def _mean_likeness(self, requirements: list[int]) -> Floats:
        total = np.zeros(self._elements.size, np.float32)
        for likeness in self._likenesses.of_requirements(requirements):
            total += likeness.blended
        return total / max(len(requirements), 1)
