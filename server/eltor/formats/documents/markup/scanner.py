"""Lines to blocks: the paragraphs, lists, underlined headings and tables of every text markup.

A full CommonMark or docutils parse takes several times as long, which would be felt on each keystroke,
and tells no columns.
"""

from collections.abc import Sequence
from typing import Self

from eltor.core.source import Span
from eltor.formats.documents.common.ids import CLAUSE_NUMBER, Ids, series_of
from eltor.formats.documents.common.strays import Stray
from eltor.formats.documents.common.vocabulary import reads_like_title
from eltor.formats.documents.markup.inline import InlineText
from eltor.formats.documents.prose.blocks import Block, aside, labelled_value
from eltor.formats.documents.prose.definitions import key
from eltor.formats.extras import Extra, alignment, code_spacing, indentation
from eltor.formats.patterns import lazy_pattern
from eltor.formats.tables import SourceRow
from eltor.formats.unreadable import UnreadableError

_BULLET = lazy_pattern(r"(?:[-*+•‣◦▪–]|#\.|(\d{1,4})[.)]|\(?[a-z]\))(?:\s+|$)")
_ADORNMENT = lazy_pattern(r"([-=~^\"'`#*+_.:])\1{2,}")
_TABLE_RULE = lazy_pattern(r"\s*\|?\s*:?-+:?\s*(?:\|\s*(?::?-+:?\s*)?)+")
_CELL_BORDER = lazy_pattern(r"(?<!\\)\|")
_CLAUSE = lazy_pattern(rf"(?=\S*\d\.\d){CLAUSE_NUMBER}\.?\s+[^\W\d]")
_ID_OR_FIELD = lazy_pattern(r"\S*[\d_-]|.{0,36}?:(?!//)|\S+ #?\d")
_SENTENCE_START = lazy_pattern(r"(?:The|An?|When|If|While|Each|Every|All|It) ")
_STRING = lazy_pattern(r'"[^"\n]*+"')
_MOST_ASIDES = 30
_LISTED_RELATION = lazy_pattern(r"\*\*Type\*\*: (?:Parent|Child|File)\b")
"""StrictDoc's, whose next line holds another requirement's id."""
_SENTENCE_ENDS = (".", ":", ";", "!", "?", "\\", "。")


class Scanner:
    """Subclasses add their own constructs in `construct` and their inline markup in `plain`."""

    def __init__(self, lines: Sequence[str], ids: Ids) -> None:
        self.lines = lines
        self.ids = ids
        self.blocks: list[Block] = []
        self.definitions: dict[str, list[Extra]] = {}
        self.unread: list[tuple[str, Stray]] = []
        """Directives whose effect is not read, unless the file has a requirement with that id."""
        self.errors: list[UnreadableError] = []
        self.depth = 0
        """Added to each level, inside directives that do not indent their content."""
        self._adornments: list[str] = []
        self._paragraph: list[str] = []
        self._start = ("paragraph", 0, 0, 0, "")

    @classmethod
    def of_field(cls, text: str, ids: Ids) -> Self:
        """Has scanned the markup inside a field of another format."""
        scanner = cls(text.split("\n"), ids)
        scanner.scan(0, len(scanner.lines))
        return scanner

    def scan_document(self) -> None:
        self.scan(0, len(self.lines))

    def scan(self, start: int, end: int) -> None:
        lines = self.lines
        number = start
        while number < end:
            line = lines[number]
            content = self.content(line) if line else ""
            if not content:
                if self._paragraph:
                    self.close_paragraph()
                number += 1
                continue
            column = line.find(content)
            after = self.construct(number, end, content, column) or self._shared_construct(
                number, end, content, column
            )
            if after is None:
                self._add_line(number, content, column)
            number = after or number + 1
        self.close_paragraph()

    def content(self, line: str) -> str:
        return line.strip()

    def indentation(self, number: int, column: int) -> int:
        return self.depth + (len(self.lines[number][:column].expandtabs(4)) if column else 0)

    def construct(self, number: int, end: int, content: str, column: int) -> int | None:
        """Read what starts at this line and return the number of the line after it, or None for text."""
        return None

    def plain(self, source: str) -> InlineText:
        return InlineText(" ".join(source.split()))

    def heading_level(self, adornment: str) -> int | None:
        if adornment not in self._adornments:
            self._adornments.append(adornment)
        return self._adornments.index(adornment) + 1

    @property
    def in_paragraph(self) -> bool:
        return bool(self._paragraph)

    @property
    def is_nested(self) -> bool:
        """Whether the text above is in a list or otherwise indented."""
        if self._paragraph:
            return self._start[1] > self.depth
        above = self.above
        return above is not None and above.kind != "heading" and above.level > self.depth

    @property
    def above(self) -> Block | None:
        return next((block for block in reversed(self.blocks[-_MOST_ASIDES:]) if not block.is_aside), None)

    def span(self, first: int, column: int, last: int) -> Span:
        # Twice as quick as the constructor, and there is one for each block.
        return tuple.__new__(Span, (first, column, last, len(self.lines[last].rstrip())))

    def add(self, block: Block) -> None:
        if self._paragraph:
            self.close_paragraph()
        self.blocks.append(block)

    def add_heading(self, level: int, source: str, span: Span, is_guess: bool = False) -> None:
        text, emphasised, extras = self.plain(source)
        self.add(
            tuple.__new__(
                Block, ("heading", level, text, span, emphasised, "", extras, (), False, "", is_guess)
            )
        )

    def add_aside(self, source: str, first: int, column: int, last: int) -> None:
        """For running text that is displayed, but stands where no statement does."""
        text, _, extras = self.plain(source)
        if text or extras:
            self.add(aside(self.indentation(first, column), self.span(first, column, last), text, extras))

    def add_verbatim(self, start: int, stop: int, column: int, extras: Sequence[Extra]) -> None:
        """For lines that are not interpreted, such as a diagram's source. `extras` are all that is watched."""
        span = self.span(start, column, stop - 1)
        self.add(Block("code", self.indentation(start, column), "", span, extras=extras, is_aside=True))

    def add_code(self, lines: Sequence[str], level: int, span: Span, is_guess: bool = False) -> None:
        filled = [line for line in lines if line.strip()]
        if filled:
            extras = indentation([len(line) - len(line.lstrip()) for line in filled])
            text = "\n".join(line.strip() for line in filled)
            extras += alignment(filled)
            extras += tuple(extra for string in _STRING.findall(text) for extra in code_spacing(string))
            self.add(Block("code", level, text, span, extras=extras, is_guess=is_guess))

    def add_table(self, rows: Sequence[SourceRow], column: int) -> None:
        if rows:
            plain = []
            for row in rows:
                cells = [self.plain(cell) for cell in row.cells]
                extras = [(index, extra) for index, cell in enumerate(cells) for extra in cell[2]]
                plain.append(
                    SourceRow([cell[0] for cell in cells], row.line, row.end_line, (), [*row.extras, *extras])
                )
            span = self.span(rows[0].line, column, rows[-1].end_line)
            self.add(Block("table", self.indentation(span.line, column), "", span, rows=plain))

    def define(self, reference: str, extras: Sequence[Extra]) -> None:
        self.definitions.setdefault(key(reference), []).extend(extras)

    def close_paragraph(self) -> None:
        if self._paragraph:
            kind, level, first, column, ordinal = self._start
            text, emphasised, extras = self.plain("\n".join(self._paragraph))
            if text or extras:
                span = self.span(first, column, first + len(self._paragraph) - 1)
                block = (kind, level, text, span, emphasised, ordinal, extras, (), not text, "", False)
                self.blocks.append(tuple.__new__(Block, block))
            self._paragraph = []

    def _shared_construct(self, number: int, end: int, content: str, column: int) -> int | None:
        below = self.lines[number + 1] if number + 1 < end else ""
        if below and "|" in below and "|" in content and _TABLE_RULE.fullmatch(below):
            return self._pipe_table(number, end, column)
        if not content[0].isalnum() and _ADORNMENT.fullmatch(content):
            return self._overlined_heading(number, end, content, column)
        if (
            below
            and not self._paragraph
            and _ADORNMENT.fullmatch(below.rstrip())
            and not _BULLET.match(content[:2])
        ):
            level = self.heading_level(below[0])
            if level and not content.endswith("."):
                self.add_heading(level, content, self.span(number, column, number))
                return number + 2
        return None

    def _overlined_heading(self, number: int, end: int, content: str, column: int) -> int:
        """Or, where no title and underline follow, a rule."""
        title, underline = (
            line.strip() for line in [*self.lines[number + 1 : min(number + 3, end)], "", ""][:2]
        )
        if title and underline == content and (level := self.heading_level(content[:2])):
            self.add_heading(level, title, self.span(number + 1, 0, number + 1))
            return number + 3
        self.add(Block("rule", self.indentation(number, column), "", self.span(number, column, number)))
        return number + 1

    def _pipe_table(self, start: int, end: int, column: int) -> int:
        rows = []
        number = start
        while number < end and "|" in (content := self.content(self.lines[number])):
            if number != start + 1:
                cells = _CELL_BORDER.split(content.removeprefix("|").removesuffix("|"))
                rows.append(SourceRow([cell.strip() for cell in cells], number, number))
            number += 1
        self.add_table(rows, column)
        return number

    def _add_line(self, number: int, content: str, column: int) -> None:
        bullet = _BULLET.match(content)
        if self._paragraph:
            # A wrapped sentence may put "5." at the start of a line.
            if bullet and bullet[1] not in (None, "1") and not self._start[4] and not self._ends_sentence():
                bullet = None
            if not bullet and not self._starts_statement(content):
                self._paragraph.append(content)
                return
            self.close_paragraph()
        level = self.indentation(number, column)
        if bullet:
            self._start = ("item", level + 1, number, column, bullet[1] or "")
        else:
            self._start = ("paragraph", level, number, column, "")
        self._paragraph = [content[bullet.end() :] if bullet else content]

    def _ends_sentence(self) -> bool:
        return self._paragraph[-1].endswith(_SENTENCE_ENDS)

    def _starts_statement(self, content: str) -> bool:
        """Writers put one requirement or field on each line, with no empty line between."""
        if len(self._paragraph) == 1 and content[0].isupper() and self._ends_opening_line(content):
            return True
        if not self.ids.is_custom and not _ID_OR_FIELD.match(content):
            return False
        if _LISTED_RELATION.match(self._paragraph[0]):
            return False
        text, emphasised, _ = self.plain(content)
        if field := labelled_value(text):
            return not text[0].islower() or (not field[1] and self._ends_sentence())
        if _CLAUSE.match(text):
            return self._ends_sentence() or _CLAUSE.match(self._paragraph[0]) is not None
        lead = self.ids.lead(text, emphasised)
        if lead is None:
            return False
        if self._ends_sentence() or lead.is_labelled or text.startswith(f"{lead.id}: "):
            return True
        first = self.ids.lead(*self.plain(self._paragraph[0])[:2])
        is_sibling = first is not None and series_of(first.id) == series_of(lead.id)
        # In "as in\nR-2. The ...", a reference closes a wrapped sentence.
        return is_sibling and bool(lead.rest) and not text.startswith(f"{lead.id}.")

    def _ends_opening_line(self, content: str) -> bool:
        """Whether the statement starts here, below a short field or an id with a title."""
        if not _ID_OR_FIELD.match(self._paragraph[0]) or _LISTED_RELATION.match(self._paragraph[0]):
            return False
        text, emphasised, _ = self.plain(self._paragraph[0])
        if field := labelled_value(text):
            return field[0] in ("attribute", "kind", "title") and bool(field[1])
        lead = self.ids.lead(text, emphasised)
        return lead is not None and reads_like_title(lead.rest) and _SENTENCE_START.match(content) is not None
