"""Questions with known answers, made by hiding keys in a project's past."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from eltor.commits.archive import HOUR
from eltor.commits.candidates import candidates
from eltor.commits.features import pair_table
from eltor.commits.knowledge import Knowledge
from eltor.commits.people import NOBODY
from eltor.commits.question import Question
from eltor.learning.arrays import Floats, Ints, Mask
from eltor.learning.table import Table

_PERIODS = (0.02, 0.35, 0.68, 1.0)
"""As shares of the links. Before the first, a project seldom wrote keys at all."""
_LIVE_COMMITS = 900


@dataclass(frozen=True, eq=False)
class Lesson:
    question: Question
    truth: Knowledge
    issues: Ints
    commits: Ints
    table: Table
    labels: Mask

    @property
    def lists(self) -> Ints:
        """Live, a commit's issues are ranked; in hindsight, an issue's commits."""
        return self.commits if self.question.live else self.issues

    @property
    def weights(self) -> Floats:
        """An issue with many commits counts for less than as many issues.

        A pair in which neither side has any link may be a forgotten one, so it is a doubtful negative.
        """
        per_issue = np.bincount(self.issues, self.labels)[self.issues]
        doubtful = ~self.truth.settled[self.commits] & ~np.isin(self.issues, self.truth.links[:, 0])
        share = 1 if self.question.live else per_issue.clip(1) ** -0.5
        return np.where(self.labels, share, np.where(doubtful, 0.5, 1))


def periods(truth: Knowledge) -> list[tuple[int, int]]:
    """Ranges of commits."""
    if not len(truth.links):
        return []
    bounds = np.quantile(truth.links[:, 1], _PERIODS).astype(int)
    bounds[-1] += 1
    return [(start, end) for start, end in pairwise(bounds.tolist()) if start < end]


def all_lessons(truth: Knowledge, live: bool) -> list[Lesson]:
    return [lesson for period in periods(truth) for lesson in lessons(truth, *period, live)]


def lessons(truth: Knowledge, start: int, end: int, live: bool) -> Iterator[Lesson]:
    """One range of commits, under the conditions that the ranker must bear."""
    random = np.random.default_rng(start)
    blurred = _blurred(truth, random)
    if live:
        one, other = (np.sort(random.permutation(np.arange(start, end))[:_LIVE_COMMITS]) for _ in range(2))
        sparse_keys = blurred.without_keys(random.random(len(truth.settled)) < 0.85)
        questions = [Question(truth, one, live), Question(sparse_keys, other, live)]
    else:
        whole = _forgotten(truth, start, end)
        some = _forgotten(blurred, start, end, random.random(len(truth.settled)) < 0.4)
        recent = truth.issue["created"] >= truth.archive.commit["committed"][start]
        questions = [whole, replace(whole, known=whole.known.unresolved(recent)), some]
    for question in questions:
        issues, commits = candidates(question)
        if (labels := truth.holds(issues, commits)).any():
            yield Lesson(question, truth, issues, commits, pair_table(question, issues, commits), labels)


def _forgotten(truth: Knowledge, start: int, end: int, hidden: Mask | bool = True) -> Question:
    """The commits of a range, as if their keys had been left out and the history ended there."""
    positions, times = np.arange(len(truth.settled)), truth.archive.commit["committed"]
    known = truth.without_keys((positions >= start) & hidden | (positions >= end))
    wanted = np.flatnonzero(~known.settled[start:end]) + start
    return Question(known, wanted, end=times[end] if end < len(times) else np.inf)


def _blurred(known: Knowledge, random: np.random.Generator) -> Knowledge:
    """As other exports are: dates in an unknown zone, and issues that nobody has taken yet."""
    issue, count = known.issue, len(known.archive.issues)
    local = random.random(count) < 0.5
    shift = local * issue["timed"] * random.integers(-8, 10, count) * HOUR
    unassigned = random.random(count) < 0.4
    return known.with_issues(
        created=issue["created"] + shift,
        resolved=issue["resolved"] + shift,
        zoned=issue["zoned"] & ~local,
        assignee=np.where(unassigned, NOBODY, issue["assignee"]),
    )
