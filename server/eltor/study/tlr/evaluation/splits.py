"""What a method may learn from, and what it is scored on."""

from collections.abc import Collection, Hashable, Sequence

from sklearn.model_selection import GroupKFold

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
        evidence.times,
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
    numbers = {group: number for number, group in enumerate(dict.fromkeys(map(group_of, sorted(links))))}
    with_links = set(map(group_of, linked))
    folds: list[list[int]] = [[] for _ in range(count)]
    # The groups with links are spread first, so that as many folds as possible have some.
    for has_links, order in ((True, folds), (False, folds[::-1])):
        rows = [row for row in links if (group_of(row) in with_links) == has_links]
        groups = [numbers[group_of(row)] for row in rows]
        if (splits := min(count, len(set(groups)))) < 2:
            order[0] += rows
            continue
        for fold, (_, test) in zip(order, GroupKFold(splits).split(rows, groups=groups), strict=False):
            fold += [rows[place] for place in test]
    return [{row: links[row] for row in sorted(rows)} for rows in folds if rows]


def _clauses(requirements: Sequence[Artifact]) -> list[int]:
    """The outermost requirement around each."""
    clauses: list[int] = []
    clause_of: dict[tuple[str, str | None], int] = {}
    for row, requirement in enumerate(requirements):
        clauses.append(clause_of.get((requirement.file, requirement.parent), row))
        clause_of[requirement.file, requirement.id] = clauses[row]
    return clauses
