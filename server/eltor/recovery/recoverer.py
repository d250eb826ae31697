"""The default method, from a requirement to ranked fragments with confidences and reasons."""

import zlib
from functools import cached_property

import numpy as np

from eltor.core.progress import Progress, silent
from eltor.core.project import ElementsByRequirement, Evidence
from eltor.core.suggestion import Fragment, Member, Suggestion
from eltor.learning.arrays import Mask
from eltor.recovery.fragments import Fragments
from eltor.recovery.precedents import Decisions, Precedents
from eltor.recovery.ranker import Adaptation, Choice
from eltor.recovery.reasons import Reasons
from eltor.recovery.scoring import Scorer, odds
from eltor.recovery.selection import cut, search

ELEMENTS_SHOWN = 5
"""Alternatives are added until this many elements are on offer."""
_LEAST_CONFIDENCE = 0.02


class Recoverer:
    def __init__(self, scorer: Scorer, evidence: Evidence, adaptation: Adaptation | None = None) -> None:
        self.scorer, self.evidence, self.adaptation = scorer, evidence, adaptation
        self._index = scorer.index

    def suggest(
        self, requirement: int, seed: int = 0, progress: Progress = silent, with_search: bool = True
    ) -> Suggestion:
        """Without the search, the best fragment is every candidate above a threshold."""
        found = self.fragments(requirement, progress)
        return self.choose(requirement, *found, seed, with_search) if found else Suggestion()

    def choose(
        self,
        requirement: int,
        fragments: Fragments,
        reasons: Reasons,
        seed: int = 0,
        with_search: bool = True,
    ) -> Suggestion:
        if with_search:
            # Seeded by the text, so that neither the batch nor the place in the document matters.
            text = self._index.statements[requirement].text.encode(errors="replace")
            random = np.random.default_rng([seed, zlib.crc32(text)])
            ranked = search(fragments, self.choice(fragments).fitness_of(fragments), random).masks
        else:
            ranked = cut(fragments, self.choice(fragments).threshold)
        for linked in (self.evidence.accepted, self.evidence.unreviewed):
            ranked = ranked & ~np.isin(fragments.targets, list(self._targets(requirement, linked)))

        best = self._fragment(ranked[0], fragments, reasons) if ranked[0].any() else None
        shown, alternatives = ranked[0].copy(), []
        far_fetched = ~shown & (fragments.confidences < _LEAST_CONFIDENCE)
        for mask in ranked[~(ranked & far_fetched).any(axis=1)]:
            if shown.sum() >= ELEMENTS_SHOWN:
                break
            if (mask & ~shown).any():
                alternatives.append(self._fragment(mask, fragments, reasons))
                shown |= mask
        return Suggestion(best, tuple(alternatives))

    def choice(self, fragments: Fragments) -> Choice:
        return (self.adaptation or self.scorer.ranker.specialist(fragments.genre)).choice

    def fragments(self, requirement: int, progress: Progress = silent) -> tuple[Fragments, Reasons] | None:
        """What the search chooses from; None where there is nothing to choose."""
        index = self._index
        if not index.elements.size or not index.statements[requirement].stems:
            return None
        precedents = Precedents(requirement, self._decisions) if self._decisions else None
        case = self.scorer.case(requirement, precedents, progress)
        chances = odds(case, self.adaptation, self._targets(requirement, self.evidence.rejected))
        if not len(chances.targets):
            return None
        return Fragments(chances, index.elements), Reasons(requirement, case, index, precedents)

    @cached_property
    def _decisions(self) -> Decisions | None:
        evidence = self.evidence
        if not (evidence.accepted or evidence.rejected or self.adaptation):
            return None
        return Decisions(evidence, self._index, self.scorer.pairs.meanings)

    def _targets(self, requirement: int, links: ElementsByRequirement) -> set[int]:
        target_of = self._index.elements.structure.target_of
        return {target_of[element] for element in links.get(requirement, ()) if element in target_of}

    def _fragment(self, mask: Mask, fragments: Fragments, reasons: Reasons) -> Fragment:
        targets = fragments.targets[mask].tolist()
        linkable = self._index.elements.graph.linkable
        return Fragment(
            tuple(
                Member(linkable[target], round(confidence, 3), reasons.of(target, targets))
                for target, confidence in zip(targets, fragments.confidences[mask].tolist(), strict=True)
            )
        )
