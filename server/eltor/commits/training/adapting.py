"""Fitting the shipped rankers to one project, where its own past shows that this helps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from eltor.commits.groups import RowGroups
from eltor.commits.known_links import KnownLinks
from eltor.commits.ranking.ranker import CommitRanker
from eltor.commits.training.examples import LabelledPairs, examples, periods
from eltor.commits.training.fitting import train
from eltor.core.progress import Progress

MIN_LINKS = 60
_LEAST_GAIN = 0.05
"""In loss. A smaller gain comes and goes with a handful of links."""


@dataclass(frozen=True)
class ValidationScore:
    """On the newest third of the links, which neither ranker learnt from here."""

    p_at_1: float
    loss: float
    """The log loss of all candidates, per link."""


@dataclass(frozen=True)
class AdaptedRanker:
    """The result of training on one project."""

    scores: Mapping[str, ValidationScore] = field(default_factory=dict)
    """Of the `general` ranker and the `project`'s; none where links are too few."""
    ranker: CommitRanker | None = None
    """None unless it is clearly better than the general one."""


def adapt(general: CommitRanker, truth: KnownLinks, live: bool, progress: Progress) -> AdaptedRanker:
    if len(truth.links) < MIN_LINKS:
        return AdaptedRanker()
    ranges, by_period = periods(truth), []
    for done, (start, end) in enumerate(ranges):
        progress("Replaying the history", done, len(ranges))
        by_period.append(list(examples(truth, start, end, live)))
    older, newest = [example for period in by_period[:-1] for example in period], by_period[-1]
    if not (older and newest):
        return AdaptedRanker()
    before, after = _validate(general, newest), _validate(train([older], general, progress=progress), newest)
    helps = after.p_at_1 >= before.p_at_1 and after.loss < (1 - _LEAST_GAIN) * before.loss
    ranker = train([older + newest], general, progress=progress) if helps else None
    return AdaptedRanker({"general": before, "project": after}, ranker)


def _validate(ranker: CommitRanker, held_out: Sequence[LabelledPairs]) -> ValidationScore:
    hits = asked = links = 0
    loss = 0.0
    for example in held_out:
        logits, labels = ranker.logits(example.pairs), example.labels
        hits += int(labels[RowGroups(example.lists).ranks(logits) == 0].sum())
        asked, links = asked + len(np.unique(example.lists[labels])), links + int(labels.sum())
        loss += float(np.sum(np.logaddexp(0, logits) - labels * logits))
    return ValidationScore(hits / asked, loss / links)
