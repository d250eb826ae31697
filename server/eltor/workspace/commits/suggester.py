"""Suggesting links between a workspace's issues and its commits."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from eltor.cache import Cache, cache_key, shipped_key
from eltor.commits.adapting import MIN_LINKS as MIN_LINKS
from eltor.commits.adapting import Adaptation, adapt
from eltor.commits.archive import Archive
from eltor.commits.knowledge import Knowledge
from eltor.commits.question import Question
from eltor.commits.ranker import LEAST_CONFIDENCE, Ranker, Ranking, shipped, shipped_name
from eltor.commits.rivals import Groups
from eltor.commits.texts import cached_bags
from eltor.core.commit import Commit
from eltor.core.issue import Issue
from eltor.core.link import Decision
from eltor.core.progress import Progress, silent
from eltor.core.source import EltorError
from eltor.git.history import branch_name, staged_commit
from eltor.git.repository import commit_named
from eltor.learning.arrays import Ints, sigmoid
from eltor.learning.storage import to_json
from eltor.workspace.commits.tracker import NO_ISSUES, Tracker, issue_id
from eltor.workspace.workspace import Workspace

_RANKERS = Cache("commit-rankers", 1)
_HINTS = 3
_LEAST_RUNNER_UP = 0.05


class SuggestedPair(NamedTuple):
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
        self._known: Knowledge | None = None

    def knowledge(self, progress: Progress = silent) -> Knowledge:
        snapshot = self._workspace.snapshot
        export = self._tracker.issues(snapshot.settings)
        for problem in export.problems if self._known is None else ():
            self._notify(str(problem))
        if not export.issues:
            raise EltorError(NO_ISSUES)
        commits = self._tracker.commits(progress)
        inputs = export, commits, snapshot.settings.language, snapshot.commit_links
        if self._known is None or inputs != self._inputs:
            archive = Archive(export.issues, commits, snapshot.settings.language, cached_bags)
            decided: dict[Decision, list[tuple[str, str]]] = {Decision.ACCEPT: [], Decision.REJECT: []}
            for record in (standing.decided for standing in snapshot.commit_links):
                if record.ends.issue and record.ends.commit:
                    decided[record.decision].append((record.ends.issue.id, record.ends.commit.hash))
            self._known, self._inputs = Knowledge.of(archive, *decided.values()), inputs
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
        known = self.knowledge(progress)
        archive, unsettled = known.archive, np.flatnonzero(~known.settled)
        if by_commit:
            asked = np.unique([self._position(archive, name) for name in names]) if names else unsettled
            # The export says nothing of what happened after it, so a later commit is judged as at its own time.
            late = archive.commit["committed"][asked] > known.exported
            questions = [Question(known, asked[late], live=True)]
            questions += [] if late.all() else [Question(known, np.union1d(unsettled, asked[~late]))]
            rankings = [self._ranker(question.live).rank(question, progress) for question in questions]
            parts = [
                r.rows(np.isin(r.commits, asked[which]))
                for r, which in zip(rankings, (late, ~late), strict=False)
            ]
            ranking = Ranking(*map(np.concatenate, zip(*parts, strict=True)))
        else:
            unlinked = np.setdiff1d(np.arange(len(archive.issues)), known.links[:, 0])
            asked = np.unique([self._place(archive, name) for name in names]) if names else unlinked
            ranking = self._ranker(live=False).rank(Question(known, unsettled), progress)
            ranking = ranking.rows(np.isin(ranking.issues, asked))
        ranking = ranking.rows(~known.holds(ranking.issues, ranking.commits))
        if method == "linkformer":
            from eltor.workspace.commits.linkformer import rerank

            ranking = rerank(self.root, archive, ranking, progress)
        lists = -ranking.commits if by_commit else ranking.issues
        return _best(
            archive, ranking, lists, top, LEAST_CONFIDENCE * by_commit if least is None else least
        ), len(asked)

    def for_draft(self, message: str) -> list[Hint]:
        """The likely issues of what is staged. None once the message names one."""
        known = self.knowledge()
        keys = known.archive.keys
        if keys.ids_in(message):
            return []
        known = known.with_draft(replace(staged_commit(self.root), message=message))
        archive = known.archive
        ranking = self._ranker(live=True).rank(
            Question(known, np.array([len(archive.commits) - 1]), live=True)
        )
        found = _best(archive, ranking, ranking.commits, _HINTS, LEAST_CONFIDENCE)
        confidences = {s.issue: s.confidence for s in found if s.confidence >= _LEAST_RUNNER_UP}
        named = [archive.issues[place] for place in keys.places_in_branch(branch_name(self.root))]
        hints = dict.fromkeys(named, 1.0) | {
            issue: c for issue, c in confidences.items() if issue not in named
        }
        leads = _key_leads(known)
        # At the start of a line, git takes #12 for a comment.
        return [
            Hint(issue, confidence, leads and issue.key == issue.id) for issue, confidence in hints.items()
        ]

    def train(self, live: bool, progress: Progress = silent) -> Adaptation:
        adaptation = adapt(shipped(live), self.knowledge(progress), live, progress)
        _RANKERS.put(self._key(live), to_json(adaptation).encode())
        return adaptation

    def _ranker(self, live: bool) -> Ranker:
        stored = _RANKERS.get(self._key(live))
        adaptation = Adaptation.from_json(stored.decode()) if stored else None
        return (adaptation and adaptation.ranker) or shipped(live)

    def _key(self, live: bool) -> str:
        return cache_key((self.root.as_uri(), shipped_key(shipped_name(live))))

    def _position(self, archive: Archive, revision: str) -> int:
        if (position := archive.positions.get(commit_named(self.root, revision))) is None:
            raise EltorError(f"{revision} is a merge, or does not lead to HEAD")
        return position

    def _place(self, archive: Archive, name: str) -> int:
        if (place := archive.keys.place(issue_id(name))) is None:
            raise EltorError(f"the exported issues do not include {name}; for a commit, add --by commit")
        return place


def _best(archive: Archive, ranking: Ranking, lists: Ints, top: int, least: float) -> list[SuggestedPair]:
    """The first of each list, if its best is likely enough."""
    confidences, ranks = sigmoid(ranking.logits), Groups(lists).ranks(ranking.logits)
    rows = np.flatnonzero((ranks < top) & np.isin(lists, lists[confidences >= least]))
    return [
        SuggestedPair(
            archive.issues[ranking.issues[r]],
            archive.commits[ranking.commits[r]],
            round(float(confidences[r]), 4),
        )
        for r in rows[np.lexsort((ranks[rows], lists[rows]))]
    ]


def _key_leads(known: Knowledge) -> bool:
    subjects = [known.archive.commits[position].subject for position in np.flatnonzero(known.settled)[-50:]]
    return 2 * sum(re.match(r"\W?\w+-\d", subject) is not None for subject in subjects) >= len(subjects)
