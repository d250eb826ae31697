"""What the default method makes of requirements whose links are known, and the measures over many."""

from collections.abc import Sequence
from statistics import mean
from typing import NamedTuple

import numpy as np

from eltor.core.project import Evidence
from eltor.core.suggestion import CANDIDATES_SHOWN
from eltor.recovery.ranking.ranker import Ranker
from eltor.recovery.recoverer import Recoverer
from eltor.recovery.search.selection import cut, fitness_of, prefixes
from eltor.recovery.team import learn
from eltor.recovery.training.reviews import TrainingProject

SELECTIONS = ("search", "top-k", "threshold")


class Outcome(NamedTuple):
    links: frozenset[int]
    chosen: dict[str, dict[int, float]]
    """By selection: the elements, with their confidences."""
    likeliest: list[int]


def outcome(recoverer: Recoverer, requirement: int, links: frozenset[int]) -> Outcome:
    fragments = (
        recoverer.fragments(recoverer.comparison(requirement)) if recoverer.can_suggest(requirement) else None
    )
    if fragments is None:
        return Outcome(links, {selection: {} for selection in SELECTIONS}, [])
    top = prefixes(len(fragments.targets))
    best_top = top[fitness_of(fragments, recoverer.ranker.fitness)(top).argmax()]
    masks = (recoverer.ranked(requirement, fragments)[0], best_top, cut(fragments)[0])
    elements = recoverer.index.targets.elements[fragments.targets]
    chosen = [dict(zip(elements[mask].tolist(), fragments.confidences[mask], strict=True)) for mask in masks]
    return Outcome(links, dict(zip(SELECTIONS, chosen, strict=True)), elements[:CANDIDATES_SHOWN].tolist())


def taught(project: TrainingProject, ranker: Ranker | None, evidence: Evidence) -> Recoverer:
    recoverer = Recoverer(project.index, project.embeddings, evidence, ranker=ranker)
    return recoverer.with_team(learn(recoverer))


def at_once(
    project: TrainingProject, ranker: Ranker | None, evidence: Evidence | None = None
) -> list[Outcome]:
    recoverer = taught(project, ranker, evidence or Evidence())
    return [outcome(recoverer, row, links) for row, links in project.links.items()]


def in_review(project: TrainingProject, ranker: Ranker | None) -> list[Outcome]:
    """Down the document: after each suggestion, the right links are accepted and the wrong ones rejected."""
    recoverer, outcomes = taught(project, ranker, Evidence()), []
    for row, links in sorted(project.links.items()):
        outcomes.append(found := outcome(recoverer, row, links))
        before, wrong = recoverer.evidence, frozenset(found.chosen["search"]) - links
        evidence = Evidence(
            {**before.accepted, **({row: links} if links else {})},
            rejected={**before.rejected, **({row: wrong} if wrong else {})},
            times={**before.times, row: len(outcomes)},
        )
        recoverer = Recoverer(project.index, project.embeddings, evidence, recoverer.team, ranker)
        recoverer = recoverer.with_team(learn(recoverer, start=len({*before.accepted, *before.rejected})))
    return outcomes


def figures(workspaces: Sequence[Sequence[Outcome]], selection: str = "search") -> dict[str, float]:
    def f1(outcomes: Sequence[Outcome]) -> float:
        hits = sum(len(one.links.intersection(one.chosen[selection])) for one in outcomes)
        return 2 * hits / max(sum(len(one.links) + len(one.chosen[selection]) for one in outcomes), 1)

    everything = [one for workspace in workspaces for one in workspace]
    linked = [[one for one in workspace if one.links] for workspace in workspaces]
    suggested = [(value, e in one.links) for one in everything for e, value in one.chosen[selection].items()]
    confidences, right = np.array(suggested).reshape(-1, 2).T
    gaps = np.bincount(np.minimum(confidences * 10, 9).astype(int), confidences - right)
    return {
        "f_by_workspace": mean(mean(f1([one]) for one in workspace) for workspace in linked),
        "f1_by_workspace": mean(map(f1, workspaces)),
        "f1": f1(everything),
        "five_right": mean(mean(not one.links.isdisjoint(one.likeliest) for one in w) for w in linked),
        "suggested_per_gold": len(suggested) / sum(len(one.links) for one in everything),
        "false_alarms": mean([bool(one.chosen[selection]) for one in everything if not one.links] or [0]),
        "calibration_error": float(np.abs(gaps).sum() / max(len(suggested), 1)),
    }
