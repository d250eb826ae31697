"""Simulated reviews: an engineer works through a project with known links, and each decision informs the next."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from eltor.core.project import ElementsByRequirement, Evidence
from eltor.learning.arrays import Mask, among
from eltor.learning.table import Table
from eltor.recovery.features.comparison import Comparison
from eltor.recovery.features.precedents import Decisions, Precedents
from eltor.recovery.index.embeddings import Embeddings
from eltor.recovery.index.requirements import StatementIndex
from eltor.recovery.ranking.case import Case

_LONGEST_REVIEW = 100
_RUN = 4


@dataclass(frozen=True, eq=False)
class TrainingProject:
    """A workspace whose links are known."""

    name: str
    group: str
    """Projects of one group are about the same things, and must not be tested against each other."""
    index: StatementIndex
    embeddings: Embeddings | None
    links: ElementsByRequirement
    """An empty set for a requirement that has none, and nothing for one that is not scored."""
    weight: float = 1.0
    reviews: int = 1


class Example(NamedTuple):
    """One requirement, as it looked before it was decided."""

    case: Case
    labels: Mask
    links: int
    """How many it has, among the candidates or not."""


class SimulatedReview(NamedTuple):
    """Examples in the order in which they were decided."""

    project: TrainingProject
    examples: Sequence[Example]
    is_cold: bool
    """Whether each example saw no decision at all."""


def simulate(project: TrainingProject) -> Iterator[SimulatedReview]:
    """Without decisions; then down the document, up it, in short runs and at random."""
    rows = [row for row in sorted(project.links) if project.index.has_words[row]]
    random = np.random.default_rng(zlib.crc32(project.name.encode()))
    sample = np.sort(random.permutation(rows)[: 2 * _LONGEST_REVIEW]).tolist()
    yield SimulatedReview(project, [example(project, row, Evidence()) for row in sample], is_cold=True)
    for number in range(project.reviews):
        order = np.roll(rows, -random.integers(len(rows)) if number else 0)
        if number % 4 == 1:
            runs = np.array_split(order, -(-len(order) // _RUN))
            order = np.concatenate([runs[run] for run in random.permutation(len(runs))])
        elif number % 4 == 2:
            order = order[::-1]
        elif number % 4 == 3:
            order = random.permutation(order)
        # Not every team takes the trouble to reject.
        yield review(project, order[:_LONGEST_REVIEW].tolist(), rejects=number % 3 < 2)


def review(project: TrainingProject, order: Sequence[int], rejects: bool) -> SimulatedReview:
    accepted: dict[int, frozenset[int]] = {}
    rejected: dict[int, frozenset[int]] = {}
    examples = []
    linkable = project.index.targets.elements
    for row in order:
        examples.append(found := example(project, row, Evidence(accepted, rejected=rejected)))
        accepted[row] = project.links[row]
        # No ranker exists yet, so a plain guess stands for its suggestion.
        table = found.case.table
        guess = (
            table["similarity.relevance"]
            + table["votes.element_similar_near"]
            + 0.1 * table["habits.level_lift"]
        ).argmax()
        if rejects and not found.labels[guess]:
            rejected[row] = frozenset({int(linkable[found.case.targets[guess]])})
    return SimulatedReview(project, examples, is_cold=False)


def example(project: TrainingProject, requirement: int, evidence: Evidence) -> Example:
    index, embeddings = project.index, project.embeddings
    precedents = Precedents(requirement, Decisions(evidence, index), index, embeddings)
    case = Case.of(Comparison(requirement, index, embeddings, precedents))
    links = project.links[requirement]
    labels = among(index.targets.elements[case.targets], links)
    compact = Table(case.table.names, case.table.values.astype(np.float16))
    return Example(replace(case, table=compact), labels, len(links))
