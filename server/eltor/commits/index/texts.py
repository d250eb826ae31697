"""What issues and commits say, as bags of terms with a row for each, and with every key removed."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import TypeVar
from zlib import crc32

from eltor.commits.index.columns import stack
from eltor.commits.index.storage import cached_column
from eltor.commits.index.terms import TermHasher, bags, column, pairs, tokens
from eltor.commits.keys import KeyPattern
from eltor.core.tracker.commit import Commit
from eltor.core.tracker.issue import Issue
from eltor.learning.arrays import Features, Sparse

MAX_PATHS = 100

_Item = TypeVar("_Item")

_MAX_CHARACTERS = 3000
_MEAN_BLOCK = 512
_TRAILER = re.compile(
    r"^\s*(?:[\w-]+[- ]by|git-svn-id|change-id|authors?|reviewers?|cc)\s*:.*", re.IGNORECASE | re.MULTILINE
)
PATH_CATEGORIES = {
    "tests": re.compile(r"test|\bspecs?\b", re.IGNORECASE),
    "prose": re.compile(r"\.(?:md|txt|rst|adoc|html?)$|(?:^|/)docs?/", re.IGNORECASE),
    "settings": re.compile(
        r"\.(?:xml|json|toml|ya?ml|lock|properties|gradle|cfg|ini)$|(?:^|/)\.", re.IGNORECASE
    ),
}
"""The first columns of the bag `categories` count a commit's paths of each."""
ISSUE_TERMS = ("title", "text", "title_pairs", "text_pairs", "title_grams", "title_wholes", "wholes")
_PATH_TERMS = ("file_terms", "folder_terms", "files", "paths", "folders")
COMMIT_TERMS = (*_PATH_TERMS, "subject", "message", "message_pairs", "subject_grams", "names")


class ModelTexts:
    """The texts that a model may see, and their terms."""

    def __init__(self, keys: KeyPattern, language: str) -> None:
        self.keys, self.language, self._words = keys, language, TermHasher(language)
        self._path_columns = cache(self._read_path)

    def of_issue(self, issue: Issue) -> tuple[str, str]:
        """The title and the description."""
        return self.keys.remove(issue.title).strip(), self.keys.remove(issue.description[:_MAX_CHARACTERS])

    def of_commit(self, commit: Commit) -> str:
        return _TRAILER.sub("", self.keys.remove(commit.message[:_MAX_CHARACTERS])).lstrip(" \t\r\n-:.,")

    def issue_terms(self, issues: Sequence[Issue], use_cache: bool) -> Features:
        """The blocks are cut by the issues' ids, so that a new or edited issue spoils only its own in the cache."""
        cuts = [row for row, issue in enumerate(issues) if crc32(issue.id.encode()) % _MEAN_BLOCK == 0]
        blocks = []
        for block in (issues[start:end] for start, end in pairwise([0, *cuts, len(issues)])):
            make = partial(_stacked_bags, self._issue_columns, block)
            inputs = (
                self.language,
                self.keys.projects,
                [(i.title, i.description[:_MAX_CHARACTERS]) for i in block],
            )
            blocks.append(_by_name(ISSUE_TERMS, cached_column(inputs, make) if use_cache else make()))
        return {name: stack([block[name] for block in blocks]) for name in ISSUE_TERMS}

    def commit_terms(self, commits: Sequence[Commit]) -> Features:
        """In blocks, since lists of terms take many times the memory of a matrix."""
        names, starts = ("categories", *COMMIT_TERMS), range(0, max(len(commits), 1), _MEAN_BLOCK)
        blocks = [
            _by_name(names, _stacked_bags(self._commit_columns, commits[start : start + _MEAN_BLOCK]))
            for start in starts
        ]
        return {name: stack([block[name] for block in blocks]) for name in names}

    def _issue_columns(self, issue: Issue) -> list[list[int]]:
        """In the order of `ISSUE_TERMS`."""
        words = self._words
        title, description = map(tokens, self.of_issue(issue))
        terms = words.terms(title), words.terms(title + description)
        return [
            *terms,
            *map(pairs, terms),
            words.grams(title),
            *map(words.wholes, (title, title + description)),
        ]

    def _commit_columns(self, commit: Commit) -> list[list[int]]:
        """The categories of its paths, then in the order of `COMMIT_TERMS`."""
        words, message = self._words, self.of_commit(commit)
        subject, whole = tokens(message.partition("\n")[0]), tokens(message)
        paths, terms = list(map(self._path_columns, commit.paths[:MAX_PATHS])), words.terms(whole)
        return [
            *([cell for path in paths for cell in path[place]] for place in range(1 + len(_PATH_TERMS))),
            words.terms(subject),
            terms,
            pairs(terms),
            words.grams(subject),
            words.names([*whole, *map(self.keys.remove, commit.identifiers)]),
        ]

    def _read_path(self, path: str) -> tuple[list[int], ...]:
        """Its categories, then in the order of `_PATH_TERMS`."""
        words = self._words
        folder, _, file = self.keys.remove(path).rpartition("/")
        stem = file.lstrip(".").partition(".")[0]
        categories = [place for place, pattern in enumerate(PATH_CATEGORIES.values()) if pattern.search(path)]
        terms = words.terms(tokens(stem)), words.terms(tokens(folder))
        return categories, *terms, words.wholes([stem]), [column(path)], [column(folder)]


def _stacked_bags(columns: Callable[[_Item], Sequence[list[int]]], items: Sequence[_Item]) -> Sparse:
    """The first bag of every item, then the second of every item, and so on."""
    return bags(row for bag in zip(*map(columns, items), strict=True) for row in bag)


def _by_name(names: Sequence[str], stacked: Sparse) -> Features:
    size = stacked.shape[0] // len(names)
    return {name: stacked[place * size : (place + 1) * size] for place, name in enumerate(names)}
