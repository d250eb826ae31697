"""A requirement as a tool keeps it, before it has its id and its parts."""

import re
from typing import NamedTuple

from eltor.formats.extras import scripted
from eltor.formats.models.prose import plain_text

_SCRIPT = re.compile(r"<(su[bp])\b[^<>]*>([^<>]*)</\1>", re.IGNORECASE)
_STRUCK = re.compile(r"<(s|strike|del|span(?=[^<>]*line-through))\b[^<>]*>(?:(?!<\1\b).)*?</\1>", re.I | re.S)


class ModelStatement(NamedTuple):
    """An element that its tool keeps as a requirement."""

    element: int
    id: str
    """Empty where the model gives none."""
    text: str
    module: str = ""
    """The imported document, which numbers its requirements from 1."""
    is_note: bool = False
    """Whether the tool calls it a heading or a note."""
    is_deleted: bool = False


def statement_text(marked_up: str) -> str:
    """As it is displayed: 10⁶ stays a million, and what is struck out is gone."""
    if "</" in marked_up:
        marked_up = _SCRIPT.sub(lambda script: scripted(script[2], script[1].lower() == "sup"), marked_up)
        marked_up = _STRUCK.sub("", marked_up)
    return plain_text(marked_up)
