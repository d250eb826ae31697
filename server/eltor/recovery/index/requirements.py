"""The requirements of a workspace, indexed against the elements and against each other."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from eltor.core.artifact import Artifact
from eltor.core.project import Project
from eltor.learning.arrays import (
    TINY,
    Floats,
    Sparse,
    counts,
    inverse_frequency,
    row_lengths,
    scale_rows,
    unit_rows,
)
from eltor.recovery.index.statement import MAX_WORDS, Statement
from eltor.recovery.index.targets import TargetIndex
from eltor.text.aliases import Aliases, Definition, definitions, glossary_pairs

NONE = -1

_LONGEST_CHAIN = 8
_FOREIGN_WEIGHT = 0.6
_NUMBER_WEIGHT = 0.4
_COMMON_WEIGHT = 0.15
_NOT_STORED = ("requirements", "targets", "_wordings", "_headings", "_definitions", "_read", "_aliases")
_CLAUSE_NUMBER = re.compile(r"(?<=[-_ ])\d+(?:\.\w+){3,}$")


class StatementIndex:
    """The statement of every requirement, and how the requirements stand to each other."""

    def __init__(
        self,
        project: Project,
        targets: TargetIndex,
        earlier: "StatementIndex | None" = None,
        stored: dict[str, Any] | None = None,
    ) -> None:
        """`earlier` is an index on the same elements. What it has read is kept, so that an edit costs little.

        `stored` comes from an index of the same texts and elements, and spares the work.
        """
        self.requirements, self.targets = project.requirements, targets
        self.size = len(self.requirements)
        self._wordings = [requirement.wording for requirement in self.requirements]
        self._headings = [" ".join(requirement.headings[-2:]) for requirement in self.requirements]
        self._definitions: dict[str, list[Definition]] = {}
        self._read: dict[str, Statement] = {}
        if stored:
            vars(self).update(stored)
        else:
            self._take_over(project, earlier)
            self._index()

    def stored(self) -> dict[str, Any]:
        """As plain data and arrays."""
        return {name: value for name, value in vars(self).items() if name not in _NOT_STORED}

    def statement(self, requirement: int) -> Statement:
        return self._statement(self._wordings[requirement])

    def texts(self, requirements: Iterable[int]) -> list[str]:
        """As far as they are read. It spares analysing the short ones."""
        wordings = map(self._wordings.__getitem__, requirements)
        return [text if len(text) < MAX_WORDS else self._statement(text).text for text in wordings]

    def heading(self, requirement: int) -> Statement:
        return self._statement(self._headings[requirement])

    def _statement(self, text: str) -> Statement:
        if (found := self._read.get(text)) is None:
            found = self._read[text] = Statement(text, self.targets, self._aliases)
        return found

    @cached_property
    def _aliases(self) -> Aliases:
        return Aliases(self._synonyms, self.targets.analyser)

    def _take_over(self, project: Project, earlier: "StatementIndex | None") -> None:
        titles = [requirement.name for requirement in self.requirements]
        defined, analyser = earlier._definitions if earlier else {}, self.targets.analyser
        self._definitions = {
            text: defined[text] if text in defined else list(definitions(text, analyser))
            for text in dict.fromkeys([*self._wordings, *titles, *self._headings, project.prose])
        }
        pairs = chain(glossary_pairs(project.glossary), self.targets.definitions, *self._definitions.values())
        self._synonyms = [list(pair) for pair in sorted({(one, other) for one, other in pairs})]
        if earlier and earlier._synonyms == self._synonyms:
            self._read = {text: found for text in self._definitions if (found := earlier._read.get(text))}

    def _index(self) -> None:
        targets = self.targets
        statements, headings = (
            list(map(self._statement, texts)) for texts in (self._wordings, self._headings)
        )
        self.has_words = np.array([bool(statement.stems) for statement in statements], bool)
        self.strengths = self._strengths(statements)
        """Requirements by the models' terms."""
        # A word that every requirement uses says little, however rare it is in the model.
        self.term_weights: Floats = np.maximum(inverse_frequency(self.strengths) ** 0.7, _COMMON_WEIGHT)
        # Numbers tell like elements apart, but "6 months" is no reason to link Port6.
        self.term_weights[targets.is_number] *= _NUMBER_WEIGHT
        self.queries = self._queries(statements, self.strengths)
        self.mean_query = self.queries.sum(axis=0) / max(self.size, 1)
        titled = [self._statement(requirement.name) for requirement in self.requirements]
        self.title_queries = self._queries(titled, self._strengths(titled))
        self.heading_queries = self._queries(headings, self._strengths(headings))

        vocabulary: dict[str, int] = {}
        stems = [
            [vocabulary.setdefault(s, len(vocabulary)) for s in dict.fromkeys(st.stems)] for st in statements
        ]
        present = counts(stems, len(vocabulary))
        self.rarity = inverse_frequency(present)
        self.own_terms = unit_rows(present.multiply(self.rarity).tocsr())
        """Requirements by their own terms, to compare them with each other."""
        self.own_postings = self.own_terms.T.tocsr()

        self.document = _runs([requirement.file for requirement in self.requirements])
        self.section = _runs([(requirement.file, requirement.headings) for requirement in self.requirements])
        self.parent = _parents(self.requirements)
        self.clause = np.arange(self.size)
        """The outermost requirement around each."""
        for requirement, parent in enumerate(self.parent.tolist()):
            if parent != NONE:
                self.clause[requirement] = self.clause[parent]
        self.typical_length = float(np.log1p([len(s.stems) for s in statements] or [0]).mean())
        self.pronoun_share = sum(statement.refers_back for statement in statements) / (self.size + 20)

    def window(self, requirement: int, reach: int) -> range:
        """The requirements of the same document that are at most `reach` places away, itself included."""
        document = self.document[requirement]
        first, end = self.document.searchsorted([document, document + 1]).tolist()
        return range(max(first, requirement - reach), min(end, requirement + reach + 1))

    def around(self, requirement: int, reach: int) -> list[int]:
        return [other for other in self.window(requirement, reach) if other != requirement]

    def antecedent(self, requirement: int) -> int:
        """The requirement that this one completes: its parent, the lead-in of its list, or what "it" refers to."""
        if self.parent[requirement] != NONE:
            return int(self.parent[requirement])
        found = requirement
        for earlier in reversed(
            [other for other in self.around(requirement, _LONGEST_CHAIN) if other < requirement]
        ):
            cues = self.statement(found).cues
            if not (cues["refers_back"] or cues["list_item"]) or self.section[earlier] != self.section[found]:
                break
            found = earlier
        is_list_item = self.statement(requirement).cues["list_item"]
        if found == requirement or (is_list_item and not self.statement(found).cues["opens_list"]):
            return NONE
        return found

    def citers(self, requirement: int) -> list[int]:
        """The targets whose comments cite the requirement's id, or the clause number that ends it."""
        written = self.requirements[requirement].id
        names = (
            {written, *_CLAUSE_NUMBER.findall(written)} if not written.replace(".", "", 2).isdigit() else ()
        )
        return sorted({target for name in names for target in self.targets.citers.get(name, ())})

    def progress(self, requirement: int) -> float:
        """From 0 to 1: how far into its document a requirement is."""
        document = self.window(requirement, self.size)
        return (requirement - document.start) / max(len(document) - 1, 1)

    def _strengths(self, statements: Sequence[Statement]) -> Sparse:
        starts = np.cumsum([0, *(len(statement.terms) for statement in statements)], dtype=np.int32)
        terms = np.concatenate([np.zeros(0, np.int32), *(statement.terms for statement in statements)])
        strengths = np.concatenate(
            [np.zeros(0, np.float32), *(statement.strengths for statement in statements)]
        )
        return sparse.csr_array((strengths, terms, starts), shape=(len(statements), self.targets.width))

    def _queries(self, statements: Sequence[Statement], strengths: Sparse) -> Sparse:
        """Terms that no element has count towards the length, or one shared word would make a perfect match."""
        queries = strengths.copy()
        queries.data = queries.data**2 * self.term_weights[queries.indices]
        foreign = _FOREIGN_WEIGHT**2 * np.array([statement.foreign for statement in statements], np.float32)
        return scale_rows(queries, 1 / (np.sqrt(row_lengths(queries) ** 2 + foreign) + TINY))


def _runs(labels: Sequence[object]) -> np.ndarray:
    """Numbers the runs of equal labels."""
    return np.cumsum(
        [place > 0 and label != labels[place - 1] for place, label in enumerate(labels)], dtype=int
    )


def _parents(requirements: Sequence[Artifact]) -> np.ndarray:
    seen: dict[tuple[str, str | None], int] = {}
    parents = []
    for place, requirement in enumerate(requirements):
        parents.append(seen.get((requirement.file, requirement.parent), NONE))
        seen[requirement.file, requirement.id] = place
    return np.array(parents, int)
