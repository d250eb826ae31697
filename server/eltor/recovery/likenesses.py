"""How alike texts are to every element. The latest results are kept, as neighbouring requirements share them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eltor.learning.arrays import Floats, Sparse, entries, weighted_rows
from eltor.recovery.meanings import Meanings
from eltor.recovery.requirements import RequirementIndex

_LEXICAL_SHARE = 0.65
"""Of a likeness; the rest comes from the embeddings."""
_KEPT = 32


class Likeness(NamedTuple):
    """Each member holds one value per target."""

    lexical: Floats
    semantic: Floats | None
    blended: Floats


class Likenesses:
    def __init__(self, index: RequirementIndex, meanings: Meanings | None) -> None:
        self.index, self._meanings = index, meanings
        self._kept: dict[str, Likeness] = {}

    def of_requirements(self, requirements: Sequence[int]) -> list[Likeness]:
        """Asking for several at once reads the elements' embeddings only once."""
        texts = [self.index.statements[row].text for row in requirements]
        vectors = self._meanings.wordings if self._meanings else None
        return self._of(texts, requirements, self.index.queries, vectors)

    def of_heading(self, requirement: int) -> Likeness:
        text = self.index.headings[requirement].text
        vectors = self._meanings.headings if self._meanings else None
        return self._of([text], [requirement], self.index.heading_queries, vectors)[0]

    def in_field(self, queries: Sparse, row: int, field: str) -> Floats:
        _, terms, weights = entries(queries, np.array([row]))
        return weighted_rows(self.index.elements.postings[field], terms, weights)

    def _of(
        self, texts: Sequence[str], rows: Sequence[int], queries: Sparse, vectors: Floats | None
    ) -> list[Likeness]:
        found = {text: self._kept.pop(text) for text in texts if text in self._kept}
        if missing := {text: row for text, row in zip(texts, rows, strict=True) if text not in found}:
            semantics: Sequence[Floats | None] = [None] * len(missing)
            if self._meanings and vectors is not None:
                semantics = list(vectors[list(missing.values())] @ self._meanings.elements.wholes.T)
            for (text, row), semantic in zip(missing.items(), semantics, strict=True):
                lexical = self.in_field(queries, row, "whole")
                found[text] = Likeness(lexical, semantic, blend(lexical, semantic))
        self._kept = dict(list((self._kept | found).items())[-_KEPT:])
        return [found[text] for text in texts]


def blend(lexical: Floats, semantic: Floats | None) -> Floats:
    return lexical if semantic is None else _LEXICAL_SHARE * lexical + (1 - _LEXICAL_SHARE) * semantic
