"""The linkable elements, indexed for search. It depends on the models alone."""

import re
from collections import defaultdict
from itertools import chain, count, pairwise
from typing import Any

import numpy as np
from scipy import sparse

from eltor.core.model import NO_PARENT
from eltor.core.project import Project
from eltor.learning.arrays import (
    TINY,
    Features,
    Floats,
    Ints,
    Sparse,
    incidence,
    inverse_frequency,
    row_lengths,
    scale_rows,
)
from eltor.recovery.index.fields import term_counts
from eltor.recovery.index.kinds import CATEGORIES, DESCRIBED, category_of, stereotype
from eltor.recovery.index.structure import NO_TARGET, Relation, Structure, dense_labels
from eltor.recovery.index.vocabulary import PADDING, Vocabulary
from eltor.text import terms
from eltor.text.aliases import definitions
from eltor.text.terms import WORD, as_words

NAME_LENGTH = 8
"""How many words of a name are matched one by one."""

_ID = re.compile(r"\b(?=[\w.~-]{0,60}\d)\w[\w.~-]{2,60}\w")
_FUNCTION_WORD_WEIGHT = 0.12
_MIXTURES = {
    "own": {"name": 1.0, "text": 0.8, "body": 0.3, "used": 0.2, "place": 0.25},
    "subtree": {"name": 1.0, "text": 0.8, "body": 0.6, "used": 0.5, "contents": 0.7},
    "path": {"name": 1.0, "place": 0.8},
}
"""Further fields, each made of the plain ones."""
_RETRIEVED = {"own": 0.6, "subtree": 0.3, "path": 0.1}
_GENERAL_TRAITS = {
    *(f"{field}_length" for field in ("name", "text", "body", "used", "users", "contents")),
    *("kind_contents_length", "kind_name_length", "kind_share", "namesakes", "depth"),
    *("is_behaviour", "is_detail", "is_documented"),
}


class TargetIndex:
    """The terms, the structure and the traits of every target."""

    def __init__(self, project: Project, stored: dict[str, Any] | None = None) -> None:
        """`stored` comes from an index of the same models, and spares the work."""
        graph = project.graph
        self.analyser = terms.analyser(project.language)
        self.size = len(graph.linkable)
        self.artifacts = [graph.elements[element] for element in graph.linkable]
        if stored:
            vars(self).update(stored)
            self.structure = Structure(graph, stored["structure"])
            self.vocabulary = Vocabulary(self.analyser, stored["vocabulary"])
        else:
            self.structure, self.vocabulary = Structure(graph), Vocabulary(self.analyser)
            self._index(project)

    def stored(self) -> dict[str, Any]:
        """As plain data and arrays."""
        own = {name: value for name, value in vars(self).items() if name not in ("analyser", "artifacts")}
        return own | {"structure": self.structure.stored(), "vocabulary": self.vocabulary.stored()}

    def _index(self, project: Project) -> None:
        graph, vocabulary = project.graph, self.vocabulary
        self.elements = np.array(graph.linkable, int)
        """The index in the graph of each target."""
        names = {element.name: WORD.findall(element.name)[:NAME_LENGTH] for element in self.artifacts}
        numbers = dict(zip(names, count()))
        of_target = np.array([numbers[element.name] for element in self.artifacts], int)
        self.name_terms = _padded(vocabulary.add_names(list(names.values())), np.int32)[of_target]
        is_function_word = _padded(
            [list(map(self.analyser.is_function_word, words)) for words in names.values()], bool
        )[of_target]

        present = {
            field: _damped(matrix)
            for field, matrix in term_counts(graph, self.structure, vocabulary, project.body).items()
        }
        self.width = len(vocabulary.spellings)
        self.is_number = np.array([word.isdigit() for word in vocabulary.spellings])
        self.rarity = inverse_frequency(
            present["name"] + present["text"] + present["body"] + present["place"]
        )
        self.lengths = {field: np.diff(matrix.indptr) for field, matrix in present.items()}
        mixed = {
            # Saturated, so that a word in both the name and the comment does not count twice.
            mixture: sum(weight * present[field] for field, weight in weights.items()) ** 0.7
            for mixture, weights in _MIXTURES.items()
        }
        self.fields = {
            field: _normalised(matrix.multiply(self.rarity).tocsr(), 0.4 * (field in ("own", "subtree")))
            for field, matrix in (present | mixed).items()
        }
        retrieved: Sparse = sum(weight * self.fields[field] for field, weight in _RETRIEVED.items())
        self.postings = retrieved.T.tocsr()
        """Terms by targets, for picking candidates."""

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
        self.names_per_term = np.maximum(1, np.bincount(self.name_shares.indices, minlength=self.width))

        pairs = [
            {
                first * self.width + second
                for text in (element.name, element.text)
                for first, second in pairwise(vocabulary.add_text(text))
            }
            for element in self.artifacts
        ]
        self._pairs, numbered = np.unique(np.fromiter(chain(*pairs), np.int64), return_inverse=True)
        holding = np.repeat(np.arange(self.size), list(map(len, pairs)))
        pair_counts = incidence(holding, numbered, (self.size, len(self._pairs)))
        self.pair_rarity = inverse_frequency(pair_counts)
        self.pair_postings = _normalised(pair_counts.multiply(self.pair_rarity).tocsr(), 0.4).T.tocsr()

        names_above = {NO_PARENT: ""}
        for outer in sorted(set(graph.parents) - {NO_PARENT}):
            above = graph.parents[outer]
            names_above[outer] = (
                "" if above == NO_PARENT else graph.elements[outer].name or names_above[above]
            )
        self._container_names = [names_above[graph.parents[element]] for element in graph.linkable]
        self.groups = self._groups()
        self.group_sizes = {name: np.bincount(labels) for name, labels in self.groups.items()}
        containers = (
            None if graph.parents[e] == NO_PARENT else graph.elements[graph.parents[e]]
            for e in graph.linkable
        )
        self.category = np.array(list(map(category_of, self.artifacts, containers)), str)
        self.described_share = float(np.isin(self.category, DESCRIBED).sum() / max(self.size, 1))
        self.traits = traits = self._traits()
        self.prominence = (
            0.08 * (self.lengths["text"] > 0) + 0.02 * traits["contents_length"] - 0.04 * traits["depth"]
        )
        """Teams link what is documented, large and near the top."""
        self.definitions = sorted(
            {pair for text in {e.text for e in self.artifacts} for pair in definitions(text, self.analyser)}
        )
        """The acronyms that comments define."""
        self.citers: dict[str, list[int]] = defaultdict(list)
        """For whatever looks like a requirement's id in a comment, the targets whose comment holds it."""
        for target, element in enumerate(self.artifacts):
            for cited in dict.fromkeys(_ID.findall(element.text)):
                self.citers[cited].append(target)

    def pairs_among(self, sequence: Ints) -> Ints:
        """The numbers of the pairs of consecutive terms that some target has too. A term of -1 is unknown."""
        known = (sequence[:-1] >= 0) & (sequence[1:] >= 0)
        wanted = np.unique((sequence[:-1] * self.width + sequence[1:])[known])
        places = self._pairs.searchsorted(wanted)
        is_inside = places < len(self._pairs)
        found: Ints = places[is_inside][self._pairs[places[is_inside]] == wanted[is_inside]]
        return found

    @property
    def described_weight(self) -> float:
        """From 0 to 1: how far what was learnt on described models counts for this one."""
        return self.described_share**2

    def traits_of(self, targets: Ints, general: bool) -> Features:
        """The traits that mean the same in most projects, or the others."""
        return {
            name: values[targets]
            for name, values in self.traits.items()
            if (name in _GENERAL_TRAITS) == general
        }

    def phrase(self, target: int) -> str:
        """For the encoder: "customer purchases aircraft", or a name and its comment."""
        element, structure = self.artifacts[target], self.structure
        if element.text:
            return f"{as_words(element.name)}: {element.text}" if element.name else element.text
        owner = self._container_names[target]
        used = structure.uses.indices[structure.uses.indptr[target] : structure.uses.indptr[target + 1]]
        only_used = self.artifacts[used[0]].name if len(used) == 1 else ""
        return as_words(f"{owner} {element.caption or element.name or element.kind} {only_used}")

    def _groups(self) -> dict[str, Ints]:
        """The ways in which targets are alike to a team that links them."""
        structure = self.structure
        kind = dense_labels([element.kind for element in self.artifacts])
        sort = dense_labels([f"{e.kind} {e.role} {stereotype(e)}" for e in self.artifacts])

        def both(one: Ints, other: Ints) -> Ints:
            return dense_labels(one * (other.max(initial=0) + 1) + other)

        return {
            "element": np.arange(self.size),
            "name": dense_labels([element.label.casefold() for element in self.artifacts]),
            "kind": kind,
            "level": both(sort, np.minimum(structure.depth, 4)),
            "shape": both(
                np.minimum(structure.depth, 3),
                2 * (self.lengths["text"] > 0) + (self.lengths["contents"] > 0),
            ),
            "container": structure.container,
            "outer_container": structure.outer_container,
            "package": structure.package,
            "outer_package": structure.outer_package,
            "kind_in_container": both(kind, structure.container),
            "kind_in_package": both(kind, structure.package),
        }

    def _traits(self) -> dict[str, Floats]:
        """What can be said of an element before any requirement is read."""
        structure, kind = self.structure, self.groups["kind"]
        owner = np.where(structure.owner == NO_TARGET, np.arange(self.size), structure.owner)
        sizes = {name: self.group_sizes[name][labels] for name, labels in self.groups.items()}
        amounts = {f"{field}_length": lengths for field, lengths in self.lengths.items() if field != "kind"}
        amounts |= {f"degree_{r.name.lower()}": structure.degrees[:, r] for r in list(Relation)[:-1]}
        amounts |= {"namesakes": sizes["name"] - 1, "siblings": sizes["container"], "depth": structure.depth}
        traits = {name: np.log1p(values) for name, values in amounts.items()}
        traits |= {
            "is_documented": (self.lengths["text"] > 0) & (self.category != "file"),
            "name_mass": self.name_mass,
            "name_is_question": [element.name.rstrip().endswith("?") for element in self.artifacts],
            "name_repeats_owner": (self.groups["name"][owner] == self.groups["name"])
            & (structure.owner != NO_TARGET),
            "kind_share": np.log(sizes["kind"] / max(self.size, 1)),
            "order": structure.order,
        }
        for name in ("contents_length", "name_length", "namesakes", "depth", "text_length"):
            typical = (np.bincount(kind, traits[name]) / self.group_sizes["kind"])[kind]
            traits[f"kind_{name}"] = typical - traits[name].sum() / max(self.size, 1)
        traits |= {f"is_{category}": self.category == category for category in CATEGORIES}
        return {name: np.asarray(values, np.float32) for name, values in traits.items()}


def _padded(rows: list[list[Any]], dtype: type) -> np.ndarray:
    return np.array([row + [PADDING] * (NAME_LENGTH - len(row)) for row in rows], dtype).reshape(
        -1, NAME_LENGTH
    )


def _damped(matrix: Sparse) -> Sparse:
    matrix.data = np.minimum(matrix.data, 1) + 0.5 * np.log(np.maximum(matrix.data, 1))
    return matrix


def _normalised(matrix: Sparse, pivot: float) -> Sparse:
    """Without a pivot, cosines favour elements of a word or two over those that a comment describes."""
    lengths = row_lengths(matrix)
    typical = lengths.sum() / max(np.count_nonzero(lengths), 1)
    return scale_rows(matrix, 1 / ((1 - pivot) * lengths + pivot * typical + TINY))
