"""What the decisions on other requirements say about a candidate."""

from collections.abc import Collection

import numpy as np
from scipy.ndimage import convolve1d

from eltor.core.project import ElementsByRequirement, Evidence
from eltor.learning.arrays import TINY, Features, Floats, Ints, Sparse, best, counts, entries, weighted_rows
from eltor.recovery.likenesses import blend
from eltor.recovery.meanings import Meanings
from eltor.recovery.requirements import NONE, RequirementIndex

_SIMILAR = 25
_NEAR, _FAR = 3.0, 20.0
"""Distances in the document, in requirements, over which a precedent loses its weight."""
_ALONG_THE_FILE = np.exp(-np.abs(np.arange(-24, 25)) / 6) * (np.arange(-24, 25) != 0)


class Decisions:
    """The evidence as matrices of requirements by targets."""

    def __init__(self, evidence: Evidence, index: RequirementIndex, meanings: Meanings | None) -> None:
        self.index, self.meanings = index, meanings
        self.accepted, self.rejected = self._matrix(evidence.accepted), self._matrix(evidence.rejected)
        self.sizes = np.diff(self.accepted.indptr)
        self.unlinked = np.zeros(index.size, bool)
        self.unlinked[list(evidence.needs_no_link)] = True
        self.decided = (self.sizes > 0) | self.unlinked
        self.links_per_target = self.accepted.sum(axis=0)

        elements = index.elements
        self.said = (index.strengths == 1).astype(np.float32)
        held = (self.accepted @ (elements.fields["name"] + elements.fields["documentation"])) > 0
        self.said_and_held = self.said.multiply(held).tocsr()
        """The terms of each requirement that its linked elements have too."""
        traits = elements.traits
        sort = [elements.kind, traits["documentation_length"] > 0, np.minimum(traits["depth"], 2)]
        self.sort = np.unique(np.stack(sort, axis=1), axis=0, return_inverse=True)[1]

    def targets_of(self, requirement: int) -> frozenset[int]:
        return frozenset(entries(self.accepted, np.array([requirement]))[1].tolist())

    def _matrix(self, links: ElementsByRequirement) -> Sparse:
        target_of = self.index.elements.structure.target_of
        rows = [
            [target_of[e] for e in links.get(row, ()) if e in target_of] for row in range(self.index.size)
        ]
        return counts(rows, self.index.elements.size)


class Precedents:
    """The decisions as one requirement sees them. Its own, and those of `hidden`, are left out of everything."""

    def __init__(self, requirement: int, decisions: Decisions, hidden: Collection[int] = ()) -> None:
        self._requirement, self._decisions = requirement, decisions
        index, meanings = decisions.index, decisions.meanings
        self._visible = np.ones(index.size, bool)
        self._visible[[requirement, *hidden]] = False
        self._linked = self._visible & (decisions.sizes > 0)

        _, terms, weights = entries(index.own_terms, np.array([requirement]))
        self._alike = np.maximum(
            0,
            blend(
                weighted_rows(index.own_postings, terms, weights),
                meanings.wordings @ meanings.wordings[requirement] if meanings else None,
            ),
        )
        self._distance = np.where(
            index.document == index.document[requirement], np.abs(np.arange(index.size) - requirement), np.inf
        )
        self._weights = {
            "similar": self._alike**3,
            "near": np.exp(-self._distance / _NEAR),
            "kindred": self._alike**2 * (np.exp(-self._distance / _FAR) + 0.05),
        }
        self._voters = {
            name: best(weights * self._linked, _SIMILAR) for name, weights in self._weights.items()
        }
        self._votes = {name: self._tally(decisions.accepted, self._linked, name) for name in self._weights}
        self._informed = self._informed_search()

    def candidates(self, relevance: Floats, count: int) -> Ints:
        """The targets that precedents point to, directly or through the package that they lie in."""
        scope = self._decisions.index.elements.structure.scope
        votes = np.sum([tally / (tally.max() + TINY) for tally in self._votes.values()], axis=0)
        by_scope = np.bincount(scope, votes)[scope]
        voted = best(votes, count // 2)
        relevance = relevance / (relevance.max() + TINY) + self._informed / (self._informed.max() + TINY)
        favoured = best(relevance + 0.7 * np.sqrt(by_scope / (by_scope.max() + TINY)), count)
        return np.union1d(voted[votes[voted] > 0], favoured)

    def strongest_voter(self, target: int) -> int:
        """The most kindred other requirement that is linked to a target, if any."""
        voters = np.concatenate(list(self._voters.values()))
        position, targets, _ = entries(self._decisions.accepted, voters)
        voters = voters[position[targets == target]]
        voters = voters[self._linked[voters]]
        return int(voters[self._weights["kindred"][voters].argmax()]) if len(voters) else NONE

    def features(self, candidates: Ints, scores: Floats) -> Features:
        """`scores` is what the texts alone make of the candidates."""
        decisions = self._decisions
        elements, meanings = decisions.index.elements, decisions.meanings
        structure = elements.structure
        groups = {"family": structure.family, "scope": structure.scope, "region": structure.region}
        features: Features = {}
        for name, votes in self._votes.items():
            features[f"{name}_votes"] = votes[candidates]
            shares = votes / (votes.sum() + 0.01)
            features[f"{name}_share"] = shares[candidates]
            features[f"{name}_related"] = structure.diffuse(candidates, shares)
            features[f"{name}_along_file"] = convolve1d(shares, _ALONG_THE_FILE, mode="constant")[candidates]
            for group, labels in groups.items():
                features[f"{name}_{group}"] = np.bincount(labels, shares)[labels[candidates]]
            features[f"{name}_kind"] = np.bincount(elements.kind, shares)[elements.kind[candidates]]
            # The words of the elements that the precedents chose: the workspace's own vocabulary.
            voted = np.flatnonzero(shares)
            chosen = weighted_rows(elements.fields["whole"], voted, shares[voted])
            position, terms, values = entries(elements.fields["whole"], candidates)
            features[f"{name}_words"] = np.bincount(position, values * chosen[terms], len(candidates))
            if meanings:
                wholes = meanings.elements.wholes
                features[f"{name}_meaning"] = wholes[candidates] @ (shares[voted] @ wholes[voted])
        features["companions"] = self._companions(candidates, scores)
        features["kind"] = elements.kind[candidates]
        features["informed"] = self._informed[candidates]
        features["informed_gap"] = self._informed[candidates] - self._informed.max()
        rejecters = self._visible & (np.diff(decisions.rejected.indptr) > 0)
        features["rejections"] = self._tally(decisions.rejected, rejecters, "kindred")[candidates]
        return features | self._holders(candidates) | self._habits(candidates) | self.of_requirement()

    def of_requirement(self) -> Features:
        """How comparable requirements were decided."""
        decisions = self._decisions
        decided = self._visible & decisions.decided
        features: Features = {
            "nearest_precedent": min(self._distance[self._linked].min(initial=np.inf), 100),
            "likest_precedent": self._alike[self._linked].max(initial=0),
        }
        for name, all_weights in self._weights.items():
            weights = all_weights * decided
            features[f"{name}_unlinked"] = weights @ decisions.unlinked / (weights.sum() + 0.01)
            features[f"{name}_size"] = weights @ decisions.sizes / (weights.sum() + 0.01)
        return features

    def _tally(self, links: Sparse, voters: np.ndarray, weighting: str) -> Floats:
        weights = self._weights[weighting] * voters
        top = best(weights, _SIMILAR)
        return weighted_rows(links, top, weights[top] / np.sqrt(np.maximum(np.diff(links.indptr)[top], 1)))

    def _companions(self, candidates: Ints, scores: Floats) -> Floats:
        """How likely the other elements are that each candidate has been linked together with."""
        linked = np.flatnonzero(self._linked)
        position, targets, _ = entries(self._decisions.accepted, linked)
        everywhere = np.zeros(self._decisions.index.elements.size)
        everywhere[candidates] = scores
        others = np.bincount(position, everywhere[targets], len(linked))[position] - everywhere[targets]
        shares = others / np.sqrt(self._decisions.sizes[linked][position])
        return np.bincount(targets, shares, len(everywhere))[candidates].astype(np.float32)

    def _holders(self, candidates: Ints) -> Features:
        """The nearest and the likest of the requirements that already have each candidate."""
        linked = np.flatnonzero(self._linked)
        position, targets, _ = entries(self._decisions.accepted, linked)
        features = {}
        for name, values in (("likeness", self._alike), ("nearness", 1 / (1 + self._distance))):
            strongest = np.zeros(self._decisions.index.elements.size)
            np.maximum.at(strongest, targets, values[linked[position]].astype(float))
            features[f"holder_{name}"] = strongest[candidates]
            related = self._decisions.index.elements.structure.strongest(candidates, strongest)
            features[f"related_holder_{name}"] = related.max(axis=1)
        return features

    def _habits(self, candidates: Ints) -> Features:
        """What sort of element this workspace links, whatever the requirement."""
        decisions = self._decisions
        elements = decisions.index.elements
        hidden = np.flatnonzero(~self._visible)
        links = decisions.links_per_target - weighted_rows(decisions.accepted, hidden, np.ones(len(hidden)))
        is_linked = links > 0
        overall = (is_linked.sum() + 1) / (elements.size + 1)
        features: Features = {"links_held": links[candidates]}
        structure = elements.structure
        groups = {
            "kind": elements.kind,
            "sort": decisions.sort,
            "family": structure.family,
            "scope": structure.scope,
        }
        for name, labels in groups.items():
            lift = (np.bincount(labels, is_linked) + 2) / (np.bincount(labels) * overall + 2)
            # Coarse steps, or a tree could read from the last digits which links were left out.
            features[f"{name}_habit"] = np.round(2 * np.log2(lift))[labels[candidates]]
        return features

    def _informed_search(self) -> Floats:
        """Lexical likeness, with each term weighted by how often it has led to a linked element."""
        decisions = self._decisions
        index = decisions.index
        linked = self._linked.astype(np.float32)
        statement = index.statements[self._requirement]
        said, held = (
            (linked @ matrix)[statement.terms] for matrix in (decisions.said, decisions.said_and_held)
        )
        weights = statement.strengths**2 * (held + 1) / (said + 2.5)
        weights /= np.linalg.norm(weights) + TINY
        return weighted_rows(index.elements.postings["whole"], statement.terms, weights)
