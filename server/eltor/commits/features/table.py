"""All that the ranker sees of a pair: numbers, and never a word or a name.

Features that tell one project from another, such as how busy it is, cost accuracy on new projects.
"""

from typing import NamedTuple

import numpy as np

from eltor.commits.candidates import candidates, rough_scores
from eltor.commits.features.earlier_links import earlier_link_features
from eltor.commits.features.metadata import people_features, time_features
from eltor.commits.features.scaling import scaled
from eltor.commits.groups import RowGroups
from eltor.commits.known_links import pair_codes, pairs_of
from eltor.commits.query import CommitQuery
from eltor.core.progress import Progress, silent
from eltor.learning.arrays import Features, Ints
from eltor.learning.table import Table

_COMPARED_WITHIN_GROUPS = ("rough", "cosine", "grams_cosine", "text_message_shared", "text_files_shared")
_PAIRS_PER_STEP = 200_000


class CandidatePairs(NamedTuple):
    """Pair by pair, sorted by issue and then by commit."""

    issues: Ints
    commits: Ints
    table: Table


def candidate_pairs(
    query: CommitQuery, progress: Progress = silent, extra: Ints | None = None
) -> CandidatePairs:
    """The same for ranking, training and evaluation. `extra` holds the codes of pairs that must be among them."""
    issues, commits = candidates(query, progress)
    if extra is not None:
        issues, commits = pairs_of(np.union1d(pair_codes(issues, commits), extra))
    return CandidatePairs(issues, commits, pair_table(query, issues, commits))


def pair_table(query: CommitQuery, issues: Ints, commits: Ints) -> Table:
    """Made in steps, since the features take four times the table's memory on the way."""
    sides = {"commit": RowGroups(commits)} | ({} if query.live else {"issue": RowGroups(issues)})
    leads = [
        (f"{name}_lead_in_{side}", name, sides[side]) for side in sides for name in _COMPARED_WITHIN_GROUPS
    ]
    compared = {name: np.zeros(len(issues), np.float32) for name in _COMPARED_WITHIN_GROUPS}
    columns = np.zeros(0, np.float32)
    for start in range(0, max(len(issues), 1), _PAIRS_PER_STEP):
        step = slice(start, start + _PAIRS_PER_STEP)
        features = _of_each_pair(query, issues[step], commits[step])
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


def _of_each_pair(query: CommitQuery, issues: Ints, commits: Ints) -> Features:
    features = query.similarity.features(issues, commits)
    features["rough"] = rough_scores(query, issues, commits, features["cosine"]).clip(-30)
    for part in (time_features, people_features, earlier_link_features):
        features |= part(query, issues, commits)
    changes = query.known.index.commit
    return features | {name: changes[name][commits] for name in ("size", "tests", "prose", "settings")}
