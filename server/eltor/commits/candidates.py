"""The candidate pairs, from a rough score of every pair."""

from collections.abc import Iterator

import numpy as np

from eltor.commits.groups import RowGroups
from eltor.commits.index.people import NOBODY
from eltor.commits.keys import DAY, HOUR
from eltor.commits.known_links import pair_codes, pairs_of, without_codes
from eltor.commits.query import CommitQuery
from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Floats, Ints, best

_PER_ISSUE = 30
_PER_COMMIT = 6
_PER_LIVE_COMMIT = 30
_CELLS_PER_STEP = 1 << 20
_FEWEST_COMMITS_PER_STEP = 128
_FEWEST_NEAR_ISSUES = 200
_EARLIEST = 90 * DAY
"""How long before its issue a commit may have been made."""
_WORDS = 12
_ROLES = {"assignee": 1.5, "reporter": 1.0}

_Scored = tuple[Ints, Ints, Floats]
"""Issues, commits and their rough scores, pair by pair."""


def candidates(query: CommitQuery, progress: Progress = silent) -> tuple[Ints, Ints]:
    """Issues and commits, pair by pair: the best commits of each issue, and the best issues of each commit."""
    issues, commits, scores = map(np.concatenate, zip(*_best_pairs(query, progress), strict=True))
    codes, first = np.unique(pair_codes(issues, commits), return_index=True)
    if query.live:
        codes = np.r_[codes, _recent_work(query)]
    else:
        of_issue, of_commit = (RowGroups(side[first]).ranks(scores[first]) for side in (issues, commits))
        codes = codes[(of_issue < _PER_ISSUE) | (of_commit < _PER_COMMIT)]
    return pairs_of(without_codes(codes, pair_codes(*query.known.rejected.T)))


def _best_pairs(query: CommitQuery, progress: Progress) -> Iterator[_Scored]:
    """The best pairs, and a few others. An issue that is long over is scored only where its words could win."""
    known, similarity = query.known, query.similarity
    count, room = len(known.index.issue_table), _PER_LIVE_COMMIT if query.live else _PER_COMMIT
    by_term, commit_vectors = similarity.issue_vectors.T.tocsr(), similarity.commit_vectors(query.commits)
    leading_scores = np.full((count, _PER_ISSUE), -np.inf, np.float32)
    leading = np.zeros((count, _PER_ISSUE), int)
    is_sought = np.fmax(known.issue["created"], known.issue["resolved"]) >= query.start
    issue_floors = np.where(is_sought, np.float32(-np.inf), np.float32(np.inf))
    step = max(_CELLS_PER_STEP // max(count, 1), _FEWEST_COMMITS_PER_STEP)
    for start in range(0, len(query.commits), step):
        progress("Comparing issues and commits", start, len(query.commits))
        commits = query.commits[start : start + step]
        cosines = (commit_vectors[start : start + step] @ by_term).toarray()
        ceilings = _ceilings(query, commits)
        is_near = ceilings >= issue_floors
        is_near[best(ceilings, _FEWEST_NEAR_ISSUES)] = True
        issues = np.flatnonzero(is_near & (ceilings > -np.inf))
        scores = rough_scores(query, issues[None, :], commits[:, None], cosines[:, issues])
        kept = _highest(scores, room)
        top = np.take_along_axis(scores, kept, axis=1)
        yield _possible(issues[kept], commits[:, None], top)
        if query.live:
            continue
        competing = np.c_[leading_scores[issues], scores.T]
        kept = _highest(competing, _PER_ISSUE)
        positions = np.c_[leading[issues], np.broadcast_to(commits, scores.T.shape)]
        leading_scores[issues] = np.take_along_axis(competing, kept, axis=1)
        leading[issues] = np.take_along_axis(positions, kept, axis=1)
        issue_floors[issues] = np.maximum(leading_scores[issues].min(axis=1), issue_floors[issues])

        commit_floors, ceilings[issues] = top.min(axis=1, initial=np.inf), -np.inf
        floors = np.minimum(commit_floors[:, None], issue_floors)
        rows, far = np.divmod(np.flatnonzero(_WORDS * cosines + ceilings > floors), count)
        scores = rough_scores(query, far, commits[rows], cosines[rows, far])
        wins = scores > floors[rows, far]
        yield far[wins], commits[rows[wins]], scores[wins]
    yield _possible(np.flatnonzero(is_sought)[:, None], leading[is_sought], leading_scores[is_sought])


def _ceilings(query: CommitQuery, commits: Ints) -> Floats:
    """For each issue, the most that it can score with any of the commits, words aside."""
    issue, times = query.known.issue, query.known.index.commit["committed"][commits]
    ceilings = np.full(len(issue["created"]), np.inf, np.float32)
    if not query.live:
        # Once an issue's dates have passed, its score only falls.
        over = np.flatnonzero(np.fmax(issue["created"], issue["resolved"]) <= times[0])
        ceilings[over] = _of_times(query, over, commits[:1]) + sum(_ROLES.values()) + 0.001
    latest = times[-1] + (0 if query.live else _EARLIEST)
    ceilings[(query.exists_from > latest) | (issue["created"] >= query.end)] = -np.inf
    return ceilings


def _possible(issues: Ints, commits: Ints, scores: Floats) -> _Scored:
    issues, commits, possible = np.broadcast_arrays(issues, commits, np.isfinite(scores))
    return issues[possible], commits[possible], scores[possible]


def rough_scores(query: CommitQuery, issues: Ints, commits: Ints, cosines: Floats) -> Floats:
    """On the scale of log odds. The arguments broadcast."""
    issue, commit = query.known.issue, query.known.index.commit
    scores: Floats = _WORDS * cosines + _of_times(query, issues, commits)
    for role, weight in _ROLES.items():
        person = np.where(issue[role][issues] == NOBODY, NOBODY - 1, issue[role][issues])
        scores += np.float32(weight) * (
            (person == commit["author"][commits]) | (person == commit["committer"][commits])
        )
    latest = commit["committed"][commits] + (0 if query.live else _EARLIEST)
    scores[query.exists_from[issues] > latest] = -np.inf
    return scores


def _of_times(query: CommitQuery, issues: Ints, commits: Ints) -> Floats:
    issue, now = query.known.issue, query.known.index.commit["committed"][commits]
    days = ((now - issue["created"][issues]) / DAY).astype(np.float32)
    age = np.log1p(np.abs(days)) * np.where(days < -1, np.float32(2), np.float32(0.6))
    left = ((query.resolved(issues, now) - now) / HOUR).astype(np.float32)
    margin = np.where(issue["zoned"] & issue["timed"], np.float32(0.01), np.float32(3))[issues]
    closeness = np.maximum(
        4 - 0.8 * np.log(np.abs(left) + margin), np.where(left < 0, np.float32(-2), np.float32(-0.5))
    )
    scores: Floats = np.nan_to_num(closeness - 2 * query.live, copy=False) - age
    return scores


def _recent_work(query: CommitQuery) -> Ints:
    """Each commit with the issues of the links just before it, however unlike their words are."""
    links = query.known.links
    issues, commits = links[np.argsort(links[:, 1], kind="stable")].T
    earlier = np.searchsorted(commits, query.commits)[:, None] - np.arange(1, 6)
    rows, columns = np.nonzero(earlier >= 0)
    issues, commits = issues[earlier[rows, columns]], query.commits[rows]
    exist = query.exists_from[issues] <= query.known.index.commit["committed"][commits]
    return pair_codes(issues[exist], commits[exist])


def _highest(scores: Floats, count: int) -> Ints:
    """The columns of each row's highest scores, in no order."""
    if scores.shape[1] <= count:
        return np.broadcast_to(np.arange(scores.shape[1]), scores.shape)
    return np.argpartition(scores, -count, axis=1)[:, -count:]
