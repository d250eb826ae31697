"""What is known of a project's links. Training and evaluation hide parts of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from eltor.commits.archive import Archive
from eltor.core.commit import Commit
from eltor.learning.arrays import Features, Floats, Ints, Mask

Named = tuple[str, str]
"""An issue's id and a commit's hash."""


@dataclass(frozen=True, eq=False)
class Knowledge:
    archive: Archive
    links: Ints
    """A row for each link: issue and commit."""
    rejected: Ints
    settled: Mask
    """For each commit, whether it has an issue, in the export or not."""
    issue: Features
    """The archive's issue side, or a copy with dates or people hidden."""

    @classmethod
    def of(
        cls, archive: Archive, accepted: Iterable[Named] = (), rejected: Iterable[Named] = ()
    ) -> "Knowledge":
        """The keys in the messages, and decisions, which overrule them."""
        stated = {(key, commit.hash) for commit in archive.commits for key in archive.keys.stated_by(commit)}
        holding = stated.union(accepted).difference(rejected := set(rejected))

        def placed(pairs: set[Named]) -> Ints:
            found = ((archive.keys.place(key), archive.positions.get(commit)) for key, commit in pairs)
            return np.array(sorted(pair for pair in found if None not in pair), int).reshape(-1, 2)

        with_issue = {commit for _, commit in holding}
        settled = np.array([commit.hash in with_issue for commit in archive.commits], bool)
        return cls(archive, placed(holding), placed(rejected), settled, archive.issue)

    @property
    def exported(self) -> float:
        """The last moment that the issues tell of."""
        return float(np.nanmax(np.r_[self.issue["created"], self.issue["resolved"]]))

    def with_draft(self, draft: Commit) -> "Knowledge":
        return replace(self, archive=self.archive.with_draft(draft), settled=np.r_[self.settled, False])

    def without_keys(self, commits: Mask) -> "Knowledge":
        return replace(self, links=self.links[~commits[self.links[:, 1]]], settled=self.settled & ~commits)

    def with_issues(self, **columns: Floats | Ints | Mask) -> "Knowledge":
        return replace(self, issue=self.issue | columns)

    def unresolved(self, issues: Mask) -> "Knowledge":
        return self.with_issues(resolved=np.where(issues, np.nan, self.issue["resolved"]))

    def holds(self, issues: Ints, commits: Ints) -> Mask:
        """For each pair, whether it is a known link."""
        return np.isin(pair_codes(issues, commits), pair_codes(*self.links.T))


def pair_codes(issues: Ints, commits: Ints) -> Ints:
    """One number per pair, which sorts by issue and then by commit."""
    return (issues.astype(np.int64) << 32) + commits


def pairs_of(codes: Ints) -> tuple[Ints, Ints]:
    return codes >> 32, codes & 0xFFFFFFFF
