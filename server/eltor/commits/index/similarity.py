"""How alike the words of issues and commits are."""

from functools import cache, cached_property

import numpy as np
from scipy import sparse

from eltor.commits.index.columns import FREQUENCIES
from eltor.commits.index.history import HistoryIndex
from eltor.commits.index.terms import WIDTH
from eltor.learning.arrays import TINY, Features, Floats, Ints, Sparse, rarity, row_lengths, unit_rows

# Each compares a bag of the issue with a bag of the commit, and says over which bags the IDF is counted.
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


class TextSimilarity:
    """TF-IDF over hashed terms."""

    def __init__(self, index: HistoryIndex, until: float) -> None:
        """Only what is older than `until` counts towards a term's document frequency."""
        self._issues, self._commits = index.issue_table, index.commit_table
        self._later = [
            np.flatnonzero(times >= until) for times in (index.issue["created"], index.commit["committed"])
        ]
        self._frequencies = cache(self._count_documents)

    @cached_property
    def issue_vectors(self) -> Sparse:
        """With `commit_vectors`, a single cosine over all that is said."""
        title, text = (self._tf_idf(self._issues[bag], "terms") for bag in ("title", "text"))
        return unit_rows(title + text)

    def commit_vectors(self, commits: Ints) -> Sparse:
        files = self._tf_idf(self._commits.rows("file_terms", commits), "paths")
        return unit_rows(self.message_vectors(commits) + 0.4 * files)

    def message_vectors(self, commits: Ints) -> Sparse:
        subject, message = (
            self._tf_idf(self._commits.rows(bag, commits), "terms") for bag in ("subject", "message")
        )
        return unit_rows(0.5 * subject + message)

    def path_vectors(self, commits: Ints) -> Sparse:
        return self._tf_idf(self._commits.rows("paths", commits), "changes")

    def features(self, issues: Ints, commits: Ints) -> Features:
        # Only the rows in question are weighed, which matters for a single commit.
        some_commits, commits = np.unique(commits, return_inverse=True)
        features = {"cosine": dots(self.issue_vectors, issues, self.commit_vectors(some_commits), commits)}
        some_issues, issues = np.unique(issues, return_inverse=True)
        for name, (issue_bag, commit_bag, kind) in _COMPARISONS.items():
            left = self._weighted(self._issues.rows(issue_bag, some_issues), kind)
            right = self._weighted(self._commits.rows(commit_bag, some_commits), kind)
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
        """Each term's IDF, however often it occurs."""
        holders, documents = self._frequencies(kind)
        idf = rarity(holders[bag.indices], documents)
        return sparse.csr_array((np.maximum(idf, 0), bag.indices, bag.indptr), bag.shape)

    def _tf_idf(self, bag: Sparse, kind: str) -> Sparse:
        weighted = self._weighted(bag, kind)
        weighted.data *= 1 + np.log(bag.data, dtype=np.float32)
        return unit_rows(weighted)

    def _count_documents(self, kind: str) -> tuple[Ints, int]:
        """How many documents hold each term, and how many there are."""
        holders, documents = np.zeros(WIDTH, np.int32), 0
        for table, later, bags in zip(
            (self._issues, self._commits), self._later, _COUNTED[kind], strict=True
        ):
            documents += len(table) - len(later) if bags else 0
            for bag in bags:
                frequencies = table[bag + FREQUENCIES]
                holders[frequencies.indices] += frequencies.data
                if len(later):
                    np.subtract.at(holders, table.rows(bag, later).indices, np.int32(1))
        return holders, documents


def dots(left: Sparse, left_rows: Ints, right: Sparse, right_rows: Ints) -> Floats:
    """The dot product of each pair of rows."""
    products = np.zeros(len(left_rows), np.float32)
    for start in range(0, len(products), _PAIRS_PER_STEP):
        step = slice(start, start + _PAIRS_PER_STEP)
        products[step] = left[left_rows[step]].multiply(right[right_rows[step]]).sum(axis=1)
    return products
