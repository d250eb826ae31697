"""Texts as bags of hashed terms. Without a vocabulary, a new text needs nothing rebuilt."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from zlib import crc32

from eltor.core.identifiers import is_compound
from eltor.learning.arrays import Sparse, counts
from eltor.text.terms import WORD, analyser

WIDTH = 1 << 20

_TOKEN = re.compile(r"\w+")


def column(term: str) -> int:
    return crc32(term.encode(errors="replace")) % WIDTH


def bags(rows: Iterable[Iterable[int]]) -> Sparse:
    return counts(list(rows), WIDTH)


def pairs(terms: Sequence[int]) -> list[int]:
    """Each two terms that follow one another, as one."""
    return [(first * 40_503 + second) % WIDTH for first, second in pairwise(terms)]


class _Columns(dict[str, tuple[int, ...]]):
    """Works out the columns of each distinct token once."""

    def __init__(self, parts: Callable[[str], Iterable[str]]) -> None:
        self._parts = parts

    def __missing__(self, token: str) -> tuple[int, ...]:
        self[token] = found = tuple(map(column, self._parts(token)))
        return found

    def __call__(self, tokens: Iterable[str]) -> list[int]:
        return list(chain.from_iterable(map(self.__getitem__, tokens)))


class Words:
    """Each attribute turns tokens into columns."""

    def __init__(self, language: str) -> None:
        self.terms = _Columns(analyser(language).terms)
        self.grams = _Columns(_trigrams)
        self.names = _Columns(lambda token: [_plain(token)] if is_compound(token) else [])
        self.wholes = _Columns(lambda token: [_plain(token)])


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def _plain(token: str) -> str:
    return token.lower().replace("_", "").replace("-", "")


def _trigrams(token: str) -> list[str]:
    padded = [f" {word.lower()} " for word in WORD.findall(token)]
    return [word[start : start + 3] for word in padded for start in range(len(word) - 2)]
