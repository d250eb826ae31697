"""Features of whole fragments: what no sum over their elements can see."""

import numpy as np

from eltor.learning.arrays import TINY, Floats, Ints, Mask, best
from eltor.learning.table import Table
from eltor.recovery.features.precedents import WEIGHTINGS
from eltor.recovery.index.structure import Relation
from eltor.recovery.ranking.case import Case
from eltor.recovery.ranking.ranker import Odds

GENES = 40
"""How many of a requirement's likeliest candidates the search combines."""
SILENCE = 0.35
"""What rightly saying "no link" is worth, where a perfect fragment is worth 1."""
REVIEW_COST = 0.01
"""What a wrong element costs the person who must read and reject it."""

LEAST_CONFIDENCE = 0.05
LEAST_BEST = 0.1
"""Where no element reaches this, all are only candidates."""

_GROUNDS = {
    "similarity.subtree_text": 0.15,
    "similarity.own_text": 0.15,
    "similarity.own_antecedent": 0.15,
    "similarity.path_heading": 0.3,
    "similarity.meaning": 0.3,
    "similarity.cites": 0,
    "naming.soft_cover": 0.55,
    "naming.reference": 0.3,
    "votes.element_near": 0.05,
    "votes.element_similar_near": 0.05,
    "votes.kind_in_container_similar_near": 0.1,
    **{f"relations.named_{relation}": 0.5 for relation in ("owner", "used", "user", "next", "previous")},
}
"""An element needs one of these. Without any, it leads only because the others are even less likely."""
_MOST_UNGROUNDED = 0.25
_UNSEEN = 0.2
_STAKE, _BREAK_EVEN = 0.8, 0.36
"""Where a text describes its model, most links can be told for sure, so each element must pay for itself."""
_TIES = (Relation.OWNER, Relation.USED, Relation.SUPERTYPE, Relation.NEXT, Relation.OPPOSITE)
_GROUPS = ("container", "package", "name", "kind")
_PAIRS = (*(tie.name.lower() for tie in _TIES), *(f"same_{group}" for group in _GROUPS), "same_words")
_SHAPE = (
    *("size", "mass", "certainty", *_PAIRS, *(f"{pair}_as_team" for pair in _PAIRS[:-1])),
    *(
        "isolated",
        "orphans",
        "redundancy",
        "words",
        "clauses",
        "kinds_as_team",
        "repeats_as_team",
        "size_as_team",
    ),
    *(f"{measure}_{name}" for measure in ("like", "equal") for name in (*WEIGHTINGS, "likely")),
    "single",
)
FEATURES = ("expected", *_SHAPE, *(f"{name}.described" for name in _SHAPE))


class Fragments:
    """All fragments of one requirement: masks over its likeliest candidates, which are the genes."""

    def __init__(self, case: Case, odds: Odds, allowed: Mask | None = None) -> None:
        """`allowed` leaves the rejected candidates out."""
        places = np.arange(len(case.targets)) if allowed is None else np.flatnonzero(allowed)
        # Rejections make "no link" likelier, by Bayes' rule. The rest inherit only part of the lost odds.
        left = max(float(odds.if_linked[places].sum() / odds.if_linked.sum()), 1e-3)
        self.linked = odds.linked * left / (odds.linked * left + 1 - odds.linked + TINY)
        remaining = np.minimum(odds.if_linked[places].astype(float) / np.sqrt(left), 0.999)
        table = case.table
        is_grounded = np.any(
            [table[name] > least for name, least in _GROUNDS.items() if name in table], axis=0
        )
        remaining = np.where(is_grounded[places], remaining, remaining / (1 + remaining / _MOST_UNGROUNDED))
        order = best(remaining, GENES)
        self.rows = genes = places[order]
        """Of the case's table."""
        self.targets, self.chances = case.targets[genes], remaining[order]
        self.confidences = self.chances * self.linked
        self.all_confidences = np.zeros(len(case.targets))
        """For each row of the case's table; 0 where it was rejected."""
        self.all_confidences[places] = remaining * self.linked
        self.is_padding = ~is_grounded[genes] | (self.confidences < LEAST_CONFIDENCE)
        """For each gene: whether it is only a candidate, and never part of a suggestion."""
        self.is_padding |= self.confidences[~self.is_padding].max(initial=0) < LEAST_BEST
        self._described = case.index.described_weight

        # In a large model, some links lie where no candidate was looked for.
        self._size = max(1.0, float(remaining.sum())) + _UNSEEN * np.log(case.index.size / len(case.targets))
        self._rest = np.maximum(self._size - 1, 0.6 * (self._size - self.chances))
        self._sums = np.stack([np.ones(len(genes)), self.chances, self.chances**2], axis=1)
        self._words, self._word_weights = self._coverable(case.words[genes])
        self._clauses, self._clause_weights = self._coverable(case.clauses[genes])

        pairs = _pair_matrices(case, self.targets).astype(float)
        self._adjacent = np.maximum(ties := pairs[: len(_TIES)].max(axis=0), ties.T)
        self._owners = pairs[_TIES.index(Relation.OWNER)]
        unit = self._words / (np.linalg.norm(self._words, axis=1, keepdims=True) + TINY)
        self._pairs = np.concatenate([pairs, np.triu(unit @ unit.T, 1)[None]])
        self._learn_team_shape(case)

    def describe(self, masks: Mask) -> Table:
        chosen = masks.astype(float)
        sums = chosen @ self._sums
        size = sums[:, :1]
        # One element more or less changes the F-measure of a large fragment little.
        step = 2 / (size + self._size)
        pairs = np.einsum("pfg,fg->fp", chosen @ self._pairs, chosen) / np.maximum(size / 2, 1)
        covered, kinds = chosen @ self._words, chosen @ self._kinds
        overlap = 2 * (chosen @ self._precedents) / (size + self._precedent_sizes)
        counted = [
            sums,
            pairs,
            pairs[:, :-1] * self._team_pairs,
            (masks & (chosen @ self._adjacent == 0)).sum(axis=1) * (size[:, 0] > 1),
            (masks & ((1 - chosen) @ self._owners.T > 0)).sum(axis=1),
            np.maximum(covered - 1, 0) @ self._word_weights,
        ]
        whole = [
            np.minimum(covered, 1) @ self._word_weights,
            np.minimum(chosen @ self._clauses, 1) @ self._clause_weights,
            (kinds > 0) @ self._team_kinds[0] * step[:, 0],
            (kinds > 1) @ self._team_kinds[1] * step[:, 0],
            -np.abs(np.log(np.maximum(size, 1)) - np.log(self._precedent_sizes)) @ self._mean_bearing,
            overlap @ self._bearing,
            (overlap * overlap * overlap) ** 2 @ self._bearing,
            size == 1,
        ]
        shape = np.column_stack([np.column_stack(counted) * step, *whole]) * (self.linked * (size > 0))
        # Given that a member is right, the right fragment holds it and what is expected of the rest.
        f_measure = (2 * chosen * self.chances / (size + 1 + self._rest)).sum(axis=1)
        expected = np.where(size[:, 0] > 0, self.linked * f_measure, (1 - self.linked) * SILENCE)
        expected += self._surplus(size[:, 0], self.linked * sums[:, 1])
        return Table(
            FEATURES, np.column_stack([expected, shape * (1 - self._described), shape * self._described])
        )

    def worth(self, masks: Mask, right: Mask, links: int) -> Floats:
        """What each fragment is worth, where `right` marks the genes among a requirement's `links` true links."""
        sizes, hits = masks.sum(axis=1), (masks & right).sum(axis=1)
        f_measure: Floats = 2 * hits / (sizes + links) if links else SILENCE * (sizes == 0)
        return f_measure + self._surplus(sizes, hits)

    def _surplus(self, sizes: Floats, hits: Floats) -> Floats:
        return _STAKE * self._described * (hits - _BREAK_EVEN * sizes) - REVIEW_COST * (sizes - hits)

    def _coverable(self, matches: Floats) -> tuple[Floats, Floats]:
        """The words or clauses that some gene accounts for, and how much each is worth covering."""
        matches = np.where(matches > 0.4, matches, 0)
        matches = matches[:, matches.any(axis=0)]
        weights = (matches * self.chances[:, None]).max(axis=0)
        return matches, weights / (weights.sum() + 0.1)

    def _learn_team_shape(self, case: Case) -> None:
        """What the team's fragments for comparable requirements look like."""
        sizes = np.array(list(map(len, case.precedents)), int)
        linked, owner = (
            np.concatenate([np.zeros(0, int), *case.precedents]),
            np.repeat(np.arange(len(sizes)), sizes),
        )
        membership = (owner[:, None] == np.arange(len(sizes))).astype(float)
        self._precedents, self._precedent_sizes = (self.targets[:, None] == linked) @ membership, sizes
        likely = (self.chances @ self._precedents / sizes) ** 2
        self._bearing = np.column_stack([case.bearing, likely / (likely.sum() + 0.1)])
        self._mean_bearing = self._bearing.mean(axis=1)
        weights = self._bearing[:, :-1].mean(axis=1) + 0.5 / (len(sizes) + 2)

        kind = case.index.groups["kind"]
        kinds = np.unique(kind[self.targets])
        self._kinds = (kind[self.targets, None] == kinds).astype(float)
        counts = (kinds[:, None] == kind[linked]) @ membership
        self._team_kinds = [((counts > least) - 0.5) @ weights for least in (0, 1)]

        # Large fragments say little about pairs, and have many.
        is_small = sizes[owner] <= 6
        together = owner[is_small, None] == owner[is_small]
        pairs = (_pair_matrices(case, linked[is_small]) & together).any(axis=2) @ membership[is_small]
        self._team_pairs = ((pairs > 0) - 0.25) @ weights


def _pair_matrices(case: Case, targets: Ints) -> Mask:
    """For each tie and group, which of the targets it joins. A symmetric pair counts once."""
    count = len(targets)
    ties = np.zeros((len(Relation), count, count), bool)
    position, related, relation = case.index.structure.related(targets)
    edge, other = np.nonzero(related[:, None] == targets)
    ties[relation[edge], position[edge], other] = True
    labels = np.array([case.index.groups[group][targets] for group in _GROUPS])
    is_before = np.arange(count)[:, None] < np.arange(count)
    return np.concatenate([ties[list(_TIES)], (labels[:, :, None] == labels[:, None]) & is_before])
