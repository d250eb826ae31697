"""ModelTexts as bags of hashed terms. Without a vocabulary, a new text needs nothing rebuilt."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from zlib import crc32

import numpy as np

from eltor.core.strings.identifiers import is_compound
from eltor.learning.arrays import Sparse, counts
from eltor.text.terms import WORD, analyser

WIDTH = 1 << 20

_TOKEN = re.compile(r"\w+")


def column(term: str) -> int:
    return crc32(term.encode(errors="replace")) % WIDTH


def bags(rows: Iterable[Iterable[int]]) -> Sparse:
    """How often each row has each term, in one byte."""
    matrix = counts(list(rows), WIDTH)
    matrix.data = matrix.data.clip(max=255).astype(np.uint8)
    return matrix


def pairs(terms: Sequence[int]) -> list[int]:
    """Each two terms that follow one another, as one."""
    return [(first * 40_503 + second) % WIDTH for first, second in pairwise(terms)]


class _TokenColumns(dict[str, tuple[int, ...]]):
    """Works out the columns of each distinct token once."""

    def __init__(self, parts: Callable[[str], Iterable[str]]) -> None:
        self._parts = parts

    def __missing__(self, token: str) -> tuple[int, ...]:
        self[token] = found = tuple(map(column, self._parts(token)))
        return found

    def __call__(self, tokens: Iterable[str]) -> list[int]:
        return list(chain.from_iterable(map(self.__getitem__, tokens)))


class TermHasher:
    """Each attribute turns tokens into columns."""

    def __init__(self, language: str) -> None:
        self.terms = _TokenColumns(analyser(language).terms)
        self.grams = _TokenColumns(_trigrams)
        self.names = _TokenColumns(lambda token: [_plain(token)] if is_compound(token) else [])
        self.wholes = _TokenColumns(lambda token: [_plain(token)])


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def _plain(token: str) -> str:
    return token.lower().replace("_", "").replace("-", "")


def _trigrams(token: str) -> list[str]:
    padded = [f" {word.lower()} " for word in WORD.findall(token)]
    return [word[start : start + 3] for word in padded for start in range(len(word) - 2)]
