"""Workspaces with known links, prepared for training the general ranker."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from eltor.core.artifact import Artifact
from eltor.core.model import NO_PARENT, ModelGraph, Reference
from eltor.core.project import ElementsByRequirement, Project
from eltor.learning.arrays import Floats
from eltor.recovery.context import Scores
from eltor.recovery.elements import ElementIndex
from eltor.recovery.meanings import ElementMeanings, Meanings
from eltor.recovery.pairs import Pairs
from eltor.recovery.requirements import RequirementIndex
from eltor.recovery.scoring import Case, text_case
from eltor.recovery.similarity import Similarity
from eltor.text.encoder import Encoder
from eltor.text.terms import analyser

FOLDS = 4


def pairs_of(project: Project, encoder: Encoder | None) -> Pairs:
    elements = ElementIndex(project.graph, analyser(project.language))
    index = RequirementIndex(project, elements)
    return Pairs(index, Meanings(index, ElementMeanings(elements, encoder)) if encoder else None)


class Lesson:
    def __init__(
        self,
        project: Project,
        links: ElementsByRequirement,
        encoder: Encoder | None,
        corpus: str = "",
        group: str = "",
    ) -> None:
        """`links` has an empty set for a requirement that has none, and nothing for one that is not scored.

        Lessons of one `group` are about the same things, and must not be tested against each other.
        """
        self.project, self.links, self.encoder = project, links, encoder
        self.corpus, self.group = corpus, group
        self.pairs = pairs = pairs_of(project, encoder)
        self.size = pairs.index.size
        self.cases = [text_case(pairs, row, Similarity(row, pairs.likenesses)) for row in range(self.size)]

    def targets_of(self, requirement: int) -> frozenset[int] | None:
        if requirement not in self.links:
            return None
        return frozenset(self.pairs.index.elements.structure.target_of[e] for e in self.links[requirement])


class Entry(NamedTuple):
    """One requirement of a lesson."""

    pairs: Pairs
    requirement: int
    case: Case
    links: frozenset[int] | None
    fold: int
    is_pooled: bool


class Syllabus:
    """The candidates of all lessons as the rows of one table. Its arrays hold one value per row."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        folds = folds_of(lessons, FOLDS)
        # One large workspace of unknown kinds stands for the models that users bring.
        pooled = _pooled(lessons)
        self.lessons = [*lessons, pooled]
        fold_of_entry = iter(2 * np.repeat(folds, [lesson.size for lesson in lessons]).tolist())
        self.entries = [
            Entry(lesson.pairs, row, case, lesson.targets_of(row), next(fold_of_entry), lesson is pooled)
            for lesson in self.lessons
            for row, case in enumerate(lesson.cases)
        ]
        sizes = [len(entry.case.targets) for entry in self.entries]
        self._starts = np.cumsum(sizes)[:-1]
        self.labels = np.concatenate([np.isin(e.case.targets, list(e.links or ())) for e in self.entries])
        self.is_scored = np.repeat([entry.links is not None for entry in self.entries], sizes)
        self.is_pooled = np.repeat([entry.is_pooled for entry in self.entries], sizes)
        self.fold = np.repeat([entry.fold for entry in self.entries], sizes)

    def split(self, values: np.ndarray) -> list[np.ndarray]:
        """By entry."""
        return np.split(values, self._starts)

    def scores(self, values: Floats) -> Iterator[tuple[Entry, list[Scores]]]:
        """Each entry, with the scores of all the requirements of its lesson."""
        pending = zip(self.entries, self.split(values), strict=True)
        for lesson in self.lessons:
            own = list(islice(pending, lesson.size))
            scores = [Scores(entry.case.targets, part) for entry, part in own]
            yield from ((entry, scores) for entry, _ in own)


def folds_of(lessons: Sequence[Lesson], count: int) -> list[int]:
    """A fold for each lesson. Groups stay whole, and each corpus is spread evenly over the folds."""
    sizes: Counter[tuple[str, str]] = Counter()
    for lesson in lessons:
        sizes[lesson.corpus, lesson.group] += lesson.size
    load: Counter[tuple[str, int]] = Counter()
    folds = {}
    for (corpus, group), size in sizes.most_common():
        fold = min(range(count), key=lambda fold: (load[corpus, fold], load["", fold]))
        folds[corpus, group] = fold
        load.update({(corpus, fold): size, ("", fold): size})
    return [folds[lesson.corpus, lesson.group] for lesson in lessons]


def _pooled(lessons: Sequence[Lesson]) -> Lesson:
    """All lessons as the packages and sections of one workspace of unknown kinds."""
    elements, parents, references, linkable = [Artifact("", "/", "Root")], [NO_PARENT], [], []
    requirements: list[Artifact] = []
    links: dict[int, frozenset[int]] = {}
    for number, lesson in enumerate(lessons):
        graph, shift = lesson.project.graph, len(elements)
        elements += [element._replace(kind=f"{element.kind}_") for element in graph.elements]
        parents += [0 if parent == NO_PARENT else parent + shift for parent in graph.parents]
        references += [
            Reference(source + shift, name, target + shift) for source, name, target in graph.references
        ]
        linkable += [element + shift for element in graph.linkable]
        links |= {
            len(requirements) + row: frozenset(e + shift for e in linked)
            for row, linked in lesson.links.items()
        }
        requirements += [r._replace(headings=(str(number),)) for r in lesson.project.requirements]
    project = Project(requirements, ModelGraph(elements, parents, references, linkable))
    return Lesson(project, links, lessons[0].encoder)
