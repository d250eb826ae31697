"""Source text as tokens and comments.

What is watched comes from here and not from the parser, which misreads macros and unfinished code.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple
from unicodedata import normalize

Extent = tuple[int, int]
"""Offsets in the text, half-open."""

LINE_COMMENT = r"//.*"
BLOCK_COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)"
STRING = r'"(?:[^"\\\n]++|\\(?s:.))*+"?'
CHARACTER = r"'(?:[^'\\\n]|\\.){1,12}'"

# `>=`, `>>` and `*=` are left as two tokens: formatters part them after a template or a pointer.
_OPERATOR = r"\+\+|--|&&|\|\||->|=>|::|[-+/%&|^!=<:]=|\S"
_SWALLOWED = re.compile(r"\n[ \t]*+(?:\w++ ){0,2}(?:def|class|fn|void) ")
_FIRST_ON_LINE = re.compile(r"^[ \t\f]*+(?=\S)", re.MULTILINE)


def lexicon(comment: str, literal: str) -> re.Pattern[str]:
    """Group 1 is a comment and group 2 any other token."""
    token = rf"""[^\W\d]\w*+(?!["'#])|[(){{}},;]|{literal}|\w+|{_OPERATOR}"""
    return re.compile(rf"(?:\s++|\\\n)*+(?:({comment})|({token})|\Z)")


class Comment(NamedTuple):
    start: int
    end: int
    is_inner: bool = False
    """Whether it describes what encloses it, as a docstring does, and never what follows."""


@dataclass
class Tokens:
    """The lists but `comments` have an entry for each token."""

    text: str
    values: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    """Each token in the one spelling that is watched; empty if a formatter may add or drop it.
    Where a line break has meaning, it leads the key of the next token, up to a NUL."""
    bare: str = ""
    """The text with comments and escaped line ends blanked."""
    unclosed: int | None = None
    """Where a comment or string starts that may span lines and has no end."""

    def end(self, index: int) -> int:
        return self.starts[index] + len(self.values[index])

    def index_at(self, offset: int) -> int:
        """Of the first token that starts there or later."""
        return bisect_left(self.starts, offset)

    def within(self, extent: Extent) -> slice:
        return slice(self.index_at(extent[0]), self.index_at(extent[1]))

    def value(self, index: int) -> str:
        """Empty outside the text."""
        return self.values[index] if 0 <= index < len(self.values) else ""

    def find(self, value: str, first: int = 0, stop: int | None = None) -> Iterator[int]:
        stop = len(self.values) if stop is None else stop
        try:
            while True:
                first = self.values.index(value, first, stop) + 1
                yield first - 1
        except ValueError:
            return

    def line_stop(self, index: int) -> int:
        """The first token of a later line."""
        end = self.bare.find("\n", self.end(index))
        return len(self.values) if end < 0 else self.index_at(end)

    @cached_property
    def indents(self) -> dict[int, int]:
        """Of each token that begins a line."""
        found = {}
        for match in _FIRST_ON_LINE.finditer(self.bare):
            index = self.index_at(match.end())
            if index < len(self.starts) and self.starts[index] == match.end():
                found[index] = len(match[0].expandtabs(4))
        return found

    def without(self, extents: Iterable[Extent]) -> "Tokens":
        """`extents` are in order and apart."""
        extents = list(extents)
        rest = Tokens(self.text, comments=self.comments, bare=blanked(self.bare, extents))
        ends = [0, *(end for _, end in extents)]
        for kept in zip(ends, [*(start for start, _ in extents), len(self.text)], strict=True):
            rest.values += self.values[self.within(kept)]
            rest.starts += self.starts[self.within(kept)]
        return rest

    def add_inner_comments(self, strings: Iterable[int]) -> None:
        """Treat these tokens as comments."""
        for index in strings:
            self.comments.append(Comment(self.starts[index], self.end(index), is_inner=True))
            self.keys[index] = '""'
        self.comments.sort()

    def drop_trailing_commas(self, closers: str) -> None:
        for index in self.find(","):
            if self.value(index + 1) in closers:
                self.keys[index] = ""


def tokenize(text: str, pattern: re.Pattern[str]) -> Tokens:
    tokens = _tokenize(text, pattern)
    last = tokens.value(len(tokens.values) - 1)
    if "\n" in last and not last.endswith(('"', "'", "`", "#", "*/")):
        # Each quote after the one that is left open is taken the wrong way round, so code ends up in a string.
        index = next((i for i, value in enumerate(tokens.values) if _SWALLOWED.search(value)), -1)
        start = tokens.starts[index]
        tokens = _tokenize(blanked(text, [(start, text.index("\n", start))]), pattern)
        tokens.text, tokens.unclosed = text, start
    for start, end, _ in tokens.comments[-1:]:
        if text.startswith("/*", start) and not text.endswith("*/", start + 2, end):
            tokens.unclosed = start
    return tokens


def _tokenize(text: str, pattern: re.Pattern[str]) -> Tokens:
    tokens = Tokens(text)
    add_value, add_start = tokens.values.append, tokens.starts.append
    for match in pattern.finditer(text):
        if value := match[2]:
            add_value(value)
            add_start(match.start(2))
        elif match[1]:
            tokens.comments.append(Comment(*match.span(1)))
    tokens.keys = tokens.values.copy()
    tokens.bare = blanked(text, (comment[:2] for comment in tokens.comments)).replace("\\\n", "  ")
    return tokens


def is_word(value: str) -> bool:
    return value.isidentifier()


def is_string(value: str) -> bool:
    return len(value) > 1 and ('"' in value or value[-1] in "'`")


def spelled(values: Iterable[str]) -> str:
    """Tokens on one line, with a space only between words."""
    return re.sub(r"(?<!\w) | (?!\w)", "", " ".join(values))


def blanked(text: str, extents: Iterable[Extent]) -> str:
    """`extents` are in order."""
    pieces: list[str] = []
    last = 0
    for start, end in extents:
        pieces += (text[last:start], " " * (end - max(start, last)))
        last = max(end, last)
    return "".join([*pieces, text[last:]])


def digest(pieces: Iterable[str]) -> str:
    """Link files hold these."""
    return sha256(normalize("NFC", "\0\0".join(pieces)).encode(errors="replace")).hexdigest()[:16]
