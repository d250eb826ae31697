"""Fragments and requirements as counts of an ontology's concepts, relations and attributes.

A *target* is a position in `graph.linkable`, and a fragment is a mask over the targets.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from eltor.core.project import Project
from eltor.learning.arrays import TINY, Floats, Mask, entries
from eltor.study.tlr.ontology import Ontology, derive_ontology, edges
from eltor.study.tlr.preprocessing import element_texts, fit_tf_idf, nltk_analyser

COMPARISONS = ("size", "shared", "surplus", "covered", "fitting", "agreement", "affinity")
"""What the paper's vector lacks. Without them, a sum of stumps ranks fragments alike for every requirement."""


class Encoding:
    """Features are known by name, so that what was learnt on one model applies to another."""

    def __init__(self, project: Project, ontology: Ontology | None = None) -> None:
        self.project, self.size = project, len(project.graph.linkable)
        self.target_of = {element: target for target, element in enumerate(project.graph.linkable)}
        self.ontology = ontology = ontology or derive_ontology(project)
        self.fragment_names = [
            *(f"concept {name}" for name in ontology.concepts),
            *("attribute {}.{}={}".format(*attribute) for attribute in ontology.attributes),
            *("relation {}/{}".format(*relation) for relation in ontology.relations),
        ]
        self.requirement_names = [f"requirement {name}" for name in ontology.concepts]
        self._column = {name: column for column, name in enumerate(ontology.concepts)}
        self._words = nltk_analyser(project.language)
        self._phrases = defaultdict(list)
        for name, synonyms in ontology.concepts.items():
            own = self._words.terms(name)
            for terms in filter(None, [own, *map(self._words.terms, synonyms)]):
                self._phrases[terms[0]].append((terms, self._column[name], own))

        concepts, keywords = [], []
        self.texts = element_texts(project.graph)
        for target, text in enumerate(self.texts):
            element, (named, terms) = project.graph.elements[project.graph.linkable[target]], self._read(text)
            concepts.append(named | ({self._column[element.kind]} if element.kind in self._column else set()))
            keywords.append(terms)
        tf_idf = fit_tf_idf(keywords or [[]])
        self._vocabulary = tf_idf.vocabulary_
        # As a share of the highest possible, so that thresholds carry over to a model of another size.
        self._idf = (tf_idf.idf_ / tf_idf.idf_.max()).astype(np.float32)
        held = sparse.csr_array(tf_idf.transform(keywords or [[]]) > 0)[: self.size]
        self._holders, self._masses = held.T.tocsr(), held @ self._idf
        self.countable = np.array(list(self._find_countable(concepts)), int).reshape(-1, 3)
        """Two targets, and the column of `fragment_names` that counts where a fragment holds both."""

    def query(self, requirement: int) -> "EncodedRequirement":
        concepts, terms = self._read(self.project.requirements[requirement].wording)
        wanted = np.array([self._vocabulary[term] for term in terms if term in self._vocabulary], int)
        position, targets, _ = entries(self._holders, wanted)
        held = np.zeros((self.size, len(wanted)), np.float32)
        held[targets, position] = 1
        return EncodedRequirement(sorted(concepts), held, self._idf[wanted], self._masses)

    def _read(self, text: str) -> tuple[set[int], list[str]]:
        """A text's concepts and keywords, each once as in the paper. A synonym adds its concept's keywords."""
        terms = self._words.terms(text)
        found = [
            (column, own)
            for start, term in enumerate(terms)
            for phrase, column, own in self._phrases.get(term, ())
            if terms[start : start + len(phrase)] == phrase
        ]
        return {column for column, _ in found}, sorted(set(terms).union(*(own for _, own in found)))

    def _find_countable(self, concepts: Sequence[set[int]]) -> Iterator[tuple[int, int, int]]:
        """A concept or an attribute needs only one target, which is named twice."""
        graph, ontology, column_of = self.project.graph, self.ontology, self._column
        states = {
            (column_of[concept], (feature, value)): column
            for column, (concept, feature, value) in enumerate(ontology.attributes, len(column_of))
        }
        for target, element in enumerate(graph.linkable):
            for concept in sorted(concepts[target]):
                yield target, target, concept
                for attribute in graph.elements[element].attributes:
                    if (concept, attribute) in states:
                        yield target, target, states[concept, attribute]
        relations = {
            frozenset(column_of[end] for end in ends): column
            for column, ends in enumerate(ontology.relations, len(column_of) + len(ontology.attributes))
        }
        for one, other in sorted(edges(graph)):
            joined = {frozenset((start, end)) for start in concepts[one] for end in concepts[other]}
            yield from ((one, other, relations[ends]) for ends in joined if ends in relations)


class EncodedRequirement:
    """One requirement, and how its keywords compare with those of any fragment. Rare keywords weigh more."""

    def __init__(self, concepts: list[int], held: Floats, weights: Floats, masses: Floats) -> None:
        """`held` says which of the requirement's keywords each target has. `masses` sums each target's IDFs."""
        self.concepts, self._weights = concepts, weights
        self._total = weights.sum() + TINY
        matching = held @ weights
        similarity = matching / np.sqrt(masses + TINY)
        self.affinities: Floats = similarity / (similarity.max(initial=0) + TINY)
        """Each target's agreement, as a share of the best target's."""
        self.addends = np.column_stack([np.ones_like(masses), masses, matching, self.affinities, held])

    def compare(self, sums: Floats) -> Floats:
        """The `COMPARISONS` of fragments, from the sums of their members' `addends`."""
        sizes, masses, matching, affinities = sums[:, :4].T
        shared = (sums[:, 4:] > 0) @ self._weights
        covered, fitting = shared / self._total, shared / (masses + TINY)
        agreement, affinity = np.sqrt(covered * fitting), affinities / np.maximum(sizes, 1)
        surplus = np.maximum(masses - matching, 0)
        return np.array([sizes, shared, surplus, covered, fitting, agreement, affinity], np.float32).T


class FragmentVectoriser:
    """The named features of whole populations. A name that the encoding lacks counts nothing."""

    def __init__(self, encoding: Encoding, names: Sequence[str]) -> None:
        place = {name: column for column, name in enumerate(names)}
        self._size, self._width = encoding.size, len(names) + 1
        counted, self._requirement, self._comparison = (
            np.array([place.get(name, len(names)) for name in group], int)
            for group in (encoding.fragment_names, encoding.requirement_names, COMPARISONS)
        )
        needed = encoding.countable[counted[encoding.countable[:, 2]] < len(names)]
        first, self._partners, columns = needed[np.argsort(needed[:, 0], kind="stable")].T.copy()
        self._columns = counted[columns]
        self._by_target = sparse.csr_array(
            (np.ones(len(first)), (first, np.arange(len(first)))), (self._size, len(first))
        )

    def of_fragments(self, query: EncodedRequirement, masks: Mask) -> Floats:
        count = len(masks)
        rows, targets = np.divmod(masks.reshape(-1).nonzero()[0], self._size)
        position, found, _ = entries(self._by_target, targets)
        holders = rows[position]
        cells = (holders * self._width + self._columns[found])[masks[holders, self._partners[found]]]
        starts = rows.searchsorted(np.arange(count + 1))
        members = sparse.csr_array((np.ones(len(rows), np.float32), targets, starts), masks.shape)
        return self._joined(query, cells, members @ query.addends)

    def of_elements(self, query: EncodedRequirement) -> Floats:
        """Of each target alone."""
        targets, found, _ = entries(self._by_target, np.arange(self._size))
        cells = (targets * self._width + self._columns[found])[targets == self._partners[found]]
        return self._joined(query, cells, query.addends)

    def _joined(self, query: EncodedRequirement, cells: np.ndarray, sums: Floats) -> Floats:
        counts = np.bincount(cells, minlength=len(sums) * self._width)
        vectors = counts.reshape(len(sums), self._width).astype(np.float32)
        vectors[:, self._comparison] = query.compare(sums)
        vectors[:, self._requirement[query.concepts]] = 1
        return vectors[:, :-1]
