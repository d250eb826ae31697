"""The data of `paper_tables`: what each method learns from, and what it is scored on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from benchmarks.accuracy import FOLDS, held_out_rankers
from benchmarks.corpus import SMALL_SETS, default_encoder, small_lessons, workspaces
from eltor.core.model import NO_PARENT, ModelGraph
from eltor.core.project import ElementsByRequirement, Evidence, Project
from eltor.recovery.ranker import shipped_ranker
from eltor.recovery.recoverer import Recoverer
from eltor.recovery.scoring import Scorer
from eltor.recovery.training.adapting import adapt
from eltor.recovery.training.lessons import Lesson, folds_of, pairs_of
from eltor.study.tlr.knowledge import Known, knowledge_base, traces_of
from eltor.study.tlr.methods import Subject
from eltor.workspace import Workspace
from eltor.workspace.suggesting.traces import read_gold

SETTINGS = ("railway-parts", "railway", *SMALL_SETS)
PART_SIZE = 650


class Exam(NamedTuple):
    subject: Subject
    gold: ElementsByRequirement
    """Only requirements that have links, as in the paper."""
    fold: int = 0


@cache
def exams(setting: str) -> list[Exam]:
    if setting in SMALL_SETS:
        lessons = _lessons(with_encoder=False)
        return [
            Exam(Subject(lesson.project), _linked(lesson.links), fold)
            for lesson, fold in zip(lessons, folds_of(lessons, FOLDS), strict=True)
            if lesson.corpus == setting
        ]
    project, _, gold = _railway()
    if setting == "railway":
        return [Exam(Subject(project), _linked(gold))]
    parts = cut_into_parts(project.graph)
    projects = (replace(project, graph=replace(project.graph, linkable=part)) for part in parts)
    return [Exam(Subject(one), links) for one, links in zip(projects, _share_out(gold, parts), strict=True)]


def knowledge(setting: str, fold: int) -> list[Known]:
    """The set's other workspaces, or `railway`'s known links."""
    if setting in SMALL_SETS:
        taught = [(exam.subject, exam.gold) for exam in exams(setting) if exam.fold != fold]
    else:
        subjects = [exam.subject for exam in exams(setting)]
        parts = [subject.project.graph.linkable for subject in subjects]
        taught = list(zip(subjects, _share_out(_railway()[1], parts), strict=True))
    return [known for one, links in taught for known in knowledge_base(one.encoding, traces_of(links))]


def recoverers(setting: str) -> Iterator[Recoverer]:
    """The default method for each exam. A part is a workspace of its own, with the known links into it."""
    if setting in SMALL_SETS:
        lessons = _lessons(with_encoder=True)
        for lesson, ranker in zip(lessons, held_out_rankers(lessons), strict=True):
            if lesson.corpus == setting:
                yield Recoverer(Scorer(lesson.pairs, ranker), Evidence())
        return
    known = _railway()[1]
    # Every note beside a seventeenth of the links would teach that most requirements have no link.
    notes = frozenset(known.keys() - _linked(known).keys() if setting == "railway" else ())
    for project in (exam.subject.project for exam in exams(setting)):
        linkable = set(project.graph.linkable)
        accepted = _linked({requirement: elements & linkable for requirement, elements in known.items()})
        evidence = Evidence(accepted, needs_no_link=notes)
        scorer = Scorer(pairs_of(project, _encoder()), shipped_ranker(with_encoder=True))
        yield Recoverer(scorer, evidence, adapt(scorer, evidence).adaptation)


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
    for requirement, elements in _linked(links).items():
        [(home, _)] = Counter(part_of[element] for element in sorted(elements)).most_common(1)
        shares[home][requirement] = frozenset(element for element in elements if part_of[element] == home)
    return list(shares)


def _linked(links: ElementsByRequirement) -> ElementsByRequirement:
    return {requirement: elements for requirement, elements in sorted(links.items()) if elements}


@cache
def _railway() -> tuple[Project, ElementsByRequirement, ElementsByRequirement]:
    (folder,) = workspaces("railway")
    snapshot = Workspace(folder).snapshot
    return (
        snapshot.project,
        read_gold(snapshot, folder / "known.csv"),
        read_gold(snapshot, folder / "gold.csv"),
    )


_encoder = cache(default_encoder)


@cache
def _lessons(with_encoder: bool) -> list[Lesson]:
    return list(small_lessons(_encoder() if with_encoder else None))
