"""What issues and commits say, as bags of terms with a row for each, and with every key removed."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from io import BytesIO
from typing import TypeVar
from zlib import crc32

import Stemmer
from scipy import sparse

from eltor.cache import Cache, cache_key
from eltor.commits.keys import Keys
from eltor.commits.words import Words, bags, column, pairs, tokens
from eltor.core.commit import Commit
from eltor.core.issue import Issue
from eltor.learning.arrays import Features, Sparse

Keep = Callable[[object, Callable[[], Sparse]], Sparse]
"""Given what a matrix follows from and how to make it, gives it, perhaps from an earlier run."""

MAX_PATHS = 100

_Item = TypeVar("_Item")

_BAGS = Cache("commit-bags", 1, 512 << 20)
_MAX_CHARACTERS = 3000
_MEAN_BLOCK = 512
_TRAILER = re.compile(
    r"^\s*(?:[\w-]+[- ]by|git-svn-id|change-id|authors?|reviewers?|cc)\s*:.*", re.IGNORECASE | re.MULTILINE
)
SORTS_OF_PATH = {
    "tests": re.compile(r"test|\bspecs?\b", re.IGNORECASE),
    "prose": re.compile(r"\.(?:md|txt|rst|adoc|html?)$|(?:^|/)docs?/", re.IGNORECASE),
    "settings": re.compile(
        r"\.(?:xml|json|toml|ya?ml|lock|properties|gradle|cfg|ini)$|(?:^|/)\.", re.IGNORECASE
    ),
}
"""The first columns of the bag `sorts` count a commit's paths of each."""
_OF_ISSUE = ("title", "text", "title_pairs", "text_pairs", "title_grams", "title_wholes", "wholes")
_OF_PATH = ("file_terms", "folder_terms", "files", "paths", "folders", "sorts")
_OF_COMMIT = (*_OF_PATH, "subject", "message", "message_pairs", "subject_grams", "names")


def keep_nothing(inputs: object, make: Callable[[], Sparse]) -> Sparse:
    return make()


def cached_bags(inputs: object, make: Callable[[], Sparse]) -> Sparse:
    """The hook starts afresh for each commit, and making the bags is most of its work."""

    def saved() -> bytes:
        sparse.save_npz(file := BytesIO(), make(), compressed=False)
        return file.getvalue()

    return sparse.load_npz(BytesIO(_BAGS.get_or_make(cache_key((Stemmer.version(), inputs)), saved)))


class Texts:
    def __init__(self, keys: Keys, language: str) -> None:
        self._keys, self._language, self._words = keys, language, Words(language)
        self._path_columns = cache(self._read_path)

    def of_issue(self, issue: Issue) -> tuple[str, str]:
        """The title and the description that a model may see."""
        return self._keys.remove(issue.title).strip(), self._keys.remove(issue.description[:_MAX_CHARACTERS])

    def of_commit(self, commit: Commit) -> str:
        """The message that a model may see."""
        return _TRAILER.sub("", self._keys.remove(commit.message[:_MAX_CHARACTERS])).lstrip(" \t\r\n-:.,")

    def issue_bags(self, issues: Sequence[Issue], keep: Keep) -> Features:
        facts = [(issue.id, issue.title, issue.description[:_MAX_CHARACTERS]) for issue in issues]
        return self._bags(_OF_ISSUE, self._issue_columns, issues, facts, keep)

    def commit_bags(self, commits: Sequence[Commit], keep: Keep) -> Features:
        # A hash fixes the rest, but a shallow or partial clone lacks some of it.
        facts = [(commit.hash, len(commit.paths), len(commit.identifiers)) for commit in commits]
        return self._bags(_OF_COMMIT, self._commit_columns, commits, facts, keep)

    def _bags(
        self,
        names: Sequence[str],
        columns: Callable[[_Item], Sequence[list[int]]],
        items: Sequence[_Item],
        facts: Sequence[tuple[str, object, object]],
        keep: Keep,
    ) -> Features:
        """In blocks that the items' own names cut, so that a new or edited item spoils only its block."""
        cuts = [row for row, fact in enumerate(facts) if crc32(fact[0].encode()) % _MEAN_BLOCK == 0]

        def block(start: int, end: int) -> list[Sparse]:
            def make() -> Sparse:
                return bags(row for bag in zip(*map(columns, items[start:end]), strict=True) for row in bag)

            stacked, size = keep((self._language, self._keys.projects, facts[start:end]), make), end - start
            return [stacked[place * size : (place + 1) * size] for place in range(len(names))]

        blocks = zip(*map(block, [0, *cuts], [*cuts, len(items)]), strict=True)
        return {name: sparse.vstack(parts, format="csr") for name, parts in zip(names, blocks, strict=True)}

    def _issue_columns(self, issue: Issue) -> list[list[int]]:
        """In the order of `_OF_ISSUE`."""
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
        """In the order of `_OF_COMMIT`."""
        words, message = self._words, self.of_commit(commit)
        subject, whole = tokens(message.partition("\n")[0]), tokens(message)
        paths, terms = list(map(self._path_columns, commit.paths[:MAX_PATHS])), words.terms(whole)
        return [
            *([cell for path in paths for cell in path[place]] for place in range(len(_OF_PATH))),
            words.terms(subject),
            terms,
            pairs(terms),
            words.grams(subject),
            words.names([*whole, *map(self._keys.remove, commit.identifiers)]),
        ]

    def _read_path(self, path: str) -> tuple[list[int], ...]:
        """In the order of `_OF_PATH`."""
        words = self._words
        folder, _, file = self._keys.remove(path).rpartition("/")
        stem = file.lstrip(".").partition(".")[0]
        sorts = [place for place, sort in enumerate(SORTS_OF_PATH.values()) if sort.search(path)]
        terms = words.terms(tokens(stem)), words.terms(tokens(folder))
        return *terms, words.wholes([stem]), [column(path)], [column(folder)], sorts
