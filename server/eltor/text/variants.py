"""The other ways in which a model's names may write a word: cut short, without vowels, mistyped, run together."""

import re
from collections import defaultdict
from collections.abc import Iterable

from eltor.text.terms import Analyser

_VOWEL = re.compile("[aeiouyäöüáéíóú]")
_MAX_WORD_LENGTH = 40

AS_GOOD_AS_EXACT = 0.97
_TYPO, _PREFIX, _SKELETON, _PART = 0.8, 0.7, 0.55, 0.5


class Variants:
    def __init__(
        self, words: Iterable[str], neighbours: Iterable[tuple[str, str]], analyser: Analyser
    ) -> None:
        """`neighbours` are the pairs of words that follow each other in a name."""
        self._analyser = analyser
        self._stems: set[str] = set()
        self._one_letter_off: dict[str, set[str]] = defaultdict(set)
        self._holders: dict[str, set[str]] = defaultdict(set)
        self._skeletons: dict[str, list[str]] = defaultdict(list)
        self._found: dict[str, dict[str, float]] = {}
        self._parts: dict[str, set[str]] = defaultdict(set)
        for pair in neighbours:
            if not any(word.isdigit() for word in pair):
                self._parts[analyser.stem("".join(pair).lower())].update(map(analyser.stem, pair))
        for word in words:
            stem = analyser.stem(word)
            if not 1 < len(stem) <= _MAX_WORD_LENGTH or stem.isdigit() or analyser.is_function_word(word):
                continue
            self._stems.add(stem)
            for shortened in _deletions(word.lower()) | _deletions(stem):
                self._one_letter_off[shortened].add(stem)
            for cut in range(4, len(stem)):
                self._holders[stem[:cut]].add(stem)
            for cut in range(4, len(word) - 2):
                self._holders[analyser.stem(word[-cut:].lower())].add(stem)
            if len(stem) <= 4 and not _VOWEL.search(stem[1:]):
                self._skeletons[stem[0]].append(stem)

    def of(self, word: str) -> dict[str, float]:
        """The stems in names that may stand for `word`, each with a strength below an exact match's 1."""
        if (found := self._found.get(word)) is None:
            found = self._found[word] = self._search(word) if 2 < len(word) <= _MAX_WORD_LENGTH else {}
        return found

    def _search(self, word: str) -> dict[str, float]:
        stem, lower = self._analyser.stem(word), word.lower()
        found = [(part, AS_GOOD_AS_EXACT) for part in self._parts.get(stem, ())]
        for shortened in _deletions(lower) | _deletions(stem):
            found += [(other, _TYPO) for other in self._one_letter_off.get(shortened, ())]
        for cut in range(3, len(lower)):
            if lower[:cut] in self._stems:
                found.append((lower[:cut], _PREFIX if cut > 3 else _PART))
            if cut > 3 and lower[-cut:] in self._stems:
                found.append((lower[-cut:], _PART))
        found += [
            (other, _PREFIX if other.startswith(stem) else _PART) for other in self._holders.get(stem, ())
        ]
        for skeleton in self._skeletons.get(lower[0], ()):
            letters = iter(lower)
            if len(lower) > len(skeleton) + 1 and all(letter in letters for letter in skeleton):
                # Two consonants fit too many words to count for much.
                found.append((skeleton, _SKELETON if len(skeleton) > 2 else _SKELETON / 2))
        strongest_last = sorted(found, key=lambda match: (match[1], match[0]))
        return {other: strength for other, strength in strongest_last if other != stem}


def _deletions(word: str) -> set[str]:
    """Two long words share one of these when a letter was added, dropped, changed or swapped."""
    if len(word) < 6:
        return set()
    return {word, *(word[:place] + word[place + 1 :] for place in range(1, len(word)))}
