"""Marks the words that two texts share, or those in which they differ."""

import re
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher

from eltor.core.strings.wording import canonical
from eltor.text.terms import WORD, analyser
from eltor.workspace.reviewing.screen import Marked

_TOKEN = re.compile(r"\w+(?:[.,]\d+)*|\S")
_MOST_EXACT_TOKENS = 3000
"""Past this, the comparison passes over frequent words, as its time grows with the square."""


class Marker:
    """Compares words by their stems, in one language."""

    def __init__(self, language: str) -> None:
        self._analyser = analyser(language)

    def terms(self, *texts: str) -> set[str]:
        return {term for text in texts for term in self._analyser.terms(text) if len(term) > 1}

    def mark(self, text: str, terms: Collection[str]) -> Marked:
        stem, is_function_word = self._analyser.stem, self._analyser.is_function_word
        words = WORD.finditer(text) if terms else ()
        return _cut(text, (w.span() for w in words if stem(w[0]) in terms and not is_function_word(w[0])))


def differing(before: str, after: str) -> tuple[Marked, Marked]:
    old, new = (list(_TOKEN.finditer(text)) for text in (before, after))
    was, now = ([canonical(token[0]) for token in tokens] for tokens in (old, new))
    matcher = SequenceMatcher(None, was, now, autojunk=len(now) > _MOST_EXACT_TOKENS)
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    return (
        _cut(before, (token.span() for _, start, end, _, _ in edits for token in old[start:end])),
        _cut(after, (token.span() for _, _, _, start, end in edits for token in new[start:end])),
    )


def _cut(text: str, spans: Iterable[tuple[int, int]]) -> Marked:
    """Marks that touch, or have only a space between them, become one."""
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        if pieces and text[done:start] in ("", " "):
            pieces[-1] += text[done:end]
        else:
            pieces += [text[done:start], text[start:end]]
        done = end
    return (*pieces, text[done:]) if text else ()
