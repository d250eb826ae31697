"""Features of whole fragments: what no sum over their elements can see."""

from typing import NamedTuple

import numpy as np

from eltor.learning.arrays import TINY, Features, Floats, Ints, Mask, best
from eltor.learning.learners import Linear
from eltor.learning.table import Table
from eltor.recovery.elements import ElementIndex
from eltor.recovery.roles import Role
from eltor.recovery.search import Fitness
from eltor.recovery.structure import Relation

GENES = 20
"""How many of a requirement's likeliest candidates the search combines."""
SILENCE = 0.5
"""The merit of rightly saying "no link", where a perfect fragment has 1."""

_LEAST_WORTH_SHOWING = 0.12
_UNSEEN = 0.7
_TIES = (Relation.OWNER, Relation.USED, Relation.SUPERTYPE, Relation.NEXT, Relation.OPPOSITE)
_PAIRS = (*(tie.name.lower() for tie in _TIES), "siblings", "same_scope", "namesakes", "same_words")
_SUMS = ("size", "mass", "certainty", *(f"{role.name.lower()}_count" for role in Role))
_COUNTED = (*_SUMS, *(f"{pair}_pairs" for pair in _PAIRS), "isolated", "orphans", "dangling", "redundancy")
_OTHERS = ("expected_f", "coverage", "kinds", "weakest", "best_left_out", "single")
FEATURES = (*_COUNTED, *_OTHERS, "empty", "silence")


class Odds(NamedTuple):
    """What the element rankers make of one requirement."""

    targets: Ints
    if_linked: Floats
    """For each of `targets`: its probability, given that the requirement has any link."""
    linked: float
    words: Floats
    """How well each of `targets` accounts for each word of the requirement."""
    genre: str
    """That of the likeliest candidate."""


class Fragments:
    """All fragments of one requirement: masks over its likeliest candidates."""

    def __init__(self, odds: Odds, elements: ElementIndex) -> None:
        self.genre = odds.genre
        genes = best(odds.if_linked, GENES)
        self.targets = targets = odds.targets[genes]
        self.chances = chances = odds.if_linked[genes]
        self.confidences = chances * odds.linked
        self._linked = odds.linked
        # In a large model, some links lie where no candidate was looked for.
        unseen = _UNSEEN * (1 - len(odds.targets) / elements.size)
        self._expected_size = max(1.0, float(odds.if_linked.sum())) + unseen
        attainable = self._expected_f(np.tri(len(targets))).max()
        # Where every fragment is a weak guess, silence must not win while a link is still the likelier answer.
        self._silence = (1 - odds.linked) * np.clip(attainable / SILENCE, _LEAST_WORTH_SHOWING / SILENCE, 1)

        words = np.where(odds.words[genes] > 0.4, odds.words[genes], 0)
        self._words = words[:, words.any(axis=0)]
        self._word_weights = (self._words * chances[:, None]).max(axis=0)
        self._word_weights /= self._word_weights.sum() + TINY

        structure, count = elements.structure, len(targets)
        ties = np.zeros((len(Relation), count, count))
        position, related, relation = structure.related(targets)
        edge, gene = np.nonzero(related[:, None] == targets)
        ties[relation[edge], position[edge], gene] = 1
        self._adjacent, self._owners, self._used = ties.max(axis=0), ties[Relation.OWNER], ties[Relation.USED]
        names = np.array([elements.targets[target].name.casefold() for target in targets])
        groups = (structure.family[targets], structure.scope[targets], names)
        unit = self._words / (np.linalg.norm(self._words, axis=1, keepdims=True) + TINY)
        alike = [
            np.triu(pairs, 1) for pairs in (*(group[:, None] == group for group in groups), unit @ unit.T)
        ]
        self._pairs = np.concatenate([ties[list(_TIES)], alike])
        roles = elements.role[targets][:, None] == np.arange(len(Role))
        self._summed = np.column_stack([np.ones(count), chances, chances**2, roles])
        self._kinds = (elements.kind[targets][:, None] == np.unique(elements.kind[targets])).astype(float)

    def fitness(self, ranker: Linear, stake: float = 0, break_even: float = 0) -> Fitness:
        gains = stake * (self.confidences - break_even)
        return lambda masks: ranker(self.describe(masks)) + masks @ gains

    def describe(self, masks: Mask) -> Table:
        chosen, chances = masks.astype(float), self.chances
        sums = chosen @ self._summed
        size = sums[:, 0]
        covered = chosen @ self._words
        # One element more or less changes the F-measure of a large fragment little.
        step = 2 / (size + self._expected_size)
        counted = np.column_stack(
            [
                sums,
                ((chosen @ self._pairs) * chosen).sum(axis=2).T / np.maximum(size / 3, 1)[:, None],
                (masks & (chosen @ self._adjacent == 0)).sum(axis=1) * (size > 1),
                (masks & ((1 - chosen) @ self._owners.T > 0)).sum(axis=1),
                (masks & ((1 - chosen) @ self._used.T > 0)).sum(axis=1),
                np.maximum(covered - 1, 0) @ self._word_weights,
            ]
        )
        others: Features = {
            "expected_f": self._expected_f(chosen),
            "coverage": np.minimum(covered, 1) @ self._word_weights,
            "kinds": (chosen @ self._kinds > 0).sum(axis=1) * step,
            "weakest": np.where(masks, chances, 1).min(axis=1),
            "best_left_out": np.where(masks, 0, chances).max(axis=1),
            "single": size == 1,
        }
        empty = size == 0
        filled = np.column_stack([counted * step[:, None], *(others[name] for name in _OTHERS)])
        filled *= (self._linked * ~empty)[:, None]
        return Table(FEATURES, np.column_stack([filled, empty, empty * self._silence]))

    def _expected_f(self, chosen: Floats) -> Floats:
        """Given that a member is right, the right fragment holds it and what is expected of the rest."""
        rest = np.maximum(self._expected_size - 1, 0.6 * (self._expected_size - self.chances))
        expected: Floats = (2 * chosen * self.chances / (chosen.sum(axis=1, keepdims=True) + 1 + rest)).sum(
            axis=1
        )
        return expected


def merits(masks: Mask, right: Mask, links: int) -> Floats:
    """The F-measure of each fragment, where `right` marks the genes among a requirement's `links` true links."""
    sizes = masks.sum(axis=1)
    measured: Floats = 2 * (masks & right).sum(axis=1) / (sizes + links) if links else SILENCE * (sizes == 0)
    return measured
