"""The figures of docs/accuracy.md: python -m benchmarks.accuracy [small] [left-out] [railway]"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.corpus import SMALL_SETS, default_encoder, small_lessons, workspaces
from benchmarks.outcomes import SELECTIONS, Outcome, calibration_error, figures, outcome
from eltor.core.progress import silent
from eltor.core.project import ElementsByRequirement, Evidence
from eltor.recovery.ranker import Ranker, shipped_ranker
from eltor.recovery.recoverer import Recoverer
from eltor.recovery.scoring import Scorer
from eltor.recovery.training.adapting import adapt
from eltor.recovery.training.general import train_general
from eltor.recovery.training.lessons import Lesson, folds_of, pairs_of
from eltor.text.encoder import Encoder
from eltor.workspace import Workspace
from eltor.workspace.suggesting.traces import read_gold

FOLDS = 4
MEASURES = {"architecture": "f1_by_workspace", "metamodel": "f1", "domain": "f1", "process": "f1"}
CURVE = (10, 30, 100)


def held_out_rankers(lessons: Sequence[Lesson]) -> list[Ranker]:
    """For each lesson, a general ranker that has seen no workspace of its group."""
    folds = folds_of(lessons, FOLDS)
    rankers = [
        train_general([lesson for lesson, its in zip(lessons, folds, strict=True) if its != fold])
        for fold in range(FOLDS)
    ]
    return [rankers[fold] for fold in folds]


def report_small(title: str, lessons: Sequence[Lesson], rankers: Sequence[Ranker]) -> None:
    by_set: dict[str, list[list[Outcome]]] = defaultdict(list)
    for lesson, ranker in zip(lessons, rankers, strict=True):
        recoverer = Recoverer(Scorer(lesson.pairs, ranker), Evidence())
        by_set[lesson.corpus].append([outcome(recoverer, row, links) for row, links in lesson.links.items()])
    for name, outcomes in by_set.items():
        report(f"{title}, {name}", outcomes, MEASURES[name])
    if len(by_set) > 1:
        everything = [workspace for outcomes in by_set.values() for workspace in outcomes]
        report(f"{title}, all", everything, "f_by_requirement")


def report(title: str, outcomes: Sequence[Sequence[Outcome]], measure: str) -> None:
    by_selection = {selection: figures(outcomes, selection) for selection in SELECTIONS}
    default = by_selection["search"]
    print(
        f"{title}: {measure}",
        *(f"{selection} {found[measure]:.3f}" for selection, found in by_selection.items()),
        *(f"{name} {default[name]:.3f}" for name in ("precision", "recall", "false_alarms", "among_five")),
        f"calibration_error {calibration_error([one for each in outcomes for one in each]):.3f}",
        sep="  ",
        flush=True,
    )


def report_railway(title: str, encoder: Encoder | None) -> None:
    (folder,) = workspaces("railway")
    snapshot = Workspace(folder).snapshot
    known, gold = (read_gold(snapshot, folder / name) for name in ("known.csv", "gold.csv"))
    scorer = Scorer(pairs_of(snapshot.project, encoder), shipped_ranker(with_encoder=encoder is not None))
    everything = Evidence({row: links for row, links in known.items() if links})
    everything = replace(everything, needs_no_link=frozenset(known.keys() - everything.accepted.keys()))
    steps = {
        "0": Evidence(),
        **(dict(first_links(everything.accepted)) if encoder else {}),
        "all": everything,
    }
    for count, evidence in steps.items():
        training = adapt(scorer, evidence, silent)
        recoverer = Recoverer(scorer, evidence, training.adaptation)
        outcomes = [outcome(recoverer, row, links) for row, links in sorted(gold.items())]
        report(f"{title}, railway, {count} links", [outcomes], "f_by_requirement")


def first_links(accepted: ElementsByRequirement) -> Iterator[tuple[str, Evidence]]:
    """Whole requirements, in a seeded random order, until they hold so many links."""
    order = np.random.default_rng(0).permutation(sorted(accepted)).tolist()
    totals = np.cumsum([len(accepted[row]) for row in order])
    for count in CURVE:
        yield (
            str(count),
            Evidence({row: accepted[row] for row in order[: np.searchsorted(totals, count) + 1]}),
        )


def main(parts: Sequence[str]) -> None:
    for title, encoder in (("MiniLM", default_encoder()), ("lexical", None)):
        lessons = list(small_lessons(encoder)) if {"small", "left-out"} & set(parts) else []
        if "small" in parts:
            report_small(f"{title}, cross-validated", lessons, held_out_rankers(lessons))
        if "left-out" in parts and encoder:
            for name in SMALL_SETS:
                tested = [lesson for lesson in lessons if lesson.corpus == name]
                ranker = train_general([lesson for lesson in lessons if lesson.corpus != name])
                report_small(f"{title}, left out", tested, [ranker] * len(tested))
        if "railway" in parts:
            report_railway(title, encoder)


if __name__ == "__main__":
    main(sys.argv[1:] or ("small", "left-out", "railway"))
