"""Text to terms: identifiers are split, words stemmed, and function words told apart."""

import re
from functools import cache

from eltor.text.grammar import function_words
from eltor.text.stemming import new_stemmer

_UPPER = "".join(letter for letter in map(chr, range(0x530)) if letter.isupper())
_LOWER = rf"[^\W\d_{_UPPER}]"
WORD = re.compile(rf"[{_UPPER}]{{2,}}s?(?!{_LOWER})|[{_UPPER}]?{_LOWER}+|[{_UPPER}]|\d+")
"""Splits `parseXMLFiles2` into parse, XML, Files and 2, and keeps a plural such as `RBCs` whole."""


class Analyser:
    """Turns the words of one language into terms."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._function_words = function_words(language)
        self._stems: dict[str, str] = {}

    def stem(self, word: str) -> str:
        if (stem := self._stems.get(word)) is None:
            # Stemming an acronym would make `SRS` and `SR` one term.
            # A stemmer is cheap to make, and one that is shared between threads is not safe.
            acronym = word.removesuffix("s")
            is_acronym = acronym.isupper() and 1 < len(acronym) <= 4
            stem = acronym.lower() if is_acronym else new_stemmer(self.language).stemWord(word.lower())
            self._stems[word] = stem
        return stem

    def is_function_word(self, word: str) -> bool:
        """`OR` and `IT` in capitals may well be names."""
        return word.lower() in self._function_words and not (word.isupper() and len(word) > 1)

    def terms(self, text: str) -> list[str]:
        """The stems of the content words, in order."""
        return [self.stem(word) for word in WORD.findall(text) if not self.is_function_word(word)]


@cache
def analyser(language: str = "english") -> Analyser:
    return Analyser(language)


def as_words(identifier: str) -> str:
    return " ".join(WORD.findall(identifier))
