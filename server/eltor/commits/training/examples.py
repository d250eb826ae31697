"""Labelled candidates, made by hiding keys in a project's past."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from eltor.commits.features.table import CandidatePairs, candidate_pairs
from eltor.commits.index.people import NOBODY
from eltor.commits.keys import HOUR
from eltor.commits.known_links import KnownLinks
from eltor.commits.query import CommitQuery
from eltor.learning.arrays import Floats, Ints, Mask

_PERIODS = (0.02, 0.35, 0.68, 1.0)
"""As shares of the links. Before the first, a project seldom wrote keys at all."""
_LIVE_COMMITS = 900
_MAX_COMMITS = 15_000
"""Of a longer history, only so many are learnt from, up to the last link. The older links still count as known."""


@dataclass(frozen=True, eq=False)
class LabelledPairs:
    """The candidates of one query, and which of them are links."""

    pairs: CandidatePairs
    labels: Mask
    lists: Ints
    """Which pairs are ranked against each other: live, a commit's issues; in hindsight, an issue's commits."""
    weights: Floats


def labelled(query: CommitQuery, truth: KnownLinks) -> LabelledPairs:
    """An issue with many commits weighs less than as many issues.

    A pair in which neither side has any link may be a forgotten one, so it is a doubtful negative.
    """
    issues, commits, _ = pairs = candidate_pairs(query)
    labels = truth.holds(issues, commits)
    doubtful = ~truth.has_issue[commits] & ~np.isin(issues, truth.links[:, 0])
    share = 1 if query.live else np.bincount(issues, labels)[issues].clip(1) ** -0.5
    weights = np.where(labels, share, np.where(doubtful, 0.5, 1))
    return LabelledPairs(pairs, labels, commits if query.live else issues, weights)


def periods(truth: KnownLinks) -> list[tuple[int, int]]:
    """Ranges of commits."""
    if not len(truth.links):
        return []
    linked = truth.links[:, 1]
    bounds = np.quantile(linked[linked >= _first_commit(truth)], _PERIODS).astype(int)
    bounds[-1] += 1
    return [(start, end) for start, end in pairwise(bounds.tolist()) if start < end]


def _first_commit(truth: KnownLinks) -> int:
    return max(int(truth.links[:, 1].max(initial=0)) + 1 - _MAX_COMMITS, 0)


def all_examples(truth: KnownLinks, live: bool) -> list[LabelledPairs]:
    return [example for period in periods(truth) for example in examples(truth, *period, live)]


def examples(truth: KnownLinks, start: int, end: int, live: bool) -> Iterator[LabelledPairs]:
    """One range of commits, with and without keys, resolutions, zones and assignees."""
    random = np.random.default_rng(start)
    noisy = _with_noise(truth, random)
    if live:
        one, other = (np.sort(random.permutation(np.arange(start, end))[:_LIVE_COMMITS]) for _ in range(2))
        sparse_keys = noisy.without_keys(random.random(len(truth.has_issue)) < 0.85)
        queries = [CommitQuery(truth, one, live), CommitQuery(sparse_keys, other, live)]
    else:
        whole = _with_keys_hidden(truth, start, end)
        some = _with_keys_hidden(noisy, start, end, random.random(len(truth.has_issue)) < 0.4)
        recent = truth.issue["created"] >= truth.index.commit["committed"][start]
        queries = [whole, replace(whole, known=whole.known.unresolved(recent)), some]
        if first := _first_commit(truth):
            queries = [replace(query, start=truth.index.commit["committed"][first]) for query in queries]
    return (example for query in queries if (example := labelled(query, truth)).labels.any())


def _with_keys_hidden(truth: KnownLinks, start: int, end: int, hidden: Mask | bool = True) -> CommitQuery:
    """The commits of a range, as if their keys had been left out and the history ended there."""
    positions, times = np.arange(len(truth.has_issue)), truth.index.commit["committed"]
    known = truth.without_keys((positions >= start) & hidden | (positions >= end))
    wanted = np.flatnonzero(~known.has_issue[start:end]) + start
    return CommitQuery(known, wanted, end=times[end] if end < len(times) else np.inf)


def _with_noise(known: KnownLinks, random: np.random.Generator) -> KnownLinks:
    """As other exports are: dates in an unknown zone, and issues that nobody has taken yet."""
    issue, count = known.issue, len(known.index.issue_table)
    local = random.random(count) < 0.5
    shift = local * issue["timed"] * random.integers(-8, 10, count) * HOUR
    unassigned = random.random(count) < 0.4
    return known.with_issues(
        created=issue["created"] + shift,
        resolved=issue["resolved"] + shift,
        zoned=issue["zoned"] & ~local,
        assignee=np.where(unassigned, NOBODY, issue["assignee"]),
    )
