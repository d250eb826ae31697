"""Suggesting links between a workspace's issues and its commits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eltor.cache import Cache, cache_key, shipped_key
from eltor.commits.groups import RowGroups
from eltor.commits.index.history import HistoryIndex
from eltor.commits.known_links import KnownLinks
from eltor.commits.query import CommitQuery
from eltor.commits.ranking.ranker import LEAST_CONFIDENCE, CommitRanker, RankedPairs, shipped, shipped_name
from eltor.commits.training.adapting import MIN_LINKS as MIN_LINKS
from eltor.commits.training.adapting import AdaptedRanker, adapt
from eltor.core.progress import Progress, silent
from eltor.core.record import Decision
from eltor.core.source import EltorError
from eltor.core.tracker.commit import Commit
from eltor.core.tracker.issue import Issue
from eltor.git.history import branch_name, staged_commit
from eltor.git.repository import commit_named, head_commit
from eltor.learning.arrays import Ints, sigmoid
from eltor.workspace.commits.indexing import read_index
from eltor.workspace.commits.tracker import Tracker, issue_id
from eltor.workspace.workspace import Workspace

_RANKERS = Cache("commit-rankers", 2)
_HINTS = 3
_RECENT_SUBJECTS = 50
_LEAST_RUNNER_UP = 0.05


class SuggestedPair(NamedTuple):
    """The issue has only its id and title."""

    issue: Issue
    commit: Commit
    confidence: float


class Hint(NamedTuple):
    """For a message being written."""

    issue: Issue
    confidence: float
    leads: bool
    """Whether this project writes the key at the start of the subject."""


class CommitSuggester:
    """For one thread at a time. Asked again, it reads only what changed."""

    def __init__(self, workspace: Workspace, notify: Callable[[str], None]) -> None:
        self.root = workspace.root
        self._workspace, self._notify = workspace, notify
        self._tracker = Tracker(workspace.root)
        self._inputs: object = None
        self._known: KnownLinks | None = None

    def known_links(self, progress: Progress = silent) -> KnownLinks:
        snapshot = self._workspace.snapshot
        export, head = self._tracker.lazy_issues(snapshot.settings), head_commit(self.root)
        inputs = export.digest, head, snapshot.settings.language, snapshot.commit_links
        if self._known is None or inputs != self._inputs:
            notify = self._notify if self._known is None else lambda problem: None
            index = read_index(self.root, head, export, snapshot.settings.language, notify, progress)
            decided: dict[Decision, list[tuple[str, str]]] = {Decision.ACCEPT: [], Decision.REJECT: []}
            for record in (standing.decided for standing in snapshot.commit_links):
                if record.upper and record.lower:
                    decided[record.decision].append((record.upper.id, record.lower.id))
            self._known, self._inputs = KnownLinks.of(index, *decided.values()), inputs
        return self._known

    def suggest(
        self,
        by_commit: bool,
        names: Sequence[str],
        top: int,
        least: float | None,
        method: str,
        progress: Progress = silent,
    ) -> tuple[list[SuggestedPair], int]:
        """For the issues or commits named, or for all without a link; and how many those are.

        Issues come in the export's order and commits newest first, each with its best suggestion first.
        """
        known = self.known_links(progress)
        index, without_issue = known.index, np.flatnonzero(~known.has_issue)
        if by_commit:
            asked = np.unique([self._position(index, name) for name in names]) if names else without_issue
            # The export says nothing of what happened after it, so a later commit is judged as at its own time.
            late = index.commit["committed"][asked] > known.exported
            queries = [CommitQuery(known, asked[late], live=True)]
            queries += [] if late.all() else [CommitQuery(known, np.union1d(without_issue, asked[~late]))]
            rankings = [self._ranker(query.live).rank(query, progress) for query in queries]
            parts = [
                r.rows(np.isin(r.commits, asked[which]))
                for r, which in zip(rankings, (late, ~late), strict=False)
            ]
            ranking = RankedPairs(*map(np.concatenate, zip(*parts, strict=True)))
        else:
            unlinked = np.setdiff1d(np.arange(len(index.issue_table)), known.links[:, 0])
            asked = np.unique([self._place(index, name) for name in names]) if names else unlinked
            ranking = self._ranker(live=False).rank(CommitQuery(known, without_issue), progress)
            ranking = ranking.rows(np.isin(ranking.issues, asked))
        ranking = ranking.rows(~known.holds(ranking.issues, ranking.commits))
        if method == "linkformer":
            from eltor.workspace.commits.linkformer import rerank

            ranking = rerank(self.root, index, ranking, progress)
        lists = -ranking.commits if by_commit else ranking.issues
        least = LEAST_CONFIDENCE * by_commit if least is None else least
        issues, commits, confidences = _best(ranking, lists, top, least)
        found = map(SuggestedPair, index.headings_at(issues), index.commits_at(commits), confidences)
        return list(found), len(asked)

    def for_draft(self, message: str) -> list[Hint]:
        """The likely issues of what is staged. None once the message names one."""
        known = self.known_links()
        pattern, keys = known.index.texts.keys, known.index.keys
        if keys.ids(pattern.mentions(message)):
            return []
        known = known.with_draft(replace(staged_commit(self.root), message=message))
        index = known.index
        ranking = self._ranker(live=True).rank(
            CommitQuery(known, np.array([len(known.has_issue) - 1]), live=True)
        )
        in_branch = keys.ids(pattern.mentions_in_branch(branch_name(self.root)))
        hints = {keys.places[id]: 1.0 for id in in_branch if id in keys.places}
        issues, _, confidences = _best(ranking, ranking.commits, _HINTS, LEAST_CONFIDENCE)
        for issue, confidence in zip(issues.tolist(), confidences, strict=True):
            if confidence >= _LEAST_RUNNER_UP:
                hints.setdefault(issue, confidence)
        recent = index.commit_table["key_leads"][known.has_issue][-_RECENT_SUBJECTS:]
        leads = bool(2 * recent.sum() >= len(recent))
        named = zip(index.headings_at(np.array(list(hints), int)), hints.values(), strict=True)
        # At the start of a line, git takes #12 for a comment.
        return [Hint(issue, confidence, leads and issue.key == issue.id) for issue, confidence in named]

    def train(self, live: bool, progress: Progress = silent) -> AdaptedRanker:
        adapted = adapt(shipped(live), self.known_links(progress), live, progress)
        _RANKERS.put(self._key(live), adapted.ranker.to_json().encode() if adapted.ranker else b"")
        return adapted

    def _ranker(self, live: bool) -> CommitRanker:
        stored = _RANKERS.get(self._key(live))
        return CommitRanker.from_json(stored.decode()) if stored else shipped(live)

    def _key(self, live: bool) -> str:
        return cache_key((self.root.as_uri(), shipped_key(shipped_name(live))))

    def _position(self, index: HistoryIndex, revision: str) -> int:
        commit = commit_named(self.root, revision)
        if (position := index.positions([commit]).get(commit)) is None:
            raise EltorError(f"{revision} is a merge, or does not lead to HEAD")
        return position

    def _place(self, index: HistoryIndex, name: str) -> int:
        if (place := index.keys.places.get(issue_id(name))) is None:
            raise EltorError(f"the exported issues do not include {name}; for a commit, add --by commit")
        return place


def _best(ranking: RankedPairs, lists: Ints, top: int, least: float) -> tuple[Ints, Ints, list[float]]:
    """The issues, commits and confidences of the first pairs of each list whose best is likely enough."""
    confidences, ranks = sigmoid(ranking.logits), RowGroups(lists).ranks(ranking.logits)
    rows = np.flatnonzero((ranks < top) & np.isin(lists, lists[confidences >= least]))
    rows = rows[np.lexsort((ranks[rows], lists[rows]))]
    return (
        ranking.issues[rows],
        ranking.commits[rows],
        [round(value, 4) for value in confidences[rows].tolist()],
    )
