"""Phrases that mean the same: the glossary, and the acronyms that documents and models define."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from eltor.text.terms import WORD, Analyser

Phrase = tuple[str, ...]
"""The stems of consecutive content words."""
Definition = tuple[str, str]

_ACRONYM = r"[A-ZÄÖÜ][A-Za-z]?[A-ZÄÖÜ][A-Za-zÄÖÜ]{0,5}"
_ACRONYM_AFTER_MEANING = re.compile(rf"(?:\(|\b[A-Z][a-z]+ (?=[A-Z]{{3}}))({_ACRONYM})\b")
_ACRONYM_THEN_MEANING = re.compile(rf"\b({_ACRONYM})\s*(?:[(:=|\t–—]|\s-\s)\s*([^\W\d][\w /-]{{4,80}})")
_MAX_MEANING_LENGTH = 120


def definitions(text: str, analyser: Analyser) -> Iterator[Definition]:
    """Finds "Movement Authority (MA)", "MA (Movement Authority)" and the glossary line "MA: Movement Authority"."""
    for match in _ACRONYM_AFTER_MEANING.finditer(text):
        before = WORD.findall(text[max(0, match.start(1) - _MAX_MEANING_LENGTH) : match.start(1)])
        endings = (before[-count:] for count in range(2, 2 * len(match[1]) + 1))
        yield from _first_that_spells(match[1], endings, analyser)
    for match in _ACRONYM_THEN_MEANING.finditer(text):
        after = WORD.findall(match[2])
        yield from _first_that_spells(
            match[1], (after[:count] for count in range(2, len(after) + 1)), analyser
        )


def _first_that_spells(
    acronym: str, phrases: Iterable[list[str]], analyser: Analyser
) -> Iterator[Definition]:
    letters = acronym.removesuffix("s").lower()
    for words in phrases:
        content = [word for word in words if not analyser.is_function_word(word)]
        if letters in (initials(words), initials(content)) and acronym not in words:
            yield acronym, " ".join(words)
            return


def initials(words: Iterable[str]) -> str:
    return "".join(word[0] for word in words).lower()


class Aliases:
    def __init__(self, pairs: Iterable[Sequence[str]], analyser: Analyser) -> None:
        self._by_first_stem: dict[str, set[tuple[Phrase, Phrase]]] = defaultdict(set)
        for pair in pairs:
            one, other = (tuple(analyser.terms(phrase)) for phrase in pair)
            if one and other:
                self._by_first_stem[one[0]].add((one, other))
                self._by_first_stem[other[0]].add((other, one))

    def within(self, stems: Sequence[str]) -> Iterator[tuple[range, Phrase]]:
        """Each run of `stems` that has an alias, with that alias."""
        for start, stem in enumerate(stems):
            for phrase, alias in sorted(self._by_first_stem.get(stem, ())):
                if tuple(stems[start : start + len(phrase)]) == phrase:
                    yield range(start, start + len(phrase)), alias


def glossary_pairs(glossary: Mapping[str, Sequence[str]]) -> Iterator[Definition]:
    for term, synonyms in glossary.items():
        group = [term, *synonyms]
        yield from ((one, other) for place, one in enumerate(group) for other in group[:place])
