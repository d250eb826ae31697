"""Shallow grammar: what surrounds each word, and what sort of statement a requirement is.

The cue words are English, with the commonest German and Spanish ones. A missing cue only leaves a feature at zero.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise

import numpy as np

from eltor.learning.arrays import Floats, Ints


class Neighbour(IntEnum):
    """The sort of word before or after another."""

    BREAK = 0
    COMMA = 1
    CONTENT = 2
    INDEFINITE = 3
    UNIVERSAL = 4
    DEFINITE = 5
    CONJUNCTION = 6
    OF = 7
    PREPOSITION = 8
    COPULA = 9
    AUXILIARY = 10
    OTHER = 11


_NEIGHBOURS = {
    word: sort
    for sort, words in {
        Neighbour.INDEFINITE: "a an ein eine einen un una",
        Neighbour.UNIVERSAL: "each every all any jede jeder jedes alle cada",
        Neighbour.DEFINITE: "the this these that its their der die das den dem el la los las",
        Neighbour.CONJUNCTION: "and or und oder y o",
        Neighbour.OF: "of s des von de del",
        Neighbour.PREPOSITION: "in into on at to from by with for as through within im zu mit für aus en con por",
        Neighbour.COPULA: "is are be been was were being ist sind wird werden es son",
        Neighbour.AUXILIARY: "has have shall must should may can will hat muss soll kann tiene debe puede",
    }.items()
    for word in words.split()
}
_SUBORDINATORS = {
    "if",
    "when",
    "whenever",
    "once",
    "after",
    "while",
    "until",
    "upon",
    "unless",
    "wenn",
    "cuando",
}
_CLAUSE_OPENERS = _SUBORDINATORS | {
    "and",
    "or",
    "but",
    "then",
    "which",
    "otherwise",
    "before",
    "und",
    "oder",
    "y",
}
_SENTENCE_END = re.compile(r"[.!?;:]\W*\s|\n")
_DEFINES = re.compile(
    r"[^.;\w]*(?:\w+ ){0,2}(?:(?:is|are) (?:an?|the|another)|represent|denote|refers? to|(?:act|serve)s? as|means)"
)
_QUOTES = "\"'`“”‘’„«»"

_CUES = {
    name: re.compile(rf"\b(?:{words})\b", re.IGNORECASE)
    for name, words in {
        "obligation": "shall|must|should|has to|have to|needs? to|muss|müssen|soll|sollen|debe|deben|deberá",
        "permission": "may|can|could|might|optionally|kann|darf|puede",
        "condition": "if|in case|unless|depending|wenn|falls|si",
        "choice": "either|whether|or|decides?|alternatively|entweder|oder|ob",
        "other_branch": "otherwise|else|if not|instead|sonst|andernfalls",
        "concurrency": "meantime|meanwhile|parallel|concurrently|simultaneously|at the same time|while|any order",
        "completion": "once|after|when|as soon as|upon|nachdem|sobald|cuando",
        "sequence": "then|afterwards?|next|subsequently|first|finally|dann|danach|luego",
        "beginning": "starts?|begins?|triggered|initiated|whenever",
        "ending": "ends?|finish(?:es|ed)?|complete[sd]?|terminate[sd]?",
        "quantity": r"one|many|more|several|multiple|zero|exactly|at least|at most|any number|\d",
        "possession": "has|have|contains?|includes?|composed|consists?|hat|tiene",
        "definition": "(?:is|are) an?|represents?|denotes?|refers? to|(?:kind|type)s? of|called|named|known as",
    }.items()
}
_PRONOUN = "it|its|they|their|he|she|es|er|sie|ella|ello"
_REFERS_BACK = re.compile(
    rf"\W*(?:(?:\w+ ){{0,2}}\w+, )?(?:({_PRONOUN})|this|these|such|dies\w*|est[aeo]s?)\b", re.I
)
_DUMMY_SUBJECT = re.compile(r"\W*it (?:shall|must|should|is)(?: not)?(?: be)? (?:possible|necessary)", re.I)
_LIST_MARKER = re.compile(r"\s*(?:[-•*–]|\(?\w{1,3}\))\s")
_INFORMATIVE = re.compile(
    r"\W*(?:notes?|examples?|justification|rationale|remark|comment|hinweis|anmerkung|beispiel|nota|ejemplo)"
    r"\b[^:.]{0,20}:",
    re.IGNORECASE,
)


class Syntax:
    """One value per word of a text."""

    def __init__(self, text: str, words: Sequence[re.Match[str]], is_function_word: Sequence[bool]) -> None:
        lower = [word[0].lower() for word in words]
        edges = [0, *(edge for word in words for edge in word.span()), len(text)]
        gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        breaks = [True, *(bool(_SENTENCE_END.search(gap)) for gap in gaps[1:-1]), True]
        commas = [any(mark in gap for mark in ",()") for gap in gaps]
        sorts = [
            _NEIGHBOURS.get(word, Neighbour.OTHER if is_function else Neighbour.CONTENT)
            for word, is_function in zip(lower, is_function_word, strict=True)
        ]

        def across(gap: int, word: int) -> Neighbour:
            return Neighbour.BREAK if breaks[gap] else Neighbour.COMMA if commas[gap] else sorts[word]

        rows, clause_starts = [], []
        lead, subordinate, bracketed = 0, False, False
        for place, word in enumerate(words):
            if breaks[place]:
                lead = 0
            if breaks[place] or commas[place] or lower[place] in _CLAUSE_OPENERS:
                clause_starts.append(place)
                continues = subordinate and not (breaks[place] or commas[place] or lower[place] == "then")
                subordinate = continues or lower[place] in _SUBORDINATORS
            bracketed = (bracketed or "(" in gaps[place]) and ")" not in gaps[place]
            capital = word[0][0].isupper() and not breaks[place]
            quoted = any(mark in gaps[place][-1:] for mark in _QUOTES) and lower[place] != "s"
            glued = (not gaps[place] and place > 0, not gaps[place + 1] and place + 1 < len(words))
            before, after = across(place, place - 1), across(place + 1, place + 1)
            defined = bool(_DEFINES.match(text, word.end()))
            rows.append((before, after, lead, subordinate, bracketed, capital, quoted, *glued, defined))
            lead += not is_function_word[place]
        columns: Floats = np.array(rows, np.float32).reshape(-1, 10).T
        self.before, self.after, self.lead, self.subordinate, self.bracketed = columns[:5]
        self.capital, self.quoted, self.glued_before, self.glued_after, self.defined = columns[5:]
        self.clause_starts: Ints = np.array(clause_starts, int)
        self.sentences = sum(breaks) - 1
        bounds = [*(words[start].start() for start in clause_starts), len(text)]
        self.clauses = [text[start:end].strip(" ,.;:()\n") for start, end in pairwise(bounds)]


def refers_back(text: str) -> float:
    """1 if the subject is a pronoun, and a half for "this ..." and "such ..."."""
    back = _REFERS_BACK.match(text)
    return 0 if not back or _DUMMY_SUBJECT.match(text) else 1 if back[1] else 0.5


def cues(text: str) -> dict[str, float]:
    found = {name: float(bool(pattern.search(text))) for name, pattern in _CUES.items()}
    return found | {
        "refers_back": refers_back(text),
        "list_item": bool(_LIST_MARKER.match(text)) or text[:1].islower(),
        "opens_list": text.rstrip().endswith(":") or text.rstrip()[-1:].isalpha(),
        "informative": bool(_INFORMATIVE.match(text)),
    }
