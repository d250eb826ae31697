"""The data of `paper_tables`: what each method learns from, and what it is scored on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from sklearn.model_selection import GroupKFold

from benchmarks.corpus import SMALL_SETS, workspaces
from eltor.core.model import NO_PARENT, ModelGraph
from eltor.core.project import ElementsByRequirement, Project
from eltor.study.tlr.knowledge import KnownRequirement, knowledge_base, traces_of
from eltor.study.tlr.methods import CaseStudy
from eltor.workspace import Workspace
from eltor.workspace.suggesting.traces import read_gold

SETTINGS = ("railway-parts", "railway", *SMALL_SETS)
PART_SIZE = 650
FOLDS = 4


class ScoredCase(NamedTuple):
    """A workspace, or a part of one."""

    case_study: CaseStudy
    gold: ElementsByRequirement
    """Only requirements that have links, as in the paper."""
    fold: int = 0


@cache
def scored_cases(setting: str) -> list[ScoredCase]:
    if setting in SMALL_SETS:
        return list(_small_set(setting))
    project, _, gold = railway()
    if setting == "railway":
        return [ScoredCase(CaseStudy(project), with_links(gold))]
    parts = cut_into_parts(project.graph)
    projects = (replace(project, graph=replace(project.graph, linkable=part)) for part in parts)
    return [
        ScoredCase(CaseStudy(one), links)
        for one, links in zip(projects, _share_out(gold, parts), strict=True)
    ]


def _small_set(name: str) -> Iterator[ScoredCase]:
    folders = workspaces(name)
    # In these two sets, workspaces whose names begin alike describe the same things.
    groups = [folder.name[:3] if name in ("metamodel", "domain") else folder.name for folder in folders]
    splits = GroupKFold(min(FOLDS, len(set(groups)))).split(folders, groups=groups)
    fold_of = {place: fold for fold, (_, test) in enumerate(splits) for place in test}
    for place, folder in enumerate(folders):
        snapshot = Workspace(folder).snapshot
        gold = with_links(read_gold(snapshot, folder / "gold.csv"))
        yield ScoredCase(CaseStudy(snapshot.project), gold, fold_of[place])


def knowledge(setting: str, fold: int) -> list[KnownRequirement]:
    """The set's other workspaces, or `railway`'s known links."""
    if setting in SMALL_SETS:
        taught = [(case.case_study, case.gold) for case in scored_cases(setting) if case.fold != fold]
    else:
        case_studies = [case.case_study for case in scored_cases(setting)]
        parts = [case_study.project.graph.linkable for case_study in case_studies]
        taught = list(zip(case_studies, _share_out(railway()[1], parts), strict=True))
    return [known for one, links in taught for known in knowledge_base(one.encoding, traces_of(links))]


def cut_into_parts(graph: ModelGraph, size: int = PART_SIZE) -> list[list[int]]:
    """The linkable elements in document order. Only a container of more than half a part is ever split."""
    linkable = set(graph.linkable)

    def runs(element: int) -> list[list[int]]:
        inner = [run for child in graph.children.get(element, ()) for run in runs(child)]
        found = [[element]] * (element in linkable) + inner
        whole = [member for run in found for member in run]
        return [whole] if 0 < len(whole) <= size // 2 else found

    parts: list[list[int]] = [[]]
    for run in runs(NO_PARENT):
        if len(parts[-1]) + len(run) / 2 > size:
            parts.append([])
        parts[-1] += run
    if len(parts) > 1 and len(parts[-1]) < size / 2:
        parts[-2:] = [parts[-2] + parts[-1]]
    return parts


def _share_out(links: ElementsByRequirement, parts: Sequence[Sequence[int]]) -> list[ElementsByRequirement]:
    """Each requirement goes to the part that holds most of its links, with those links."""
    part_of = {element: number for number, part in enumerate(parts) for element in part}
    shares: list[dict[int, frozenset[int]]] = [{} for _ in parts]
    for requirement, elements in with_links(links).items():
        [(home, _)] = Counter(part_of[element] for element in sorted(elements)).most_common(1)
        shares[home][requirement] = frozenset(element for element in elements if part_of[element] == home)
    return list(shares)


def with_links(links: ElementsByRequirement) -> ElementsByRequirement:
    return {requirement: elements for requirement, elements in sorted(links.items()) if elements}


@cache
def railway() -> tuple[Project, ElementsByRequirement, ElementsByRequirement]:
    (folder,) = workspaces("railway")
    snapshot = Workspace(folder).snapshot
    return (
        snapshot.project,
        read_gold(snapshot, folder / "known.csv"),
        read_gold(snapshot, folder / "gold.csv"),
    )
