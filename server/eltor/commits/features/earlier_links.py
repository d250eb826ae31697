"""What the known links say about a pair. Only links of earlier commits count, so none sees its own label."""

import numpy as np

from eltor.commits.features.events import EventCounts
from eltor.commits.index.similarity import dots
from eltor.commits.known_links import pair_codes
from eltor.commits.query import CommitQuery
from eltor.learning.arrays import Features, Floats, Ints, Sparse

_RECENT_COMMITS = 60


def earlier_link_features(query: CommitQuery, issues: Ints, commits: Ints) -> Features:
    return (
        _who_commits_for_whom(query, issues, commits)
        | _earlier_work(query, issues, commits)
        | _link_rates(query, commits)
    )


def _who_commits_for_whom(query: CommitQuery, issues: Ints, commits: Ints) -> Features:
    """Who commits for whom. This also joins people whom git and the tracker name differently."""
    issue, commit = query.known.issue, query.known.index.commit
    linked_issues, linked = query.known.links.T
    features = {}
    for role, maker in (("assignee", "author"), ("assignee", "committer"), ("reporter", "author")):
        people, makers = issue[role][linked_issues], commit[maker][linked]
        asked = issue[role][issues], commit[maker][commits]
        together = EventCounts(pair_codes(people, makers), linked).before(pair_codes(*asked), commits)
        of_person = EventCounts(people, linked).before(asked[0], commits)
        features[f"{role}_by_{maker}"] = np.where(of_person > 0, together / (of_person + 1), np.nan)
    return features


def _earlier_work(query: CommitQuery, issues: Ints, commits: Ints) -> Features:
    """The issue's latest linked commit, which this one may continue."""
    commit, similarity = query.known.index.commit, query.similarity
    linked_issues, linked = query.known.links.T
    work = EventCounts(linked_issues, linked)
    last = np.r_[linked, -1][work.last(issues, commits)]
    some = np.flatnonzero(last >= 0)
    earlier, later = last[some], commits[some]
    authors = commit["author"]
    compared, places = np.unique(np.r_[earlier, later], return_inverse=True)
    paths, messages = similarity.path_vectors(compared), similarity.message_vectors(compared)
    found = {
        "earlier_seconds": commit["committed"][later] - commit["committed"][earlier],
        "earlier_same_author": authors[later] == authors[earlier],
        "earlier_links_ago": EventCounts(authors[linked], linked).between(authors[later], earlier + 1, later),
        "earlier_paths": dots(paths, places[: len(some)], paths, places[len(some) :]),
        "earlier_message": dots(messages, places[: len(some)], messages, places[len(some) :]),
    }
    features = {"earlier_commits": work.before(issues, commits)}
    for name, values in found.items():
        features[name] = np.full(len(issues), np.nan)
        features[name][some] = values
    return features


def _link_rates(query: CommitQuery, commits: Ints) -> Features:
    """Whether commits with such words, paths and authors have had an issue more often than their neighbours."""
    known, commit = query.known, query.known.index.commit
    positions = np.arange(len(known.has_issue))
    has_issue = np.bincount(known.links[:, 1], minlength=len(positions)) > 0
    totals = np.r_[0, np.cumsum(has_issue)]
    since = np.maximum(positions - _RECENT_COMMITS, 0)
    usual = (totals[positions] - totals[since]) / (positions - since + 1)
    # A stretch without any keys has no variance, and so says nothing.
    residual, variance = has_issue - usual, usual * (1 - usual) + 0.05 * has_issue

    def lift(groups: Ints, holders: Ints, asked: Ints, askers: Ints) -> Floats:
        above = EventCounts(groups, holders, residual[holders]).before(asked, askers)
        return above / (EventCounts(groups, holders, variance[holders]).before(asked, askers) + 1.5)

    asked, back = np.unique(commits, return_inverse=True)
    features = {"author_linking": lift(commit["author"], positions, commit["author"][asked], asked)}
    for name in ("subject", "paths", "folders"):
        terms = known.index.commit_table[name]
        (rows, columns), (holders, groups) = _cells(terms[asked]), _cells(terms)
        wanted = np.isin(groups, columns, kind="table")
        lifts = lift(groups[wanted], holders[wanted], columns, asked[rows])
        features[f"{name}_linking"] = np.bincount(rows, lifts, len(asked)) / np.sqrt(
            np.bincount(rows, minlength=len(asked)) + 1
        )
        lowest = np.zeros(len(asked))
        np.minimum.at(lowest, rows, lifts)
        features[f"{name}_least_linking"] = lowest
    return {name: values[back] for name, values in features.items()}


def _cells(bags: Sparse) -> tuple[Ints, Ints]:
    return np.repeat(np.arange(bags.shape[0]), np.diff(bags.indptr)), bags.indices
