"""One text, read against the vocabulary of the models."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from eltor.learning.arrays import Ints
from eltor.recovery.index.targets import TargetIndex
from eltor.text.aliases import Aliases, initials
from eltor.text.grammar import Syntax, grammar
from eltor.text.terms import WORD
from eltor.text.variants import AS_GOOD_AS_EXACT

MAX_WORDS = 400
"""Only the start of a longer text is read."""

_ALIAS, _INITIALS = 0.95, 0.7
_LONGEST_ACRONYM = 5


class Statement:
    """The words of a requirement or a heading, and the terms of the models that they may stand for."""

    def __init__(self, text: str, targets: TargetIndex, aliases: Aliases) -> None:
        self._targets = targets
        words = list(WORD.finditer(text))[:MAX_WORDS]
        self.text = text[: words[-1].end() + 1] if len(words) == MAX_WORDS else text
        self.words = [word[0] for word in words]
        self.is_function_word = [targets.analyser.is_function_word(word) for word in self.words]
        self._stems = [targets.analyser.stem(word) for word in self.words]
        self.content = [place for place, is_function in enumerate(self.is_function_word) if not is_function]
        self.stems = [self._stems[place] for place in self.content]
        self._grammar = grammar(targets.analyser.language)
        self.refers_back = self._grammar.refers_back(self.text)

        vocabulary = targets.vocabulary.numbers
        self.matches = [
            (at, vocabulary[stem], s) for at, stem, s in self._readings(aliases) if stem in vocabulary
        ]
        """A word's place, a term of the models that it may stand for, and how surely."""
        strongest: dict[int, float] = {}
        for _, term, strength in self.matches:
            strongest[term] = max(strongest.get(term, 0), strength)
        self.terms = np.array(list(strongest), np.int32)
        self.strengths = np.array(list(strongest.values()), np.float32)

        matched = {place for place, _, strength in self.matches if strength > 0.6}
        self.foreign = len({self._stems[place] for place in self.content if place not in matched})
        """How many of its terms the models do not have."""

    @cached_property
    def pairs(self) -> Ints:
        """Of consecutive terms, as the targets number them."""
        numbers = self._targets.vocabulary.numbers
        return self._targets.pairs_among(np.array([numbers.get(stem, -1) for stem in self.stems], int))

    @cached_property
    def syntax(self) -> Syntax:
        return Syntax(
            self.text, list(WORD.finditer(self.text))[:MAX_WORDS], self.is_function_word, self._grammar
        )

    @cached_property
    def cues(self) -> dict[str, float]:
        return self._grammar.cues(self.text)

    @property
    def content_words(self) -> list[str]:
        return [self.words[place].lower() for place in self.content]

    def _readings(self, aliases: Aliases) -> Iterator[tuple[int, str, float]]:
        vocabulary, words, content = self._targets.vocabulary, self.words, self.content
        for place, stem in enumerate(self._stems):
            yield place, stem, 1.0
        for place in content:
            for stem, strength in vocabulary.variants.of(words[place]).items():
                yield place, stem, strength
        for place, (first, second) in enumerate(pairwise(words)):
            if not self.is_function_word[place] and (first + second[0]).lower() in vocabulary.beginnings:
                stem = vocabulary.analyser.stem((first + second).lower())
                yield from ((place, stem, AS_GOOD_AS_EXACT), (place + 1, stem, AS_GOOD_AS_EXACT))
        for run, alias in aliases.within(self.stems):
            yield from ((content[place], stem, _ALIAS) for place in run for stem in alias)
        letters = initials(words[place] for place in content)
        for start in range(len(content)):
            for end in range(start + 2, min(start + _LONGEST_ACRONYM, len(content)) + 1):
                if (acronym := letters[start:end]) not in vocabulary.beginnings:
                    break
                if acronym in vocabulary.acronyms and self._spells_out(content[start:end]):
                    yield from ((place, acronym, _INITIALS) for place in content[start:end])

    def _spells_out(self, places: list[int]) -> bool:
        """Two or three initials coincide with some acronym too often, unless the words are written as a name."""
        capitals = sum(self.words[place][0].isupper() and not self.words[place].isupper() for place in places)
        adjacent = places[-1] - places[0] == len(places) - 1
        return capitals == len(places) or (adjacent and len(places) > 3) or (adjacent and capitals >= 2)
