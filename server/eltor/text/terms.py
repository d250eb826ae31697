"""Text to terms: identifiers are split, words stemmed, and function words told apart."""

import re
from functools import cache

import Stemmer

_UPPER = "".join(letter for letter in map(chr, range(0x530)) if letter.isupper())
_LOWER = rf"[^\W\d_{_UPPER}]"
WORD = re.compile(rf"[{_UPPER}]{{2,}}s?(?!{_LOWER})|[{_UPPER}]?{_LOWER}+|[{_UPPER}]|\d+")
"""Splits `parseXMLFiles2` into parse, XML, Files and 2, and keeps a plural such as `RBCs` whole."""

_FUNCTION_WORDS = {
    "english": """a about after all also an and another any are as at be because been before being between both but
        by can could did do does each either etc every for from had has have he her his how however if in into is it
        its may might must of on one only onto or other our s shall she should so some such than that the their them
        then there these they this those through to until upon us was we were what when whenever where whether which
        while who whose will with within would you your""",
    "german": """aber alle als am an auch auf aus bei beim bis da darf das dass dem den der des die diese dieser
        dieses durch dürfen ein eine einem einen einer eines er es falls für haben hat ihre im in ist jede jeder
        jedes kann können mit muss müssen nach oder sein seine sich sie sind so sobald soll sollen sollte um und vom
        von vor wenn werden wie wird wurde zu zum zur über""",
    "spanish": """a al cada como con cuando de debe deben deberá deberán del el ella en entre es esta este esto
        está están ha han hasta la las le lo los o para pero podrá por puede pueden que se ser será si sobre son su
        sus tiene todas todos un una uno y""",
    "french": """a au aux avec ce ces cette chaque d dans de des devra doit doivent du elle en est et il l la le les
        leur lorsque ou par peut pour qu quand que qui sa se ses si son sont sur un une à être""",
}


class Analyser:
    """Turns the words of one language into terms."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._function_words = frozenset(_FUNCTION_WORDS.get(language, "").split())
        self._stems: dict[str, str] = {}

    def stem(self, word: str) -> str:
        if (stem := self._stems.get(word)) is None:
            # Stemming an acronym would make `SRS` and `SR` one term.
            # A stemmer is cheap to make, and one that is shared between threads is not safe.
            acronym = word.removesuffix("s")
            is_acronym = acronym.isupper() and 1 < len(acronym) <= 4
            stem = (
                acronym.lower() if is_acronym else Stemmer.Stemmer(self._language, 0).stemWord(word.lower())
            )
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
