"""What dates and people say about a pair."""

import numpy as np

from eltor.commits.features.events import EventCounts
from eltor.commits.index.people import NOBODY
from eltor.commits.keys import DAY
from eltor.commits.query import CommitQuery
from eltor.learning.arrays import Features, Ints


def time_features(query: CommitQuery, issues: Ints, commits: Ints) -> Features:
    issue, commit = query.known.issue, query.known.index.commit
    created, now = issue["created"][issues], commit["committed"][commits]
    resolved = query.resolved(issues, now)
    everyone = np.zeros(len(issues), int)
    features = {
        "age": now - created,
        "until_resolved": resolved - now,
        "lifetime": resolved - created,
        "exact_dates": (issue["zoned"] & issue["timed"])[issues],
        "issues_since": EventCounts(0 * issue["reporter"], issue["created"]).between(everyone, created, now),
        "commits_since": commits - np.searchsorted(commit["committed"], created),
    }
    if not query.live:
        authored = commit["authored"][commits]
        features |= {
            "age_when_authored": authored - created,
            "authored_until_resolved": resolved - authored,
            "commits_from_resolved": np.abs(
                commits + 0.5 - np.searchsorted(commit["committed"], resolved + 60)
            )
            + 0 * resolved,
            "review_time": now - authored,
        }
    return features


def people_features(query: CommitQuery, issues: Ints, commits: Ints) -> Features:
    issue, commit = query.known.issue, query.known.index.commit
    created, now = issue["created"][issues], commit["committed"][commits]
    author, committer = commit["author"][commits], commit["committer"][commits]
    work = EventCounts(commit["author"], commit["committed"])
    features = {
        "author_commits_since": work.between(author, created, now),
        "author_commits_just_before": work.between(author, now - DAY / 8, now),
    }
    for role in ("assignee", "reporter"):
        person = issue[role][issues]
        theirs = EventCounts(issue[role], issue["created"])
        of_role = {
            "is_author": person == author,
            "is_committer": person == committer,
            "commits_since": work.between(person, created, now),
            "issues_since": theirs.between(person, created + 1, now),
        }
        features |= {f"{role}_{name}": np.where(person == NOBODY, np.nan, v) for name, v in of_role.items()}
    return features
