"""A project's issues and commits together. An issue is known by its row, and a commit by its place in time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from eltor.commits.index.columns import Categorical, LazyColumns, StackedColumns
from eltor.commits.index.people import People
from eltor.commits.index.tables import commit_table, hash_codes, in_time_order, issue_table
from eltor.commits.index.texts import PATH_CATEGORIES, ModelTexts
from eltor.commits.keys import DAY, KeyPattern, KeyResolver, projects_of
from eltor.core.tracker.commit import Commit
from eltor.core.tracker.issue import Issue
from eltor.learning.arrays import Features, Ints


@dataclass(frozen=True, eq=False)
class HistoryIndex:
    """The ranker reads only the tables, so the issues and commits themselves are read on demand."""

    issue_table: LazyColumns
    commit_table: LazyColumns
    texts: ModelTexts
    read_issues: Callable[[], Sequence[Issue]]
    """In the order of the table."""
    read_commits: Callable[[Sequence[str]], Sequence[Commit]]
    """By their hashes."""

    @classmethod
    def of(
        cls, issues: Sequence[Issue], commits: Sequence[Commit], language: str = "english"
    ) -> "HistoryIndex":
        """Without the cache."""
        texts = ModelTexts(KeyPattern(projects_of(issue.id for issue in issues)), language)
        by_hash = {commit.hash: commit for commit in commits}
        tables = issue_table(issues, texts), in_time_order(commit_table(commits, texts))
        return cls(*tables, texts, lambda: issues, lambda hashes: [by_hash[hash] for hash in hashes])

    def with_draft(self, draft: Commit) -> "HistoryIndex":
        """The draft comes last."""
        return replace(
            self, commit_table=StackedColumns([self.commit_table, commit_table([draft], self.texts)])
        )

    @cached_property
    def issue(self) -> Features:
        """The issues' numbers. Times are seconds since 1970."""
        table, committed = self.issue_table, self.commit["committed"]
        return {
            "created": np.nan_to_num(table["created"], nan=committed[0] if len(committed) else 0),
            # A bare date stands for its noon.
            "resolved": table["resolved"] + ~table["timed"] * DAY / 2,
            **{name: table[name] for name in ("zoned", "timed", "is_bug")},
            **{name: self._numbers(table[name]) for name in ("reporter", "assignee")},
        }

    @cached_property
    def commit(self) -> Features:
        """The commits' numbers."""
        numbers = {
            name: self.commit_table[name] for name in ("authored", "committed", "size", *PATH_CATEGORIES)
        }
        return numbers | {name: self._numbers(self.commit_table[name]) for name in ("author", "committer")}

    @cached_property
    def keys(self) -> KeyResolver:
        table = self.issue_table
        return KeyResolver(table["id"].tolist(), table["url"].tolist(), table["created"].tolist())

    def positions(self, hashes: Iterable[str]) -> dict[str, int]:
        """Of those commits that this history has."""
        wanted, codes = list(hashes), self.commit_table["hash_code"]
        hash_of = dict(zip(hash_codes(wanted).tolist(), wanted, strict=True))
        found = np.flatnonzero(np.isin(codes, hash_codes(wanted))).tolist()
        return {hash_of[int(codes[position])]: position for position in found}

    def commits_at(self, positions: Ints) -> list[Commit]:
        distinct, places = np.unique(positions, return_inverse=True)
        commits = self.read_commits(self.commit_table.rows("hash", distinct).tolist())
        return [commits[place] for place in places.tolist()]

    def headings_at(self, rows: Ints) -> list[Issue]:
        """The issues with only their ids and titles."""
        return list(map(Issue, *(self.issue_table.rows(name, rows).tolist() for name in ("id", "heading"))))

    @cached_property
    def _people(self) -> People:
        """Git's names come first, since they pair a name with an address."""
        names = {name for role in ("author", "committer") for name in self.commit_table[role].values}
        return People(tuple(name.split("\n")) for name in sorted(names))

    def _numbers(self, people: Categorical) -> Ints:
        return np.array([self._people.number(tuple(name.split("\n"))) for name in people.values], int)[
            people.codes
        ]
