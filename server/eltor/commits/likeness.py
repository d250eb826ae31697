"""How alike the words of issues and commits are."""

from functools import cached_property

import numpy as np

from eltor.commits.archive import Archive
from eltor.commits.words import WIDTH
from eltor.learning.arrays import TINY, Features, Floats, Ints, Sparse, row_lengths, unit_rows

# Each compares a bag of the issue with a bag of the commit, and says in which bags rarity is counted.
_COMPARISONS = {
    "title_subject": ("title", "subject", "terms"),
    "title_message": ("title", "message", "terms"),
    "text_subject": ("text", "subject", "terms"),
    "text_message": ("text", "message", "terms"),
    "title_pairs": ("title_pairs", "message_pairs", "pairs"),
    "text_pairs": ("text_pairs", "message_pairs", "pairs"),
    "grams": ("title_grams", "subject_grams", "grams"),
    "title_file_terms": ("title", "file_terms", "paths"),
    "text_file_terms": ("text", "file_terms", "paths"),
    "title_folder_terms": ("title", "folder_terms", "paths"),
    "title_files": ("title_wholes", "files", "names"),
    "text_files": ("wholes", "files", "names"),
    "names": ("wholes", "names", "names"),
}
_COUNTED = {
    "terms": (("text",), ("message",)),
    "pairs": (("text_pairs",), ("message_pairs",)),
    "grams": (("title_grams",), ("subject_grams",)),
    "paths": (("text",), ("file_terms", "folder_terms")),
    "names": (("wholes",), ("files", "names")),
    "changes": ((), ("paths",)),
}
_PAIRS_PER_STEP = 50_000


class Likeness:
    def __init__(self, archive: Archive, until: float) -> None:
        """Only what is older than `until` counts towards the rarity of a term."""
        self._issue, self._commit = archive.issue, archive.commit
        issues, commits = self._issue["created"] < until, self._commit["committed"] < until
        self._rarity = {}
        for name, (of_issues, of_commits) in _COUNTED.items():
            counted = [self._issue[bag][issues] for bag in of_issues]
            counted += [self._commit[bag][commits] for bag in of_commits]
            self._rarity[name] = _rarity(counted, len(of_issues) * issues.sum() + commits.sum())

    @cached_property
    def issue_vectors(self) -> Sparse:
        """With `commit_vectors`, a single cosine over all that is said."""
        title, text = (self._tf_idf(self._issue[bag], "terms") for bag in ("title", "text"))
        return unit_rows(title + text)

    @cached_property
    def commit_vectors(self) -> Sparse:
        files = self._tf_idf(self._commit["file_terms"], "paths")
        return unit_rows(self.message_vectors + 0.4 * files)

    @cached_property
    def message_vectors(self) -> Sparse:
        subject, message = (self._tf_idf(self._commit[bag], "terms") for bag in ("subject", "message"))
        return unit_rows(0.5 * subject + message)

    @cached_property
    def path_vectors(self) -> Sparse:
        return self._tf_idf(self._commit["paths"], "changes")

    def features(self, issues: Ints, commits: Ints) -> Features:
        features = {"cosine": dots(self.issue_vectors, issues, self.commit_vectors, commits)}
        # Only the rows in question are weighed, which matters for a single commit.
        (some_issues, issues), (some_commits, commits) = (
            np.unique(a, return_inverse=True) for a in (issues, commits)
        )
        for name, (issue_bag, commit_bag, kind) in _COMPARISONS.items():
            left = self._weighted(self._issue[issue_bag][some_issues], kind)
            right = self._weighted(self._commit[commit_bag][some_commits], kind)
            shared = dots(left, issues, right, commits)
            left_length, right_length = row_lengths(left)[issues] + TINY, row_lengths(right)[commits] + TINY
            features[f"{name}_shared"] = shared
            features[f"{name}_of_commit"] = shared / right_length**2
            if issue_bag.startswith("title"):
                features[f"{name}_of_issue"] = shared / left_length**2
            if kind in ("terms", "grams"):
                features[f"{name}_cosine"] = shared / (left_length * right_length)
        return features

    def _weighted(self, bag: Sparse, kind: str) -> Sparse:
        weighted = bag.copy()
        weighted.data = self._rarity[kind][bag.indices]
        return weighted

    def _tf_idf(self, bag: Sparse, kind: str) -> Sparse:
        weighted = self._weighted(bag, kind)
        weighted.data *= 1 + np.log(bag.data)
        return unit_rows(weighted)


def dots(left: Sparse, left_rows: Ints, right: Sparse, right_rows: Ints) -> Floats:
    """The dot product of each pair of rows."""
    products = np.zeros(len(left_rows), np.float32)
    for start in range(0, len(products), _PAIRS_PER_STEP):
        step = slice(start, start + _PAIRS_PER_STEP)
        products[step] = left[left_rows[step]].multiply(right[right_rows[step]]).sum(axis=1)
    return products


def _rarity(bags: list[Sparse], rows: int) -> Floats:
    holders = np.bincount(np.concatenate([bag.indices for bag in bags]), minlength=WIDTH).astype(np.float32)
    rarity: Floats = np.maximum(1 - np.log1p(holders) / np.float32(np.log(rows + 2)), 0)
    return rarity
