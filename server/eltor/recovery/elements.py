"""The words of the linkable elements, indexed for search. It depends on the models alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from eltor.core.model import NO_PARENT, ModelGraph
from eltor.learning.arrays import TINY, Sparse, counts, inverse_frequency, row_lengths, scale_rows, unit_rows
from eltor.recovery.roles import roles_of
from eltor.recovery.structure import NO_TARGET, Relation, Structure
from eltor.text.terms import WORD, Analyser, as_words
from eltor.text.variants import Variants

NAME_LENGTH = 8
"""How many words of a name are matched one by one."""
PADDING = 0
"""The term of no word."""

_ID = re.compile(r"\b(?=[\w.~-]{0,60}\d)\w[\w.~-]{2,60}\w")
_FUNCTION_WORD_WEIGHT = 0.12
_WEIGHT_IN_WHOLE = {"name": 1.0, "documentation": 0.8, "body": 0.3, "container": 0.25}


class ElementIndex:
    def __init__(self, graph: ModelGraph, analyser: Analyser) -> None:
        self.graph, self.analyser = graph, analyser
        self.structure = Structure(graph)
        self.size = len(graph.linkable)
        self.targets = [graph.elements[element] for element in graph.linkable]
        self.vocabulary: dict[str, int] = {"": PADDING}
        self.spellings = [""]
        """For each term, the first word that gave it."""
        self._content_terms: dict[str, list[int]] = {}

        self.name_terms = np.zeros((self.size, NAME_LENGTH), np.int32)
        is_function_word = np.zeros(self.name_terms.shape, bool)
        names = [WORD.findall(element.name)[:NAME_LENGTH] for element in self.targets]
        for target, words in enumerate(names):
            for place, word in enumerate(words):
                self.name_terms[target, place] = self._term(word)
                is_function_word[target, place] = analyser.is_function_word(word)
        self.name_term_count = len(self.vocabulary)
        """The terms of names come first in the vocabulary."""
        neighbours = {pair for words in names for pair in pairwise(words)}
        self.variants = Variants(self.spellings[1:], neighbours, analyser)
        self.acronyms = {word.lower() for word in self.spellings if word.isupper() and len(word) > 1}

        self.contexts = self._contexts()
        texts = {
            "name": [self._terms(element.name or element.kind) for element in self.targets],
            "documentation": [self._terms(element.text) for element in self.targets],
            "body": self._bodies(),
            "container": [[term for name in names for term in self._terms(name)] for names in self.contexts],
        }
        self.width = len(self.vocabulary)
        self.beginnings = {term[:cut] for term in self.vocabulary for cut in range(2, min(len(term), 20) + 1)}
        """Of the terms: a quick way to rule out that words run together into one."""
        self.is_number = np.array([word.isdigit() for word in self.spellings])
        present = {field: _damped(counts(rows, self.width)) for field, rows in texts.items()}
        self.rarity = inverse_frequency(present["name"] + present["documentation"] + present["container"])
        present["body"] = _shortened(present["body"])
        # Saturated, so that a word in both the name and the comment does not count twice.
        whole = sum(weight * present[field] for field, weight in _WEIGHT_IN_WHOLE.items()) ** 0.7
        self.fields = {
            field: unit_rows(rows.multiply(self.rarity).tocsr()) for field, rows in present.items()
        }
        self.fields["whole"] = _pivoted(whole.multiply(self.rarity).tocsr())
        self.postings = {field: matrix.T.tocsr() for field, matrix in self.fields.items()}

        weights = np.where(is_function_word, _FUNCTION_WORD_WEIGHT, 0.3 + self.rarity[self.name_terms])
        weights = (weights * (self.name_terms != PADDING)).astype(np.float32)
        self.name_mass = weights.sum(axis=1)
        self.name_weights = weights / (self.name_mass[:, None] + TINY)
        """Each word's share of its name."""
        self.is_name_content = (self.name_terms != PADDING) & ~is_function_word
        holders, places = np.nonzero(self.name_terms)
        self.name_shares = sparse.csr_array(
            (self.name_weights[holders, places], (holders, self.name_terms[holders, places])),
            (self.size, self.width),
        )
        self.name_postings = self.name_shares.T.tocsr()
        self.names_per_term = np.maximum(1, np.diff(self.name_postings.indptr))

        self.pairs: dict[tuple[int, int], int] = {}
        pairs = [
            {
                self.pairs.setdefault(pair, len(self.pairs))
                for pair in (*pairwise(name), *pairwise(documentation))
            }
            for name, documentation in zip(texts["name"], texts["documentation"], strict=True)
        ]
        pair_counts = counts(pairs, len(self.pairs))
        self.pair_rarity = inverse_frequency(pair_counts)
        self.pair_postings = _pivoted(pair_counts.multiply(self.pair_rarity).tocsr()).T.tocsr()

        self.kinds, self.kind = np.unique([element.kind for element in self.targets], return_inverse=True)
        self.role = roles_of(self.kinds.tolist(), self.kind)
        self.is_familiar = bool(self.role.any())
        self.traits = self._traits(texts)
        self.citers: dict[str, list[int]] = defaultdict(list)
        """For whatever looks like a requirement's id in a comment, the targets whose comment holds it."""
        for target, element in enumerate(self.targets):
            for cited in dict.fromkeys(_ID.findall(element.text)):
                self.citers[cited].append(target)

    def name_texts(self) -> list[str]:
        return [as_words(element.name or element.kind) for element in self.targets]

    def whole_texts(self) -> list[str]:
        """Each element as a phrase for the encoder: "customer purchases aircraft", or its name and comment."""
        source, related, relation = self.structure.related(np.arange(self.size))
        used = relation == Relation.USED
        only_used = dict(zip(source[used].tolist(), related[used].tolist(), strict=True))
        texts = []
        for target, element in enumerate(self.targets):
            name = element.name or element.kind
            if element.text:
                texts.append(f"{as_words(name)}: {element.text}")
                continue
            names = [*self.contexts[target][:1], name]
            if self.structure.degrees[target, Relation.USED] == 1:
                names.append(self.targets[only_used[target]].name)
            texts.append(as_words(" ".join(names)))
        return texts

    def _term(self, word: str) -> int:
        term = self.vocabulary.setdefault(self.analyser.stem(word), len(self.vocabulary))
        if term == len(self.spellings):
            self.spellings.append(word)
        return term

    def _terms(self, text: str) -> list[int]:
        terms = []
        for chunk in text.split():
            if (known := self._content_terms.get(chunk)) is None:
                words = [word for word in WORD.findall(chunk) if not self.analyser.is_function_word(word)]
                known = self._content_terms[chunk] = [self._term(word) for word in words]
            terms += known
        return terms

    def _bodies(self) -> list[list[int]]:
        """Attribute values, what an element holds that is not linkable itself, and the labels of its flows."""
        structure = self.structure
        bodies: list[list[int]] = [[] for _ in self.targets]
        for index, (element, host) in enumerate(zip(self.graph.elements, structure.host, strict=True)):
            if host != NO_TARGET:
                own = () if index in structure.target_of else (element.name, element.text)
                values = (value for _, value in element.attributes if value not in ("true", "false"))
                bodies[host] += self._terms(" ".join((*own, *values)))
        for connector, ends in structure.connectors.items():
            for end in set(ends) - {NO_TARGET}:
                bodies[end] += self._terms(self.graph.elements[connector].name)
        return bodies

    def _contexts(self) -> list[list[str]]:
        """Nearest first: the names of an element's containers, and of the lanes and pools that list it or them."""
        graph, structure = self.graph, self.structure
        listers = defaultdict(list)
        for source, _, referred in graph.references:
            if structure.host[source] == NO_TARGET and source not in structure.connectors:
                listers[referred].append(graph.elements[source].name)
        above: dict[int, list[str]] = {NO_PARENT: []}
        for container in sorted(set(graph.parents) - {NO_PARENT}):
            parent = graph.parents[container]
            # The name of a file's root is on every element, so it tells none apart.
            name = "" if parent == NO_PARENT else graph.elements[container].name
            above[container] = list(dict.fromkeys(filter(None, [name, *listers[container], *above[parent]])))
        return [
            [*filter(None, listers[element]), *above[graph.parents[element]]] for element in graph.linkable
        ]

    def _traits(self, texts: dict[str, list[list[int]]]) -> dict[str, np.ndarray]:
        """What can be said of an element before any requirement is read."""
        structure = self.structure
        namesakes = Counter(element.name.casefold() for element in self.targets)
        owners = [self.targets[owner].name if owner != NO_TARGET else "" for owner in structure.owner]
        traits: dict[str, Sequence[float] | np.ndarray] = {
            "role": self.role,
            "name_words": self.is_name_content.sum(axis=1),
            "name_mass": self.name_mass,
            "name_is_question": [element.name.rstrip().endswith("?") for element in self.targets],
            "name_repeats_owner": [e.name == owner for e, owner in zip(self.targets, owners, strict=True)],
            "namesakes": [namesakes[element.name.casefold()] for element in self.targets],
            "documentation_length": [len(terms) for terms in texts["documentation"]],
            "body_length": [len(terms) for terms in texts["body"]],
            "depth": structure.depth,
            "is_documented": [bool(terms) for terms in texts["documentation"]],
            "siblings": np.bincount(structure.family)[structure.family],
            "order": structure.order,
        }
        traits |= {f"degree_{relation.name.lower()}": structure.degrees[:, relation] for relation in Relation}
        return {name: np.asarray(values, np.float32) for name, values in traits.items()}


def _damped(matrix: Sparse) -> Sparse:
    matrix.data = 1 + 0.5 * np.log(matrix.data)
    return matrix


def _typical(lengths: np.ndarray) -> float:
    return float(np.median(lengths[lengths > 0])) if lengths.any() else 1.0


def _shortened(matrix: Sparse) -> Sparse:
    """A long body must not drown the name."""
    lengths = row_lengths(matrix)
    return scale_rows(matrix, np.minimum(1, 2 * _typical(lengths) / (lengths + TINY)))


def _pivoted(matrix: Sparse) -> Sparse:
    """Plain cosines favour elements of a word or two over those that a comment describes."""
    lengths = row_lengths(matrix)
    return scale_rows(matrix, 1 / (0.6 * lengths + 0.4 * _typical(lengths)))
