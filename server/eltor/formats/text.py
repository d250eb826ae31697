"""Bytes to text."""

import math
import re

from charset_normalizer import from_bytes

from eltor.formats.patterns import lazy_pattern
from eltor.formats.unreadable import UnreadableError, refuse_lfs_pointer

_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_GARBLED = 0.45
"""Cyrillic, Greek or East Asian text that is read as Windows-1252 looks at least this disorderly."""
_DOUBTFUL = lazy_pattern(
    r"[^\0-\x7f\xa0\xadáâäçéëíîóôöúüßÁÄÇÉËÍÎÓÔÖÚÜ°±µ²³§©®™×€„“”‘’«»–—…•·]|(?<!m)³|â€"
    r"|(?<![^\W\d_])(?![×÷])[À-ÿ]+(?![^\W\d_])"
)
"""What stands for other letters in the other Windows code pages, and words without an ASCII letter."""
_CONFLICT = lazy_pattern(r"^(?:<{7}|>{7}) \S", re.MULTILINE)


def decode(data: bytes) -> str:
    """The text without its byte order mark. Line ends stay as they are."""
    refuse_lfs_pointer(data)
    # The first encoding that fits is taken. Ranked by how plausible the text looks, one valid UTF-8 file in
    # fifty came out as Windows-1252.
    matches = from_bytes(data, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or (match.encoding == "cp1252" and match.chaos > _GARBLED):
        raise UnreadableError("the file is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    text = str(match)
    if "\0" in text:
        line = len(split_lines(text[: text.index("\0")])) - 1
        raise UnreadableError("this line holds a NUL character; remove it, or save the file as UTF-8", line)
    return text


def doubt_about_encoding(data: bytes, text: str) -> re.Match[str] | None:
    """Where `text`, decoded from `data`, may be garbled. A file that is not Unicode names no code page."""
    return _DOUBTFUL.search(text) if len(text) == len(data) and not text.isascii() else None


def split_lines(text: str) -> list[str]:
    """The lines as editors count them: `str.splitlines` also breaks at form feeds and U+2028."""
    return unify_line_ends(text).split("\n")


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def refuse_merge_conflict(text: str) -> None:
    """`text` has unified line ends."""
    conflict = _CONFLICT.search(text) if "<<<<<<<" in text or ">>>>>>>" in text else None
    if conflict:
        raise UnreadableError(
            "the file holds a git merge conflict; resolve it", text.count("\n", 0, conflict.start())
        )
