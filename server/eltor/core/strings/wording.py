"""Text without the differences that saving it again makes.

Link files hold fingerprints of this form, so a change here turns users' links suspect.
"""

import re
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from unicodedata import normalize

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u00ad\u200b\u2060\ufeff\u200e\u200f")
    | dict.fromkeys("‘’‚‛", "'")
    | dict.fromkeys("“”„‟", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | {"…": "..."}
)
# Thai, Chinese and Japanese put no spaces between words, so their lines may be wrapped anywhere.
_LETTER = r"[^\W\u0e00-\u0e7f\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]"


@cache
def _idle_space(letter: str) -> re.Pattern[str]:
    return re.compile(rf" (?!(?<={letter} ){letter}|(?<=\d[.,] )\d)")


def canonical(text: str) -> str:
    """Lines get wrapped after hyphens too, so a space counts only between words and in a list of numbers."""
    if not text.isascii():
        text = normalize("NFC", text.translate(_TYPOGRAPHY))
    elif text.isalnum():
        return text
    # For ASCII both mean the same, and the first is much quicker.
    return _idle_space("[0-9A-Z_a-z]" if text.isascii() else _LETTER).sub("", " ".join(text.split()))


def digest(lines: Iterable[str]) -> str:
    return sha256("\n".join(lines).encode(errors="backslashreplace")).hexdigest()[:16]
