"""The decisions that one requirement may learn from, and how much each bears on it."""

from functools import cached_property

import numpy as np

from eltor.core.project import ElementsByRequirement, Evidence
from eltor.learning.arrays import Floats, Ints, Mask, best, entries, weighted_rows
from eltor.recovery.index.embeddings import Embeddings
from eltor.recovery.index.requirements import NONE, StatementIndex

WEIGHTINGS = ("last", "near", "kin", "similar", "similar_near")
"""The ways in which another requirement is a precedent: by its place, its parent, its words, or two of them."""

_LIKEST, _NEAREST = 20, 12
_ELSEWHERE = 1000
"""The distance to a requirement of another document."""
_PRIOR_LINKS = 1.5


class Decisions:
    """The evidence as arrays. Links are a row of requirements, ascending, over a row of targets."""

    def __init__(self, evidence: Evidence, index: StatementIndex) -> None:
        self._target_of = index.targets.structure.target_of
        self.accepted, self.rejected = self._links(evidence.accepted), self._links(evidence.rejected)
        self.is_unlinked = np.zeros(index.size, bool)
        """Marked as needing no link, or only ever given rejections."""
        self.is_unlinked[[*evidence.needs_no_link, *evidence.rejected]] = True
        self.is_unlinked[
            [row for row, linked in (*evidence.accepted.items(), *evidence.unreviewed.items()) if linked]
        ] = False

    def _links(self, links: ElementsByRequirement) -> Ints:
        target_of = self._target_of
        found = sorted(
            (row, target_of[e]) for row, elements in links.items() for e in elements if e in target_of
        )
        return np.array(found, int).reshape(-1, 2).T


class Precedents:
    """The decisions as one requirement sees them. Its own are left out of everything."""

    def __init__(
        self,
        requirement: int,
        decisions: Decisions,
        index: StatementIndex,
        embeddings: Embeddings | None,
        visible: Mask | None = None,
    ) -> None:
        """`visible` tells the requirements whose decisions count."""
        self._targets = index.targets
        visible = np.ones(index.size, bool) if visible is None else visible.copy()
        visible[requirement] = False
        self.rows, self.targets = decisions.accepted[:, visible[decisions.accepted[0]]]
        """The two ends of each link."""
        self.rejecters, self.rejected = decisions.rejected[:, visible[decisions.rejected[0]]]
        self.is_unlinked = decisions.is_unlinked & visible
        self.sizes = np.bincount(self.rows, minlength=index.size)
        self._link_weights = self.sizes[self.rows] ** -0.5
        self._links_by_group: dict[str, np.ndarray] = {}
        self.linked = linked = np.flatnonzero(self.sizes)

        _, terms, weights = entries(index.own_terms, np.array([requirement]))
        self.likeness = likeness = weighted_rows(index.own_postings, terms, weights)
        """Of every requirement to this one."""
        is_here = index.document == index.document[requirement]
        self.distance = np.where(is_here, np.abs(np.arange(index.size) - requirement), _ELSEWHERE)
        likest, nearest = best(likeness[linked], _LIKEST), best(-self.distance[linked], _NEAREST)
        chosen = np.array(sorted({*likest.tolist(), *nearest.tolist()}), int)
        self.voters = voters = linked[chosen]
        """The linked requirements that are likest or nearest."""
        if embeddings and len(voters):
            vectors = embeddings.of_texts(index.texts([requirement, *voters.tolist()]))
            likeness[voters] = 0.6 * likeness[voters] + 0.5 * np.maximum(vectors[1:] @ vectors[0] - 0.2, 0)

        distance, alike, parent = self.distance[voters], likeness[voters], index.parent[requirement]
        linked_between = np.abs(chosen - linked.searchsorted(requirement) + 0.5) - 0.5
        shares_parent = (parent != NONE) & ((index.parent[voters] == parent) | (voters == parent))
        weightings = np.stack(
            [
                0.3**linked_between * np.exp(-distance / 15),
                np.exp(-distance / 5) * np.where(index.section[voters] == index.section[requirement], 1, 0.4),
                0.5 * (index.clause[voters] == index.clause[requirement]) + 0.5 * shares_parent,
                (alike / 0.4) ** 3 / (1 + (alike / 0.7) ** 3),
                (alike / 0.3) ** 2 * (np.exp(-distance / 12) + 0.05),
            ],
            axis=1,
        )
        self.weights = weightings / (weightings.sum(axis=0) + 0.3)
        """Voters by `WEIGHTINGS`. A column adds up to less than 1 where its precedents are weak."""
        is_vote = np.bincount(voters, minlength=index.size)[self.rows] > 0
        self.voter_of, self.voted = voters.searchsorted(self.rows[is_vote]), self.targets[is_vote]
        """For each link of a voter: its position in `voters`, and its target."""
        self.votes = (self.weights / self.sizes[voters, None])[self.voter_of]

    @property
    def trust(self) -> float:
        """From 0 to 1: how far the team's habits are known."""
        return len(self.linked) / (len(self.linked) + 2)

    @cached_property
    def distinct(self) -> Ints:
        """The targets that have a link."""
        return np.flatnonzero(np.bincount(self.targets) > 0)

    @cached_property
    def reuse(self) -> float:
        """The share of links that went to an element that had one already, less what is usual."""
        later_links = (self.rows > self.rows[:1]).sum() if len(self.rows) else 0
        return float((len(self.targets) - len(self.distinct) + 1) / (later_links + 3) - 1 / 3)

    @cached_property
    def stickiness(self) -> float:
        """The share of links that repeat one of the linked requirement before, less what is usual."""
        size = self._targets.size
        links = self.linked.searchsorted(self.rows) * size + self.targets
        repeats = (
            (links.take(links.searchsorted(links + size), mode="clip") == links + size).sum()
            if len(links)
            else 0
        )
        return float((repeats + 1) / ((links >= size).sum() + 3) - 1 / 3)

    def lift(self, group: str, labels: Ints | slice = slice(None)) -> Floats:
        """The logarithm of how much more often than by chance the team links into each of a group's labels."""
        sizes = self._targets.group_sizes[group]
        if group not in self._links_by_group:
            own = self._targets.groups[group][self.targets]
            self._links_by_group[group] = np.bincount(own, self._link_weights, len(sizes))
        links = self._links_by_group[group][labels] * self._targets.size / sizes[labels]
        lift: Floats = np.log((links + _PRIOR_LINKS) / (self._link_weights.sum() + _PRIOR_LINKS))
        return lift

    def favour(self) -> Floats | None:
        """What the decisions add to the relevance of every target."""
        if not len(self.rows):
            return None
        targets = self._targets
        votes = self.votes @ [name in ("near", "similar", "similar_near") for name in WEIGHTINGS]
        votes /= votes.sum() + 0.05
        favour = sum(
            w * self.lift(group)[targets.groups[group]] for group, w in (("level", 0.12), ("kind", 0.05))
        )
        for group, weight in (("element", 0.1), ("container", 0.05), ("package", 0.06)):
            labels, sizes = targets.groups[group], targets.group_sizes[group]
            lifts = np.log1p(np.bincount(labels[self.voted], votes, len(sizes)) * targets.size / sizes)
            favour += weight * lifts[labels]
        return np.asarray(favour)
