"""A project's issues and commits as arrays, with every key removed from their texts."""

import re
from collections.abc import Sequence
from copy import copy
from datetime import UTC, datetime, time

import numpy as np
from scipy import sparse

from eltor.commits.keys import Keys
from eltor.commits.people import People
from eltor.commits.texts import MAX_PATHS, SORTS_OF_PATH, Keep, Texts, keep_nothing
from eltor.core.commit import Commit
from eltor.core.issue import Issue
from eltor.learning.arrays import Features

HOUR = 3600
DAY = 24 * HOUR

_KINDS = {
    "bug": re.compile(r"bug|defect|fehler|crash"),
    "feature": re.compile(r"feature|story|improve|enhance"),
}


class Archive:
    """Each side has named columns with a row per issue or commit: numbers, and sparse bags of terms."""

    def __init__(
        self,
        issues: Sequence[Issue],
        commits: Sequence[Commit],
        language: str = "english",
        keep: Keep = keep_nothing,
    ) -> None:
        self.issues = issues
        self.commits = sorted(commits, key=lambda commit: commit.committed)
        """A commit's position is its place in time."""
        self.positions = {commit.hash: position for position, commit in enumerate(self.commits)}
        self.keys = Keys(issues)
        self.texts = Texts(self.keys, language)
        self._people = People(
            person for commit in self.commits for person in (commit.author, commit.committer)
        )
        self.issue: Features = self._issue_side(keep)
        self.commit: Features = self._commit_side(self.commits, keep)

    def with_draft(self, draft: Commit) -> "Archive":
        """The draft comes last."""
        extended = copy(self)
        extended.commits = [*self.commits, draft]
        extended.commit = {
            name: np.r_[self.commit[name], row]
            if isinstance(row, np.ndarray)
            else sparse.vstack([self.commit[name], row], format="csr")
            for name, row in self._commit_side([draft], keep_nothing).items()
        }
        return extended

    def _issue_side(self, keep: Keep) -> Features:
        issues = self.issues
        created = np.array([_seconds(issue.created) for issue in issues])
        timed = np.array([bool(issue.created and issue.created.time() != time()) for issue in issues], bool)
        first_commit = self.commits[0].committed if self.commits else 0
        return self.texts.issue_bags(issues, keep) | {
            "created": np.where(np.isnan(created), first_commit, created),
            # A bare date stands for its noon.
            "resolved": np.array([_seconds(issue.resolved) for issue in issues]) + ~timed * DAY / 2,
            "zoned": np.array([bool(issue.created and issue.created.tzinfo) for issue in issues], bool),
            "timed": timed,
            "reporter": np.array([self._people.number(issue.reporter) for issue in issues], int),
            "assignee": np.array([self._people.number(issue.assignee) for issue in issues], int),
            "is_bug": np.array([kind_of(issue) == "bug" for issue in issues], bool),
        }

    def _commit_side(self, commits: Sequence[Commit], keep: Keep) -> Features:
        bags = self.texts.commit_bags(commits, keep)
        side: Features = {
            "authored": np.array([commit.authored for commit in commits], float),
            "committed": np.array([commit.committed for commit in commits], float),
            "author": np.array([self._people.number(commit.author) for commit in commits], int),
            "committer": np.array([self._people.number(commit.committer) for commit in commits], int),
            "size": np.array([len(commit.paths) for commit in commits], int),
        }
        counts = bags.pop("sorts")[:, : len(SORTS_OF_PATH)].toarray()
        return bags | side | dict(zip(SORTS_OF_PATH, counts.T / side["size"].clip(1, MAX_PATHS), strict=True))


def kind_of(issue: Issue) -> str:
    """Bug, feature or task."""
    return next((kind for kind, words in _KINDS.items() if words.search(issue.kind.lower())), "task")


def _seconds(moment: datetime | None) -> float:
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment else np.nan
