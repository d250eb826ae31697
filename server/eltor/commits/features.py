"""All that the ranker sees of a pair: numbers, and never a word or a name.

Features that tell one project from another, such as how busy it is, cost accuracy on new projects.
"""

import numpy as np

from eltor.commits.archive import DAY
from eltor.commits.candidates import rough_scores
from eltor.commits.people import NOBODY
from eltor.commits.precedents import precedent_features
from eltor.commits.question import Question
from eltor.commits.rivals import Groups
from eltor.commits.scales import scaled
from eltor.commits.tally import Tally
from eltor.learning.arrays import Features, Ints
from eltor.learning.table import Table

_COMPARED_WITH_RIVALS = ("rough", "cosine", "grams_cosine", "text_message_shared", "text_files_shared")
_PAIRS_PER_STEP = 200_000


def pair_table(question: Question, issues: Ints, commits: Ints) -> Table:
    """Made in steps, since the features take four times the table's memory on the way."""
    sides = {"commit": Groups(commits)} | ({} if question.live else {"issue": Groups(issues)})
    leads = [
        (f"{name}_lead_in_{side}", name, sides[side]) for side in sides for name in _COMPARED_WITH_RIVALS
    ]
    compared = {name: np.zeros(len(issues), np.float32) for name in _COMPARED_WITH_RIVALS}
    columns = np.zeros(0, np.float32)
    for start in range(0, max(len(issues), 1), _PAIRS_PER_STEP):
        step = slice(start, start + _PAIRS_PER_STEP)
        features = _of_each_pair(question, issues[step], commits[step])
        for name, values in compared.items():
            values[step] = features[name]
        own = scaled(features)
        if not start:
            columns = np.empty((len(own) + len(leads), len(issues)), np.float32)
        columns[: len(own), step] = list(own.values())
    for place, (lead, name, groups) in enumerate(leads, len(own)):
        ahead = compared[name] - groups.best_other(compared[name], -8 if name == "rough" else 0)
        columns[place] = scaled({lead: ahead})[lead]
    return Table((*own, *(lead for lead, _, _ in leads)), columns.T)


def _of_each_pair(question: Question, issues: Ints, commits: Ints) -> Features:
    features = question.likeness.features(issues, commits)
    features["rough"] = rough_scores(question, issues, commits, features["cosine"]).clip(-30)
    for part in (_times, _people, precedent_features):
        features |= part(question, issues, commits)
    changes = question.known.archive.commit
    return features | {name: changes[name][commits] for name in ("size", "tests", "prose", "settings")}


def _times(question: Question, issues: Ints, commits: Ints) -> Features:
    issue, commit = question.known.issue, question.known.archive.commit
    created, now = issue["created"][issues], commit["committed"][commits]
    resolved = question.resolved(issues, now)
    everyone = np.zeros(len(issues), int)
    features = {
        "age": now - created,
        "until_resolved": resolved - now,
        "lifetime": resolved - created,
        "exact_dates": (issue["zoned"] & issue["timed"])[issues],
        "issues_since": Tally(0 * issue["reporter"], issue["created"]).between(everyone, created, now),
        "commits_since": commits - np.searchsorted(commit["committed"], created),
    }
    if not question.live:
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


def _people(question: Question, issues: Ints, commits: Ints) -> Features:
    issue, commit = question.known.issue, question.known.archive.commit
    created, now = issue["created"][issues], commit["committed"][commits]
    author, committer = commit["author"][commits], commit["committer"][commits]
    work = Tally(commit["author"], commit["committed"])
    features = {
        "author_commits_since": work.between(author, created, now),
        "author_commits_just_before": work.between(author, now - DAY / 8, now),
    }
    for role in ("assignee", "reporter"):
        person = issue[role][issues]
        theirs = Tally(issue[role], issue["created"])
        of_role = {
            "is_author": person == author,
            "is_committer": person == committer,
            "commits_since": work.between(person, created, now),
            "issues_since": theirs.between(person, created + 1, now),
        }
        features |= {f"{role}_{name}": np.where(person == NOBODY, np.nan, v) for name, v in of_role.items()}
    return features
