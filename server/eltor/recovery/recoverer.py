"""The default method, from a requirement to ranked fragments with confidences and reasons."""

import zlib
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from eltor.core.progress import Progress, silent
from eltor.core.project import Evidence
from eltor.core.suggestion import CANDIDATES_SHOWN, Fragment, Member, Suggestion
from eltor.learning.arrays import Ints, Mask, among, best
from eltor.recovery.features.comparison import Comparison
from eltor.recovery.features.precedents import Decisions, Precedents
from eltor.recovery.index.embeddings import Embeddings
from eltor.recovery.index.requirements import StatementIndex
from eltor.recovery.ranking.case import Case
from eltor.recovery.ranking.ranker import Ranker, TeamWeights, shipped_ranker
from eltor.recovery.reasons import Reasons
from eltor.recovery.search.fragments import Fragments
from eltor.recovery.search.selection import cut, fitness_of, search

_LEAST_ALTERNATIVE = 0.02


class Recoverer:
    """For one state of the texts, the models and the decisions."""

    def __init__(
        self,
        index: StatementIndex,
        embeddings: Embeddings | None,
        evidence: Evidence,
        team: TeamWeights | None = None,
        ranker: Ranker | None = None,
    ) -> None:
        self.index, self.embeddings, self.evidence = index, embeddings, evidence
        self.ranker = ranker or shipped_ranker(with_encoder=embeddings is not None)
        self.team = team or self.ranker.unknown_team

    def suggest(
        self,
        requirement: int,
        seed: int = 0,
        progress: Progress = silent,
        with_search: bool = True,
        candidates: int = CANDIDATES_SHOWN,
    ) -> Suggestion:
        """Without the search, the best fragment is every candidate above a threshold."""
        if not self.can_suggest(requirement):
            return Suggestion()
        pair, evidence = self.comparison(requirement), self.evidence
        if (fragments := self.fragments(pair)) is None:
            return Suggestion()
        ranked = self.ranked(requirement, fragments, seed) if with_search else cut(fragments)
        linked = evidence.accepted.get(requirement, frozenset()) | evidence.unreviewed.get(
            requirement, frozenset()
        )
        elements, reasons = self._elements(pair.candidates), Reasons(pair)
        is_new = ~among(elements, linked)

        def members(rows: Ints) -> tuple[Member, ...]:
            confidences = fragments.all_confidences[rows].round(3).tolist()
            return tuple(
                Member(int(elements[row]), confidence, reasons.of(row, rows))
                for row, confidence in zip(rows.tolist(), confidences, strict=True)
            )

        first, *others = (
            Fragment(members(fragments.rows[mask])) if mask.any() else None
            for mask in _distinct(
                ranked, fragments, is_new[fragments.rows], min(candidates, CANDIDATES_SHOWN)
            )
        )
        open_rows = np.flatnonzero(is_new & (fragments.all_confidences > 0))
        likeliest = open_rows[best(fragments.all_confidences[open_rows], candidates)]
        alone = tuple(members(row)[0] for row in likeliest[:, None])
        return Suggestion(first, tuple(filter(None, others)), alone).without(linked)

    def with_team(self, team: TeamWeights) -> "Recoverer":
        return Recoverer(self.index, self.embeddings, self.evidence, team, self.ranker)

    def can_suggest(self, requirement: int) -> bool:
        return bool(self.index.targets.size and self.index.has_words[requirement])

    def comparison(self, requirement: int, visible: Mask | None = None) -> Comparison:
        """`visible` tells the requirements whose decisions count."""
        precedents = Precedents(requirement, self._decisions, self.index, self.embeddings, visible)
        return Comparison(requirement, self.index, self.embeddings, precedents)

    def fragments(self, pair: Comparison) -> Fragments | None:
        """What the search chooses from; None if every candidate was rejected."""
        allowed = ~among(self._elements(pair.candidates), self.evidence.rejected.get(pair.requirement, ()))
        case = Case.of(pair)
        return Fragments(case, self.ranker.odds(case, self.team), allowed) if allowed.any() else None

    def ranked(self, requirement: int, fragments: Fragments, seed: int = 0) -> Mask:
        # Seeded by the text, so that neither the batch nor the place in the document matters.
        text = self.index.statement(requirement).text.encode(errors="replace")
        random = np.random.default_rng([seed, zlib.crc32(text)])
        return search(fragments, fitness_of(fragments, self.ranker.fitness), random).masks

    def _elements(self, targets: Ints) -> Ints:
        return self.index.targets.elements[targets]

    @cached_property
    def _decisions(self) -> Decisions:
        return Decisions(self.evidence, self.index)


def _distinct(ranked: Mask, fragments: Fragments, is_new: Mask, wanted: int) -> Iterator[Mask]:
    """The best fragment, then those that add a new element, until `wanted` are on offer."""
    yield (shown := ranked[0])
    far_fetched = ~shown & (fragments.confidences < _LEAST_ALTERNATIVE)
    rest = ranked[~(ranked & far_fetched).any(axis=1)]
    while (shown & is_new).sum() < wanted and len(rest := rest[(rest & is_new & ~shown).any(axis=1)]):
        yield rest[0]
        shown = shown | rest[0]
