"""Shallow grammar: what surrounds each word, and what sort of statement a requirement is."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from eltor.learning.arrays import Floats, Ints

_LANGUAGES: dict[str, Any] = tomllib.loads(files("eltor.text").joinpath("languages.toml").read_text("utf-8"))

SORTS = ("break", "comma", "content", "other", *_LANGUAGES["english"]["sorts"])
"""What can stand before or after a word."""

_NEVER = "(?!)"
_SENTENCE_END = re.compile(r"[.!?;:]\W*\s|\n")
_LIST_MARKER = re.compile(r"\s*(?:[-•*–]|\(?\w{1,3}\))\s")
_QUOTES = tuple("\"'`“”‘’„«»")


def function_words(language: str) -> frozenset[str]:
    return frozenset(_LANGUAGES.get(language, {}).get("function_words", "").split())


class Grammar:
    """The cue words of one language."""

    def __init__(self, language: str) -> None:
        table = _LANGUAGES.get(language, {})

        def pattern(form: str, *names: str) -> re.Pattern[str]:
            return re.compile(form % tuple(table.get(name, _NEVER) for name in names), re.IGNORECASE)

        self.sort_of = {
            word: SORTS.index(sort)
            for sort, words in table.get("sorts", {}).items()
            for word in words.split()
        }
        self.subordinators = set(table.get("subordinators", "").split())
        self.clause_openers = self.subordinators | set(table.get("clause_openers", "").split())
        self.defining = pattern(r"[^.;\w]*(?:\w+ ){0,2}(?:%s)", "defining")
        self._refers_back = pattern(r"\W*(?:(?:\w+ ){0,2}\w+, )?(?:(%s)|%s)\b", "pronoun", "demonstrative")
        self._dummy_subject = pattern(r"\W*(?:%s)", "dummy_subject")
        self._informative = pattern(r"\W*(?:%s)\b[^:.]{0,20}:", "informative")
        self._cues = {
            name: re.compile(rf"\b(?:{table.get('cues', {}).get(name, _NEVER)})\b", re.IGNORECASE)
            for name in _LANGUAGES["english"]["cues"]
        }

    def refers_back(self, text: str) -> float:
        """1 if the subject is a pronoun, and a half for "this ..." and "such ..."."""
        back = self._refers_back.match(text)
        return 0 if not back or self._dummy_subject.match(text) else 1 if back[1] else 0.5

    def cues(self, text: str) -> dict[str, float]:
        found = {name: float(bool(pattern.search(text))) for name, pattern in self._cues.items()}
        return found | {
            "refers_back": self.refers_back(text),
            "list_item": bool(_LIST_MARKER.match(text)) or text[:1].islower(),
            "opens_list": text.rstrip().endswith(":") or text.rstrip()[-1:].isalpha(),
            "informative": bool(self._informative.match(text)),
        }


@cache
def grammar(language: str = "english") -> Grammar:
    return Grammar(language)


class Syntax:
    """One value per word of a text."""

    def __init__(
        self, text: str, words: Sequence[re.Match[str]], is_function_word: Sequence[bool], rules: Grammar
    ) -> None:
        lower = [word[0].lower() for word in words]
        edges = [0, *(edge for word in words for edge in word.span()), len(text)]
        gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        breaks = [True, *(gap != " " and bool(_SENTENCE_END.search(gap)) for gap in gaps[1:-1]), True]
        commas = ["," in gap or "(" in gap or ")" in gap for gap in gaps]
        at_break, at_comma, content, other = range(4)
        sorts = [
            rules.sort_of.get(word, other if is_function else content)
            for word, is_function in zip(lower, is_function_word, strict=True)
        ]

        def across(gap: int, word: int) -> int:
            return at_break if breaks[gap] else at_comma if commas[gap] else sorts[word]

        rows, clause_starts = [], []
        lead, subordinate, bracketed = 0, False, False
        for place, word in enumerate(words):
            if breaks[place]:
                lead = 0
            if breaks[place] or commas[place] or lower[place] in rules.clause_openers:
                clause_starts.append(place)
                continues = subordinate and not (breaks[place] or commas[place])
                subordinate = continues or lower[place] in rules.subordinators
            bracketed = (bracketed or "(" in gaps[place]) and ")" not in gaps[place]
            capital = word[0][0].isupper() and not breaks[place]
            quoted = gaps[place].endswith(_QUOTES) and lower[place] != "s"
            glued = (not gaps[place] and place > 0, not gaps[place + 1] and place + 1 < len(words))
            before, after = across(place, place - 1), across(place + 1, place + 1)
            defined = bool(rules.defining.match(text, word.end()))
            rows.append((before, after, lead, subordinate, bracketed, capital, quoted, *glued, defined))
            lead += not is_function_word[place]

        columns: Floats = np.array(rows, np.float32).reshape(-1, 10).T
        self.before, self.after, self.lead, self.subordinate, self.bracketed = columns[:5]
        self.capital, self.quoted, self.glued_before, self.glued_after, self.defined = columns[5:]
        self.clause_starts: Ints = np.array(clause_starts, int)
        self.sentences = sum(breaks) - 1
