"""What a method may learn from, and what it is scored on."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence

from eltor.core.artifact import Artifact
from eltor.core.project import ElementsByRequirement, Evidence


def without(evidence: Evidence, hidden: Collection[int]) -> Evidence:
    """Every decision on the hidden requirements goes: a rejection tells something too."""

    def others(links: ElementsByRequirement) -> ElementsByRequirement:
        return {requirement: elements for requirement, elements in links.items() if requirement not in hidden}

    return Evidence(
        others(evidence.accepted),
        others(evidence.unreviewed),
        others(evidence.rejected),
        evidence.needs_no_link.difference(hidden),
    )


def section_folds(
    requirements: Sequence[Artifact], links: ElementsByRequirement, count: int
) -> list[ElementsByRequirement]:
    """Up to `count` folds of like size. A section stays whole, since neighbours share their links.

    Where all links lie in one section, each requirement stays with its sub-requirements instead.
    """

    def section(row: int) -> Hashable:
        return requirements[row].file, requirements[row].headings

    linked = [row for row, elements in links.items() if elements]
    group_of = section if len(set(map(section, linked))) > 1 else _clauses(requirements).__getitem__
    groups = defaultdict(list)
    for row in sorted(links):
        groups[group_of(row)].append(row)

    def load(rows: Iterable[int]) -> tuple[int, int]:
        sorts = Counter(bool(links[row]) for row in rows)
        return sorts[True], sorts[False]

    folds: list[list[int]] = [[] for _ in range(count)]
    loads = [(0, 0)] * count
    for rows in sorted(groups.values(), key=load, reverse=True):
        lightest, added = loads.index(min(loads)), load(rows)
        folds[lightest] += rows
        loads[lightest] = loads[lightest][0] + added[0], loads[lightest][1] + added[1]
    return [{row: links[row] for row in sorted(rows)} for rows in folds if rows]


def _clauses(requirements: Sequence[Artifact]) -> list[int]:
    """The outermost requirement around each."""
    clauses: list[int] = []
    clause_of: dict[tuple[str, str | None], int] = {}
    for row, requirement in enumerate(requirements):
        clauses.append(clause_of.get((requirement.file, requirement.parent), row))
        clause_of[requirement.file, requirement.id] = clauses[row]
    return clauses
