"""Bytes to text."""

import codecs
import re

from eltor.formats.unreadable import UnreadableError

_CODE_PAGES = (*(f"cp{number}" for number in (932, 949, 950, *range(1250, 1258))), "gb18030")
_OF_NO_LANGUAGE = bytes(range(128)) + "°±²³µ§¼½×€£®™‰–—‘’“”…•\xa0".encode("cp1252")
_CONFLICT = re.compile(r"^(?:<{7}|>{7}) \S", re.MULTILINE)


def decode(data: bytes, lenient: bool = False) -> str:
    """The text without its byte order mark. Line ends stay as they are.

    `lenient` is for text that the user cannot save again: what cannot be read becomes U+FFFD.
    """
    try:
        text = data.decode()
    except UnicodeDecodeError:
        try:
            text = data.decode(_encoding(data), "replace" if lenient else "strict")
        except UnicodeDecodeError as error:
            message = "this line holds bytes that do not fit the file's encoding; mend it and save as UTF-8"
            raise UnreadableError(message, data.count(b"\n", 0, error.start)) from error
    if "\0" in text and not lenient:
        line = len(split_lines(text[: text.index("\0")])) - 1
        raise UnreadableError("this line holds a NUL character; remove it, or save the file as UTF-8", line)
    return text.removeprefix("\ufeff")


def _encoding(data: bytes) -> str:
    """Of what is not valid UTF-8."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # For the sake of one pasted byte, a code page would garble all the rest of a file in UTF-8.
    as_utf8 = data.decode(errors="replace")
    if len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) >= 2 * as_utf8.count("\ufffd"):
        return "utf-8"
    # With so few letters to go by, the library takes "5 °C" for Korean.
    if len(set(data.translate(None, _OF_NO_LANGUAGE))) < 3:
        return "cp1252"
    from chardet import detect

    # Pages of English would drown the few lines that tell.
    telling = b"\n".join(line for line in data.split(b"\n") if not line.isascii())
    return detect(telling, include_encodings=_CODE_PAGES, compat_names=False)["encoding"] or "utf-8"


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
