"""Which issues and commits are to be matched, and from which point of view."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eltor.commits.index.similarity import TextSimilarity
from eltor.commits.keys import DAY, HOUR
from eltor.commits.known_links import KnownLinks
from eltor.learning.arrays import Floats, Ints

_WIDEST_ZONE = 14 * HOUR


@dataclass(frozen=True, eq=False)
class CommitQuery:
    """The commits to find issues for, and what may be known in doing so."""

    known: KnownLinks
    commits: Ints
    """The candidates, ascending."""
    live: bool = False
    """Whether each commit is judged at its own time, on what existed by then. Otherwise in hindsight."""
    end: float = np.inf
    """Issues from this moment on do not exist yet."""
    start: float = -np.inf
    """Issues that were over before this moment still compete for commits, but no commits are sought for them."""

    @cached_property
    def similarity(self) -> TextSimilarity:
        """Live, document frequencies are those before the first candidate."""
        index = self.known.index
        until = index.commit["committed"][self.commits[0]] if self.live and len(self.commits) else self.end
        return TextSimilarity(index, until)

    @cached_property
    def exists_from(self) -> Floats:
        issue = self.known.issue
        moments: Floats = issue["created"] - np.where(issue["zoned"], 0, _WIDEST_ZONE)
        return moments

    def resolved(self, issues: Ints, now: Floats) -> Floats:
        """Live, a resolution shows only if it is surely older than the commit, which may have caused it."""
        issue = self.known.issue
        resolved: Floats = issue["resolved"][issues]
        if not self.live:
            return resolved
        margin = np.where(issue["zoned"] & issue["timed"], HOUR, DAY + _WIDEST_ZONE)[issues]
        return np.where(resolved + margin < now, resolved, np.nan)
