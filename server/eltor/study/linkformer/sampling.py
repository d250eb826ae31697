"""The paper's balanced pairs, and their split into training, validation and test."""

from dataclasses import dataclass

import numpy as np

from eltor.commits.index.people import NOBODY
from eltor.commits.keys import DAY
from eltor.commits.known_links import KnownLinks
from eltor.core.source import EltorError
from eltor.learning.arrays import Ints, Mask

MIN_LINKS = 20

_WINDOW = 7 * DAY
_SHARES = (0.8, 0.9)


@dataclass(frozen=True, eq=False)
class PairSample:
    """Issue-commit pairs, each labelled as a link or not."""

    issues: Ints
    commits: Ints
    labels: Mask

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, which: Ints | Mask) -> "PairSample":
        return PairSample(self.issues[which], self.commits[which], self.labels[which])

    def at_most(self, count: int | None, seed: int) -> "PairSample":
        return self[np.sort(np.random.default_rng(seed).permutation(len(self))[:count])]


@dataclass(frozen=True, eq=False)
class DataSplit:
    """One project's pairs in three parts."""

    known: KnownLinks
    """Without the keys of the validation and test commits."""
    training: PairSample
    validation: PairSample
    test: PairSample


def commits_near(truth: KnownLinks, issue: int) -> Ints:
    """Those authored within a week of the issue's creation or resolution."""
    authored = truth.index.commit["authored"]
    created, resolved = (
        np.abs(authored - truth.issue[date][issue]) <= _WINDOW for date in ("created", "resolved")
    )
    return np.flatnonzero(created | resolved)


def split(truth: KnownLinks, author_rule: bool, seed: int, temporal: bool) -> DataSplit:
    """80%, 10% and 10% of the links, by the time of the commit or at random, with as many negatives."""
    links, negatives = truth.links, _negatives(truth, author_rule)
    if min(len(links), len(negatives)) < MIN_LINKS:
        raise EltorError(
            f"this needs {MIN_LINKS} known links and as many unlinked pairs within a week of each other; "
            f"found {len(links):,} and {len(negatives):,}"
        )
    random, positions = np.random.default_rng(seed), np.arange(len(truth.has_issue))
    if temporal:
        # Each period is balanced on its own: negatives tend to precede links, and would be scarce at the end.
        cuts = np.sort(links[:, 1])[[int(share * len(links)) for share in _SHARES]]
        period = np.searchsorted(cuts, positions, side="right")
        of_links, of_negatives = period[links[:, 1]], period[negatives[:, 1]]
        parts = [_balanced(links[of_links == n], negatives[of_negatives == n], random) for n in range(3)]
        hidden = period > 0
    else:
        pairs = _balanced(links, negatives, random)
        parts = [
            pairs[rows] for rows in np.split(np.arange(len(pairs)), [int(s * len(pairs)) for s in _SHARES])
        ]
        hidden = np.isin(positions, np.concatenate([part.commits[part.labels] for part in parts[1:]]))
    if not all(map(len, parts)):
        raise EltorError("one of the three periods has no links, or no unlinked pairs within a week")
    return DataSplit(truth.without_keys(hidden), *parts)


def _negatives(truth: KnownLinks, author_rule: bool) -> Ints:
    """Each linked issue with the other commits near it. Under the paper's `author_rule`, not its reporter's."""
    near = [
        (issue, commit) for issue in np.unique(truth.links[:, 0]) for commit in commits_near(truth, issue)
    ]
    issues, commits = np.array(near, int).reshape(-1, 2).T
    # Past the last link, keys may simply have gone out of use.
    eligible = ~truth.holds(issues, commits) & (commits <= truth.links[:, 1].max(initial=0))
    if author_rule:
        eligible &= ~by_reporter(truth, issues, commits)
    return np.column_stack([issues[eligible], commits[eligible]])


def _balanced(links: Ints, negatives: Ints, random: np.random.Generator) -> PairSample:
    count = min(len(links), len(negatives))
    chosen = np.concatenate([random.permutation(pairs)[:count] for pairs in (links, negatives)])
    return PairSample(chosen[:, 0], chosen[:, 1], np.arange(2 * count) < count)[random.permutation(2 * count)]


def by_reporter(truth: KnownLinks, issues: Ints, commits: Ints) -> Mask:
    reporters = truth.issue["reporter"][issues]
    same: Mask = (reporters == truth.index.commit["author"][commits]) & (reporters != NOBODY)
    return same
