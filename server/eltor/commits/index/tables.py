"""The columns of an issue and of a commit. Each row follows from its own item alone, so tables can be joined."""

import re
from collections.abc import Iterable, Sequence
from datetime import time
from hashlib import blake2b

import numpy as np

from eltor.commits.index.columns import FREQUENCIES, Categorical, LazyColumns, StackedColumns
from eltor.commits.index.texts import COMMIT_TERMS, ISSUE_TERMS, MAX_PATHS, PATH_CATEGORIES, ModelTexts
from eltor.commits.keys import seconds
from eltor.core.tracker.commit import Commit
from eltor.core.tracker.issue import Issue, Person
from eltor.learning.arrays import Features, Floats, Ints

_KINDS = {
    "bug": re.compile(r"bug|defect|fehler|crash"),
    "feature": re.compile(r"feature|story|improve|enhance"),
}
_LEADING_KEY = re.compile(r"\W?\w+-\d")

ISSUE_COLUMNS = (
    *("id", "heading", "url", "created", "resolved", "zoned", "timed", "reporter", "assignee", "is_bug"),
    *(name + suffix for name in ISSUE_TERMS for suffix in ("", FREQUENCIES)),
)
COMMIT_COLUMNS = (
    *("hash", "hash_code", "parent_code", "authored", "committed"),
    *("author", "committer", "mentions", "key_leads", "size", *PATH_CATEGORIES),
    *(name + suffix for name in COMMIT_TERMS for suffix in ("", FREQUENCIES)),
)


def issue_table(issues: Sequence[Issue], texts: ModelTexts, use_cache: bool = False) -> LazyColumns:
    columns: Features = {
        "id": Categorical.of(issue.id for issue in issues),
        "heading": Categorical.of(issue.title for issue in issues),
        "url": Categorical.of(issue.url for issue in issues),
        "created": np.array([seconds(issue.created) for issue in issues]),
        "resolved": np.array([seconds(issue.resolved) for issue in issues]),
        "zoned": np.array([bool(issue.created and issue.created.tzinfo) for issue in issues], bool),
        "timed": np.array([bool(issue.created and issue.created.time() != time()) for issue in issues], bool),
        "reporter": _people(issue.reporter for issue in issues),
        "assignee": _people(issue.assignee for issue in issues),
        "is_bug": np.array([kind_of(issue) == "bug" for issue in issues], bool),
    }
    return LazyColumns.of(len(issues), columns | texts.issue_terms(issues, use_cache))


def commit_table(commits: Sequence[Commit], texts: ModelTexts) -> LazyColumns:
    """In the order given."""
    columns: Features = texts.commit_terms(commits) | {
        "hash": Categorical.of(commit.hash for commit in commits),
        "hash_code": hash_codes(commit.hash for commit in commits),
        "parent_code": hash_codes(commit.parent for commit in commits),
        "authored": np.array([commit.authored for commit in commits], float),
        "committed": np.array([commit.committed for commit in commits], float),
        "author": _people(commit.author for commit in commits),
        "committer": _people(commit.committer for commit in commits),
        "mentions": Categorical.of(" ".join(texts.keys.mentions(commit.message)) for commit in commits),
        "key_leads": np.array([_LEADING_KEY.match(commit.message) is not None for commit in commits], bool),
        "size": np.array([len(commit.paths) for commit in commits], np.int32),
    }
    counts = columns.pop("categories")[:, : len(PATH_CATEGORIES)].toarray()
    shares = (counts.T / columns["size"].clip(1, MAX_PATHS)).astype(np.float32)
    return LazyColumns.of(len(commits), columns | dict(zip(PATH_CATEGORIES, shares, strict=True)))


def in_time_order(*tables: LazyColumns) -> LazyColumns:
    """The commits of the tables, oldest first.

    Within one second, as after a rebase, a parent precedes its child. Unlike git's order, this does not depend on
    where a walk began, and so neither on what the cache holds.
    """
    joined = StackedColumns(tables)
    order = np.argsort(joined["committed"], kind="stable")
    repeats = np.diff(joined["committed"][order]) == 0
    if repeats.any():
        places = np.flatnonzero(np.r_[repeats, False] | np.r_[False, repeats])
        times, codes, parents = (
            joined[name][order[places]] for name in ("committed", "hash_code", "parent_code")
        )
        order[places] = order[places][np.lexsort((codes, _depths(times, codes, parents), times))]
    return joined if (np.diff(order) > 0).all() else StackedColumns(tables, order)


def _depths(times: Floats, codes: Ints, parents: Ints) -> Ints:
    """For each commit, how many ancestors in a row have its time. Each round doubles the distance covered."""
    by_code, own = np.argsort(codes), np.arange(len(codes))
    above = by_code[np.searchsorted(codes[by_code], parents).clip(max=len(codes) - 1)]
    above = np.where((codes[above] == parents) & (times[above] == times), above, own)
    depths: Ints = (above != own).astype(int)
    for _ in range(len(codes).bit_length()):
        depths, above = depths + depths[above], above[above]
    return depths


def hash_codes(hashes: Iterable[str]) -> Ints:
    """A number for each hash, which is far quicker to load and to search."""
    return np.frombuffer(b"".join(blake2b(hash.encode(), digest_size=8).digest() for hash in hashes), "<i8")


def kind_of(issue: Issue) -> str:
    """Bug, feature or task."""
    return next((kind for kind, words in _KINDS.items() if words.search(issue.kind.lower())), "task")


def _people(people: Iterable[Person]) -> Categorical:
    """A person's names, one on each line."""
    return Categorical.of(map("\n".join, people))
