"""Normative text that belongs to no requirement."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from eltor.core.source import Code, Problem, Span
from eltor.formats.documents.common.vocabulary import SHALL, says_shall
from eltor.formats.patterns import lazy_pattern

# In quotation marks, in a list of such words, or in a disclaimer, "shall" obliges nobody.
_MENTION = lazy_pattern(
    rf"[\"“„‘'`«]\s?{SHALL}(?: not)?[.,]?\s?[\"”“’'`»]|^{SHALL}(?: not)?$"
    rf"|\bin no event shall\b|\b(?:words?|terms?|verbs?|uses?) {SHALL}\b"
    rf"|\b{SHALL}(?: not)?(?=\s*[./)|…]|,? (?:and|or|is|means|indicates|denotes|statements?|should|must|may)\b)",
    re.IGNORECASE,
)
_EXAMPLE = lazy_pattern(
    r"\b(?:such as|for example|e\.g\.|for instance|phrases?|templates?|patterns?|avoid|instead)(?!\w)",
    re.IGNORECASE,
)
_QUOTATION = lazy_pattern(r'“[^“”]*”|"[^"]*"')
_USE = lazy_pattern(rf"\b{SHALL}\b", re.IGNORECASE)
_QUOTED = 90


class Stray(NamedTuple):
    """A finding that the user may dismiss."""

    message: str
    span: Span
    subject: str

    def problem(self, file: str) -> Problem:
        return Problem(Code.STRAY, file, self.message, self.span, self.subject)


def is_binding(text: str) -> bool:
    """Whether the text uses "shall", rather than talks about the word."""
    if not says_shall(text):
        return False
    if _EXAMPLE.search(text):
        text = _QUOTATION.sub("", text)
    return says_shall(_MENTION.sub("", text))


def stray_text(text: str, span: Span, cause: str = "belongs to no requirement; give it an id") -> Stray:
    subject = " ".join(text.split())
    return Stray(f"{_quotation(subject)} {cause}, or dismiss this", span, subject)


def passed_over(what: str, strays: Sequence[Stray], remedy: str) -> Stray:
    """One finding for a whole document or sheet."""
    first, others = strays[0], len(strays) - 1
    quotation = _quotation(first.subject) + (f" and {others} more like it" if others else "")
    subject = "\n".join(sorted(stray.subject for stray in strays))
    return Stray(
        f"{what} gives no requirements but says {quotation}; {remedy}, or dismiss this", first.span, subject
    )


def _quotation(text: str) -> str:
    """The words around the first "shall"."""
    use = _USE.search(text)
    start = text.rfind(" ", 0, max(use.start() - _QUOTED // 2, 0)) + 1 if use else 0
    end = text.find(" ", start + _QUOTED)
    words = ("… " if start else "") + (text[start:] if end < 0 else f"{text[start:end]} …")
    return f'"{words}"'
