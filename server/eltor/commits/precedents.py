"""What the known links say about a pair. Only links of earlier commits count, so none sees its own label."""

import numpy as np

from eltor.commits.knowledge import pair_codes
from eltor.commits.likeness import dots
from eltor.commits.question import Question
from eltor.commits.tally import Tally
from eltor.learning.arrays import Features, Floats, Ints, Sparse

_RECENT_COMMITS = 60


def precedent_features(question: Question, issues: Ints, commits: Ints) -> Features:
    return (
        _habits(question, issues, commits)
        | _earlier_work(question, issues, commits)
        | _linking(question, commits)
    )


def _habits(question: Question, issues: Ints, commits: Ints) -> Features:
    """Who commits for whom. This also joins people whom git and the tracker name differently."""
    issue, commit = question.known.issue, question.known.archive.commit
    linked_issues, linked = question.known.links.T
    features = {}
    for role, maker in (("assignee", "author"), ("assignee", "committer"), ("reporter", "author")):
        people, makers = issue[role][linked_issues], commit[maker][linked]
        asked = issue[role][issues], commit[maker][commits]
        together = Tally(pair_codes(people, makers), linked).before(pair_codes(*asked), commits)
        of_person = Tally(people, linked).before(asked[0], commits)
        features[f"{role}_by_{maker}"] = np.where(of_person > 0, together / (of_person + 1), np.nan)
    return features


def _earlier_work(question: Question, issues: Ints, commits: Ints) -> Features:
    """The issue's latest linked commit, which this one may continue."""
    commit, likeness = question.known.archive.commit, question.likeness
    linked_issues, linked = question.known.links.T
    work = Tally(linked_issues, linked)
    last = np.r_[linked, -1][work.last(issues, commits)]
    some = np.flatnonzero(last >= 0)
    earlier, later = last[some], commits[some]
    authors = commit["author"]
    found = {
        "earlier_seconds": commit["committed"][later] - commit["committed"][earlier],
        "earlier_same_author": authors[later] == authors[earlier],
        "earlier_links_ago": Tally(authors[linked], linked).between(authors[later], earlier + 1, later),
        "earlier_paths": dots(likeness.path_vectors, earlier, likeness.path_vectors, later),
        "earlier_message": dots(likeness.message_vectors, earlier, likeness.message_vectors, later),
    }
    features = {"earlier_commits": work.before(issues, commits)}
    for name, values in found.items():
        features[name] = np.full(len(issues), np.nan)
        features[name][some] = values
    return features


def _linking(question: Question, commits: Ints) -> Features:
    """Whether commits with such words, paths and authors have had an issue more often than their neighbours."""
    known, commit = question.known, question.known.archive.commit
    positions = np.arange(len(known.settled))
    has_issue = np.isin(positions, known.links[:, 1])
    totals = np.r_[0, np.cumsum(has_issue)]
    since = np.maximum(positions - _RECENT_COMMITS, 0)
    usual = (totals[positions] - totals[since]) / (positions - since + 1)
    # A stretch without any keys has no spread, and so says nothing.
    surprise, spread = has_issue - usual, usual * (1 - usual) + 0.05 * has_issue

    def lift(groups: Ints, holders: Ints, asked: Ints, askers: Ints) -> Floats:
        above = Tally(groups, holders, surprise[holders]).before(asked, askers)
        return above / (Tally(groups, holders, spread[holders]).before(asked, askers) + 1.5)

    asked, back = np.unique(commits, return_inverse=True)
    features = {"author_linking": lift(commit["author"], positions, commit["author"][asked], asked)}
    for name in ("subject", "paths", "folders"):
        rows, columns = _cells(commit[name][asked])
        holders, groups = _cells(commit[name])
        wanted = np.isin(groups, columns)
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
