"""Adapting the general ranker to the decisions made in one workspace."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from eltor.core.progress import Progress, silent
from eltor.core.project import Evidence
from eltor.learning.arrays import sigmoid
from eltor.learning.batches import each_requirement
from eltor.learning.learners import BIAS, Linear, Trees
from eltor.learning.storage import from_json, to_json
from eltor.learning.table import Table
from eltor.recovery.fragments import Fragments
from eltor.recovery.precedents import Decisions, Precedents
from eltor.recovery.ranker import Adaptation, Choice, Ranker, summary
from eltor.recovery.requirements import RequirementIndex
from eltor.recovery.scoring import Case, Scorer, odds
from eltor.recovery.selection import search
from eltor.recovery.training.fitness import UNTRAINED, Solved, fit_choice, with_shapes

MIN_REQUIREMENTS = 8
"""With fewer linked requirements than this, they serve as precedents only."""
_MIN_FOR_TREES = 20
_MAX_REQUIREMENTS = 1500
_FOLDS = 4
_STIFFNESS = 150
_BOOSTING: dict[str, Any] = {"num_leaves": 48, "min_data_in_leaf": 15, "lambda_l2": 10, "extra_trees": True}

_HABIT_FEATURES = (
    *(
        "reference",
        "soft_cover",
        "relevance_gap",
        "likeness_margin",
        "support",
        "documentation",
        "scope_relevance",
    ),
    *("is_documented", "depth", "first_owner", "first_member", "first_used", "first_user", "nearby_share"),
    *("similar_votes", "kindred_votes", "near_votes", "holder_likeness", "holder_nearness", "kindred_family"),
    *("kindred_scope", "kindred_related", "similar_kind", "kind_habit", "sort_habit", "informed_gap"),
)
_HABITS = Linear({BIAS: 0.0, "general": 1.0} | dict.fromkeys(_HABIT_FEATURES, 0.0))
_CALIBRATION = Linear({BIAS: 0.0, "logit": 1.0})
_GATE = Linear(
    {BIAS: 0.0, "general_linked": 1.0}
    | dict.fromkeys(("all_odds", "best_odds", "cue_informative", "cue_obligation", "cue_list_item"), 0.0)
    | dict.fromkeys(("similar_unlinked", "near_unlinked", "kindred_unlinked"), 0.0)
)


@dataclass(frozen=True)
class Accuracy:
    f_measure: float
    """The mean over the requirements that have links."""
    false_alarms: float | None
    """The share of the requirements that need no link and get a suggestion."""
    merit: float
    """Both in one figure."""


@dataclass(frozen=True)
class Training:
    linked: int
    unlinked: int
    general: Accuracy | None = None
    adapted: Accuracy | None = None
    adaptation: Adaptation | None = None
    """None unless it beat the general ranker."""

    def to_json(self) -> str:
        return to_json(self)

    @classmethod
    def from_json(cls, text: str) -> "Training":
        training: Training = from_json(text, (cls, Accuracy, Adaptation, Choice))
        return training


class Example(NamedTuple):
    case: Case
    links: frozenset[int]
    fold: int

    @property
    def labels(self) -> np.ndarray:
        return np.isin(self.case.targets, list(self.links))


def adapt(scorer: Scorer, evidence: Evidence, progress: Progress = silent) -> Training:
    index = scorer.index
    decisions = Decisions(evidence, index, scorer.pairs.meanings)
    linked = int((decisions.sizes > 0).sum())
    if linked < MIN_REQUIREMENTS:
        return Training(linked, int(decisions.unlinked.sum()))
    decided = [row for row in np.flatnonzero(decisions.decided).tolist() if index.statements[row].stems]
    chosen = sorted(sorted(decided, key=lambda row: _lot(index, int(index.clause[row])))[:_MAX_REQUIREMENTS])
    scorer.fetch(chosen, progress)
    cases = each_requirement(
        partial(_unaided_case, scorer, decisions), chosen, "Studying the links", progress
    )
    clauses = sorted({int(index.clause[row]) for row in chosen}, key=lambda clause: _lot(index, clause))
    fold_of = {clause: place % _FOLDS for place, clause in enumerate(clauses)}
    examples = [
        Example(case, decisions.targets_of(row), fold_of[int(index.clause[row])])
        for row, case in zip(chosen, cases, strict=True)
    ]
    return fit_adaptation(examples, scorer.ranker, index, progress)


def _unaided_case(scorer: Scorer, decisions: Decisions, requirement: int) -> Case:
    """As the requirement looked before it was linked. Mostly, the rest of its clause was not linked then either."""
    index = scorer.index
    lot = _lot(index, requirement) % 8
    hidden = np.flatnonzero(index.clause == index.clause[requirement]).tolist() if lot else []
    if lot > 5:
        hidden += [
            row for row in index.around(requirement, 6) if index.section[row] == index.section[requirement]
        ]
    return scorer.case(requirement, Precedents(requirement, decisions, hidden))


def _lot(index: RequirementIndex, requirement: int) -> int:
    return zlib.crc32(index.requirements[requirement].id.encode(errors="replace"))


def fit_adaptation(
    examples: Sequence[Example], ranker: Ranker, index: RequirementIndex, progress: Progress = silent
) -> Training:
    linked = [example for example in examples if example.links]
    counts = len(linked), len(examples) - len(linked)
    if len({example.fold for example in linked}) < 2:
        return Training(*counts)

    with_trees = len(linked) >= _MIN_FOR_TREES
    folds = [_fit_fold([e for e in linked if e.fold != fold], with_trees, progress) for fold in range(_FOLDS)]
    logits = np.concatenate([folds[example.fold].logits(example.case.table) for example in linked])
    labels = np.concatenate([example.labels for example in linked])
    calibration = _CALIBRATION.refit(Table.of({"logit": logits}, len(logits)), labels, 3)
    folds = [replace(fold, calibration=calibration) for fold in folds]
    # People mark few of the requirements that need no link, and without marks every one would seem linked.
    if counts[1] >= MIN_REQUIREMENTS:
        overviews = [summary(e.case.table, folds[e.fold].if_linked(e.case.table)) for e in examples]
        gate = _GATE.refit(Table.stacked(overviews), np.array([bool(e.links) for e in examples]), 3)
        folds = [replace(fold, gate=gate) for fold in folds]

    def solved(adaptations: Sequence[Adaptation | None]) -> list[Solved]:
        return [
            Solved(Fragments(odds(e.case, adaptations[e.fold]), index.elements), e.links) for e in examples
        ]

    held_out = solved(folds)
    general = _accuracy(solved([None] * _FOLDS), ranker, progress)
    adapted = _accuracy(held_out, ranker, progress)
    if adapted.merit <= general.merit:
        return Training(*counts, general, adapted)
    habits = {name: float(np.mean([fold.habits.weights[name] for fold in folds])) for name in _HABITS.weights}
    corrections = [trees for fold in folds for trees in fold.corrections]
    usual = ranker.specialist(mode(example.fragments.genre for example in held_out)).choice
    choice = fit_choice(held_out, with_shapes(usual), 2 * _STIFFNESS, progress)
    adaptation = Adaptation(Linear(habits), corrections, calibration, folds[0].gate, choice)
    return Training(*counts, general, adapted, adaptation)


def _fit_fold(examples: Sequence[Example], with_trees: bool, progress: Progress) -> Adaptation:
    table = Table.stacked([example.case.table for example in examples])
    labels = np.concatenate([example.labels for example in examples])
    habits = _HABITS.refit(table, labels, _STIFFNESS)
    corrections = []
    if with_trees:
        offsets = habits(table)
        # Most candidates are plainly wrong; a sample of those teaches as much as all of them.
        chance = np.where(labels, 1, np.clip(sigmoid(offsets) * 15, 0.1, 1))
        kept = np.random.default_rng(0).random(len(labels)) < chance
        rounds = min(300, 60 + len(examples))
        sample = table.rows(kept), labels[kept], rounds, 1 / chance[kept], offsets[kept]
        corrections.append(Trees.fit(*sample, progress, **_BOOSTING))
    return Adaptation(habits, corrections, _CALIBRATION, _GATE, UNTRAINED)


def _accuracy(solved: Sequence[Solved], ranker: Ranker, progress: Progress) -> Accuracy:
    random = np.random.default_rng(0)
    merits = np.zeros(len(solved))
    for done, example in enumerate(solved):
        progress("Cross-validating", done, len(solved))
        fitness = ranker.specialist(example.fragments.genre).choice.fitness_of(example.fragments)
        found = search(example.fragments, fitness, random)
        merits[done] = example.merits(found.masks[:1])[0]
    is_linked = np.array([bool(example.links) for example in solved])
    false_alarms = None if is_linked.all() else float((merits[~is_linked] == 0).mean())
    return Accuracy(float(merits[is_linked].mean()), false_alarms, float(merits.mean()))
