"""The terms of the models, each with a number, and the other ways in which a text may write them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count, pairwise
from typing import Any

from eltor.text.terms import WORD, Analyser
from eltor.text.variants import Variants

PADDING = 0
"""The term of no word."""


class Vocabulary:
    """It grows while the models are indexed. The cached properties are for afterwards."""

    def __init__(self, analyser: Analyser, stored: Sequence[Any] = ([""], [""], [], 1)) -> None:
        self.analyser = analyser
        self.spellings: list[str] = list(stored[0])
        """For each term, the first word that gave it."""
        self.numbers: dict[str, int] = dict(zip(stored[1], count()))
        """By stem."""
        self._neighbours: list[tuple[str, str]] = stored[2]
        self.name_count: int = stored[3]
        """The terms of names come first."""
        self._of_text: dict[str, list[int]] = {"": []}

    def stored(self) -> Sequence[Any]:
        return self.spellings, list(self.numbers), self._neighbours, self.name_count

    def add_names(self, names: Sequence[Sequence[str]]) -> list[list[int]]:
        """The term of each of their words."""
        terms = [list(map(self._add, words)) for words in names]
        self._neighbours = sorted({pair for words in names for pair in pairwise(words)})
        self.name_count = len(self.spellings)
        return terms

    def add_text(self, text: str) -> list[int]:
        """The terms of its content words, in order."""
        known = self._of_text
        if (found := known.get(text)) is not None:
            return found
        found = []
        for chunk in text.split():
            if (terms := known.get(chunk)) is None:
                words = [word for word in WORD.findall(chunk) if not self.analyser.is_function_word(word)]
                terms = known[chunk] = list(map(self._add, words))
            found += terms
        return found

    @cached_property
    def variants(self) -> Variants:
        return Variants(self.spellings[1 : self.name_count], self._neighbours, self.analyser)

    @cached_property
    def acronyms(self) -> set[str]:
        return {
            word.lower() for word in self.spellings[: self.name_count] if word.isupper() and len(word) > 1
        }

    @cached_property
    def beginnings(self) -> set[str]:
        """Of the terms: a quick way to rule out that words run together into one."""
        return {stem[:cut] for stem in self.numbers for cut in range(2, min(len(stem), 20) + 1)}

    def _add(self, word: str) -> int:
        term = self.numbers.setdefault(self.analyser.stem(word), len(self.numbers))
        if term == len(self.spellings):
            self.spellings.append(word)
        return term
