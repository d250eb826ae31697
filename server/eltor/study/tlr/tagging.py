"""English words with their parts of speech."""

import re
from typing import NamedTuple

from textblob.en import parser

from eltor.study.tlr.rules import PARTS_OF_SPEECH
from eltor.text.terms import WORD

_TOKEN = re.compile(rf"{WORD.pattern}|[.,;:!?()]")
_FORMS_OF_BE = {"be", "is", "are", "was", "were", "been", "being"}
_BY_TAG = {
    "NN": "noun", "FW": "noun", "VB": "verb", "MD": "modal", "JJ": "adjective", "RB": "adverb", "RP": "adverb",
    "DT": "article", "IN": "preposition", "TO": "preposition", "CD": "number",
    "VBN": "participle", "VBD": "participle", "VBG": "participle", "PRP$": "article",
}  # fmt: skip


class Tagged(NamedTuple):
    words: list[str]
    parts: str
    """A letter for each word, as in `PARTS_OF_SPEECH`."""


def tag(text: str) -> Tagged:
    words = _TOKEN.findall(text)
    parts, after_modal = [], False
    for word, penn in parser.find_tags(words):
        part = "be" if word.lower() in _FORMS_OF_BE else _BY_TAG.get(penn) or _BY_TAG.get(penn[:2], "other")
        # The tagger knows each word's commonest use only, which makes "shall open" end in an adjective.
        if after_modal and part in ("noun", "adjective", "participle"):
            part = "verb"
        after_modal = part == "modal" or (after_modal and part == "adverb")
        parts.append(PARTS_OF_SPEECH[part])
    return Tagged(words, "".join(parts))
