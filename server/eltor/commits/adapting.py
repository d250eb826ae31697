"""Fitting the shipped rankers to one project, where its own past shows that this helps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from eltor.commits.knowledge import Knowledge
from eltor.commits.lessons import Lesson, lessons, periods
from eltor.commits.network import Network
from eltor.commits.ranker import Ranker
from eltor.commits.rivals import Groups
from eltor.commits.training import train
from eltor.core.progress import Progress
from eltor.learning.storage import from_json

MIN_LINKS = 60


@dataclass(frozen=True)
class Trial:
    """On the newest third of the links, which neither ranker learnt from here."""

    p_at_1: float
    loss: float
    """The log loss of all candidates, per link."""


@dataclass(frozen=True)
class Adaptation:
    trials: Mapping[str, Trial] = field(default_factory=dict)
    """Of the `general` ranker and the `project`'s; none where links are too few."""
    ranker: Ranker | None = None
    """None where the general one is no worse."""

    @classmethod
    def from_json(cls, text: str) -> "Adaptation":
        adaptation: Adaptation = from_json(text, (cls, Trial, Ranker, Network))
        return adaptation


def adapt(general: Ranker, truth: Knowledge, live: bool, progress: Progress) -> Adaptation:
    if len(truth.links) < MIN_LINKS:
        return Adaptation()
    ranges, by_period = periods(truth), []
    for done, (start, end) in enumerate(ranges):
        progress("Replaying the history", done, len(ranges))
        by_period.append(list(lessons(truth, start, end, live)))
    older, newest = [lesson for period in by_period[:-1] for lesson in period], by_period[-1]
    if not (older and newest):
        return Adaptation()
    before, after = _trial(general, newest), _trial(train([older], general, progress=progress), newest)
    helps = after.p_at_1 >= before.p_at_1 and after.loss < before.loss
    ranker = train([older + newest], general, progress=progress) if helps else None
    return Adaptation({"general": before, "project": after}, ranker)


def _trial(ranker: Ranker, held_out: Sequence[Lesson]) -> Trial:
    hits = asked = links = 0
    loss = 0.0
    for lesson in held_out:
        logits, labels = ranker.logits(lesson.table, lesson.commits), lesson.labels
        hits += int(labels[Groups(lesson.lists).ranks(logits) == 0].sum())
        asked, links = asked + len(np.unique(lesson.lists[labels])), links + int(labels.sum())
        loss += float(np.sum(np.logaddexp(0, logits) - labels * logits))
    return Trial(hits / asked, loss / links)
