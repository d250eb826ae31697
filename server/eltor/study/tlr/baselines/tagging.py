"""English words with their parts of speech. nltk's trained taggers need a download; TextBlob ships a lexicon."""

from nltk.tokenize import RegexpTokenizer
from textblob.en import parser

from eltor.text.terms import WORD

_TOKENISER = RegexpTokenizer(rf"{WORD.pattern}|[.,;:!?()]")
_FORMS_OF_BE = {"be", "is", "are", "was", "were", "been", "being"}
_BY_TAG = {
    "NN": "noun", "FW": "noun", "VB": "verb", "MD": "modal", "JJ": "adjective", "RB": "adverb", "RP": "adverb",
    "DT": "article", "IN": "preposition", "TO": "preposition", "CD": "number",
    "VBN": "participle", "VBD": "participle", "VBG": "participle", "PRP$": "article",
}  # fmt: skip


def tag(text: str) -> tuple[list[str], list[str]]:
    """The words, and for each one of `PARTS_OF_SPEECH`."""
    words = _TOKENISER.tokenize(text)
    parts, after_modal = [], False
    for word, penn in parser.find_tags(words):
        part = "be" if word.lower() in _FORMS_OF_BE else _BY_TAG.get(penn) or _BY_TAG.get(penn[:2], "other")
        # The tagger knows each word's commonest use only, which makes "shall open" end in an adjective.
        if after_modal and part in ("noun", "adjective", "participle"):
            part = "verb"
        after_modal = part == "modal" or (after_modal and part == "adverb")
        parts.append(part)
    return words, parts
