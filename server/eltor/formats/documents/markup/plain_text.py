"""Plain text, where only capitals, numbers and underlines make a heading."""

import re

from eltor.formats.documents.common.vocabulary import says_shall, states_obligation
from eltor.formats.documents.markup.inline import InlineText
from eltor.formats.documents.markup.scanner import Scanner
from eltor.formats.extras import alignment
from eltor.formats.patterns import lazy_pattern

_HASHED = lazy_pattern(r"(#{1,6}) +(.+)")
_RECENT = 30
_NUMBERED = lazy_pattern(r"(\d+(?:\.\d+)*)\.?\s+[^\W\d_a-z].{0,60}(?<![.,;:])")


class PlainTextScanner(Scanner):
    """No character is markup."""

    _chapter: int | None = None
    _has_capitals = False

    def plain(self, source: str) -> InlineText:
        # A tab or a wide gap parts an id from its text, as a colon does elsewhere.
        text = " ".join(source.split())
        gap = re.match(r"(\S+)(?:\t| {2}|\n)", source)
        is_spaced = "\n" in source and ("   " in source or "\t" in source)
        columns = alignment(source.split("\n")) if is_spaced and not says_shall(text) else ()
        return tuple.__new__(InlineText, (text, gap[1] if gap else "", columns))

    def construct(self, number: int, end: int, content: str, column: int) -> int | None:
        is_guess = False
        if hashed := _HASHED.fullmatch(content):
            level, title = len(hashed[1]), hashed[2]
        elif self.in_paragraph or states_obligation(content) or self._is_continued(number, end):
            return None
        elif numbered := _NUMBERED.fullmatch(content):
            level, title = numbered[1].count(".") + 1, content
            chapter = int(numbered[1].partition(".")[0][:9])
            is_guess = self._has_ids() if self._chapter is None else chapter - self._chapter not in (0, 1)
            self._chapter = self._chapter if is_guess else chapter
        elif (
            content.isupper()
            and re.fullmatch(r"[^\W\d_]+(?:[ /&-]+[^\W\d_]+){0,7}:?", content)
            and not self.ids.is_id(content)
        ):
            level, title = 1, content
            is_guess = not self._has_capitals and self._has_ids()
            self._has_capitals = not is_guess
        else:
            return None
        self.add_heading(level, title, self.span(number, column, number), is_guess)
        return number + 1

    def _has_ids(self) -> bool:
        """Whether a requirement may stand above. A style of heading that comes before any is the document's own."""
        return any(self.ids.lead(block.text, block.emphasised) for block in self.blocks[-_RECENT:])

    def _is_continued(self, number: int, end: int) -> bool:
        """By the rest of a sentence, or by an underline."""
        below = self.lines[number + 1].strip() if number + 1 < end else ""
        return below[:1].islower() or below.startswith(("===", "---"))
