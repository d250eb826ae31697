"""Puts users' text into hovers, titles and messages so that it stays text."""

import re
from collections.abc import Iterable
from pathlib import Path

from eltor.core.strings import phrases

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
# VS Code draws `$(name)` in a title as an icon, and `[a](command:b)` in a message as a link that runs b.
_OPENS_ICON_OR_LINK = re.compile(r"(?<=[$\]])\(")
# No more than is needed, because some editors show the backslashes. The last three start a bare address.
_MARKDOWN = re.compile(r"[\\`*\[\]<>&~|$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|@", re.IGNORECASE)


def one_line(text: str, width: int = 1000) -> str:
    """For a title or a message."""
    return phrases.shortened(_OPENS_ICON_OR_LINK.sub(" (", _BLANKS.sub(" ", text)), width)


def listed(names: Iterable[str], most: int = 3) -> str:
    return one_line(phrases.listed(names, most))


class PlainText:
    """The pieces of a hover, for an editor that shows no Markdown."""

    line_break = "\n  "

    def text(self, text: str) -> str:
        return one_line(text)

    def strong(self, text: str) -> str:
        return self.text(text)

    def aside(self, text: str) -> str:
        return self.text(text)

    def link(self, text: str, path: Path, line: int) -> str:
        return self.text(f"{text} ({path.name}:{line + 1})")


class Markdown(PlainText):
    """Escapes inline syntax only, so users' text must not start a line."""

    line_break = "  \n  "

    def text(self, text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", one_line(text))

    def strong(self, text: str) -> str:
        return f"**{self.text(text)}**"

    def aside(self, text: str) -> str:
        return f"*{self.text(text)}*"

    def link(self, text: str, path: Path, line: int) -> str:
        return f"[{self.text(text)}]({path.as_uri()}#L{line + 1})"
