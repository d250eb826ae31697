"""The requirements of a workspace, indexed against the elements and against each other."""

import re
from collections.abc import Sequence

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
from eltor.recovery.index.statement import Statement
from eltor.recovery.index.targets import TargetIndex
from eltor.text.aliases import Aliases, definitions, glossary_pairs

NONE = -1

_LONGEST_CHAIN = 8
_FOREIGN_WEIGHT = 0.6
_NUMBER_WEIGHT = 0.4
_COMMON_WEIGHT = 0.15
_CLAUSE_NUMBER = re.compile(r"(?<=[-_ ])\d+(?:\.\w+){3,}$")


class StatementIndex:
    """The statement of every requirement, and how the requirements stand to each other."""

    def __init__(
        self, project: Project, targets: TargetIndex, earlier: "StatementIndex | None" = None
    ) -> None:
        """`earlier` is an index on the same elements. What it has read is kept, so that an edit costs little."""
        self.requirements, self.targets = project.requirements, targets
        self.size = len(self.requirements)
        wordings = [requirement.wording for requirement in self.requirements]
        headings = [" ".join(requirement.headings[-2:]) for requirement in self.requirements]
        titles = [requirement.name for requirement in self.requirements]
        texts = dict.fromkeys([*wordings, *titles, *headings])

        defined = earlier._definitions if earlier else {}
        self._definitions: dict[str, list[tuple[str, str]]] = {
            text: defined[text] if text in defined else list(definitions(text, targets.analyser))
            for text in (*texts, project.prose, *{element.text for element in targets.artifacts})
        }
        self._pairs: set[tuple[str, str]] = {
            *glossary_pairs(project.glossary),
            *(pair for pairs in self._definitions.values() for pair in pairs),
        }
        aliases = Aliases(self._pairs, targets.analyser)
        read = earlier._read if earlier and earlier._pairs == self._pairs else {}
        self._read: dict[str, Statement] = {
            text: read.get(text) or Statement(text, targets, aliases) for text in texts
        }
        self.statements = [self._read[text] for text in wordings]
        self.headings = [self._read[text] for text in headings]

        self.strengths = self._strengths(self.statements)
        """Requirements by the models' terms."""
        # A word that every requirement uses says little, however rare it is in the model.
        self.term_weights: Floats = np.maximum(inverse_frequency(self.strengths) ** 0.7, _COMMON_WEIGHT)
        # Numbers tell like elements apart, but "6 months" is no reason to link Port6.
        self.term_weights[targets.is_number] *= _NUMBER_WEIGHT
        self.queries = self._queries(self.statements, self.strengths)
        self.mean_query = self.queries.sum(axis=0) / max(self.size, 1)
        titled = [self._read[text] for text in titles]
        self.title_queries = self._queries(titled, self._strengths(titled))
        self.heading_queries = self._queries(self.headings, self._strengths(self.headings))

        self.vocabulary: dict[str, int] = {}
        stems = [
            [self.vocabulary.setdefault(s, len(self.vocabulary)) for s in dict.fromkeys(st.stems)]
            for st in self.statements
        ]
        present = counts(stems, len(self.vocabulary))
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
        self.typical_length = float(np.log1p([len(s.stems) for s in self.statements] or [0]).mean())
        self.pronoun_share = sum(statement.refers_back for statement in self.statements) / (self.size + 20)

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
            cues = self.statements[found].cues
            if not (cues["refers_back"] or cues["list_item"]) or self.section[earlier] != self.section[found]:
                break
            found = earlier
        is_list_item = self.statements[requirement].cues["list_item"]
        if found == requirement or (is_list_item and not self.statements[found].cues["opens_list"]):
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
        starts = np.cumsum([0, *(len(statement.terms) for statement in statements)])
        terms = np.concatenate([np.zeros(0, int), *(statement.terms for statement in statements)])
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
