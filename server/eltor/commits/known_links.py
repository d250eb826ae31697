"""What is known of a project's links. Training and evaluation hide parts of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from eltor.commits.index.history import HistoryIndex
from eltor.core.tracker.commit import Commit
from eltor.learning.arrays import Features, Floats, Ints, Mask, entries

Named = tuple[str, str]
"""An issue's id and a commit's hash."""


@dataclass(frozen=True, eq=False)
class KnownLinks:
    """An index with the links that hold, and those that were rejected."""

    index: HistoryIndex
    links: Ints
    """A row for each link: issue and commit."""
    rejected: Ints
    has_issue: Mask
    """For each commit, whether it has an issue, in the export or not."""
    issue: Features
    """The index's issue columns, or a copy with dates or people hidden."""

    @classmethod
    def of(
        cls, index: HistoryIndex, accepted: Iterable[Named] = (), rejected: Iterable[Named] = ()
    ) -> "KnownLinks":
        """The keys in the messages, and decisions, which overrule them."""
        decisions, places = (list(accepted), list(rejected)), dict(index.keys.places)
        positions = index.positions(commit for pairs in decisions for _, commit in pairs)

        def codes(pairs: list[Named]) -> Ints:
            placed = [(places.setdefault(id, len(places)), positions[c]) for id, c in pairs if c in positions]
            return pair_codes(*np.array(placed, int).reshape(-1, 2).T)

        added, removed = map(codes, decisions)
        holding = without_codes(np.r_[_stated(index, places), added], removed)
        has_issue = np.bincount(pairs_of(holding)[1], minlength=len(index.commit_table)) > 0

        def exported(codes: Ints) -> Ints:
            pairs = np.column_stack(pairs_of(codes))
            return pairs[pairs[:, 0] < len(index.issue_table)]

        return cls(index, exported(holding), exported(removed), has_issue, index.issue)

    @property
    def exported(self) -> float:
        """The last moment that the issues tell of."""
        return float(np.nanmax(np.r_[self.issue["created"], self.issue["resolved"]]))

    def with_draft(self, draft: Commit) -> "KnownLinks":
        index = self.index.with_draft(draft)
        # A new name may join two people, so the issues' people are numbered anew.
        return replace(self, index=index, has_issue=np.r_[self.has_issue, False], issue=index.issue)

    def without_keys(self, commits: Mask) -> "KnownLinks":
        return replace(
            self, links=self.links[~commits[self.links[:, 1]]], has_issue=self.has_issue & ~commits
        )

    def with_issues(self, **columns: Floats | Ints | Mask) -> "KnownLinks":
        return replace(self, issue=self.issue | columns)

    def unresolved(self, issues: Mask) -> "KnownLinks":
        return self.with_issues(resolved=np.where(issues, np.nan, self.issue["resolved"]))

    def holds(self, issues: Ints, commits: Ints) -> Mask:
        """For each pair, whether it is a known link."""
        return np.isin(pair_codes(issues, commits), pair_codes(*self.links.T))


def _stated(index: HistoryIndex, places: dict[str, int]) -> Ints:
    """The codes of the pairs that messages state. An id that `places` lacks is added to it."""
    mentions, resolve = index.commit_table["mentions"], index.keys.resolve
    found = [
        (value, places.setdefault(meant[0], len(places)), meant[1])
        for value, written in enumerate(mentions.values)
        for meant in map(resolve, written.split())
        if meant
    ]
    values, issues, earliest = np.array(found, float).reshape(-1, 3).T
    by_value = sparse.csr_array(
        (np.ones(len(found)), (values.astype(int), np.arange(len(found)))), (len(mentions.values), len(found))
    )
    commits, cells, _ = entries(by_value, mentions.codes)
    exists = earliest[cells] <= index.commit_table["committed"][commits]
    return pair_codes(issues[cells[exists]], commits[exists])


def pair_codes(issues: Ints, commits: Ints) -> Ints:
    """One number per pair, which sorts by issue and then by commit."""
    return (issues.astype(np.int64) << 32) + commits


def without_codes(codes: Ints, removed: Ints) -> Ints:
    """Sorted and distinct. `np.setdiff1d` hashes, which takes many times as long as sorting."""
    codes = np.sort(codes)
    codes = codes[np.diff(codes, prepend=-1) > 0]
    kept: Ints = codes[~np.isin(codes, removed)]
    return kept


def pairs_of(codes: Ints) -> tuple[Ints, Ints]:
    return codes >> 32, codes & 0xFFFFFFFF
