"""Word documents, as they read with all tracked changes accepted."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count, pairwise
from xml.etree.ElementTree import Element

from eltor.core.source import Span
from eltor.formats.documents.common.draft import Reading, by_ordinal
from eltor.formats.documents.common.ids import Ids, ids_for
from eltor.formats.documents.common.options import ReadOptions
from eltor.formats.documents.common.vocabulary import states_obligation
from eltor.formats.documents.prose.blocks import Block, Kind, aside, labelled_value, numbered_text
from eltor.formats.documents.prose.reader import read_prose
from eltor.formats.documents.word.numbering import Numbering, number_of, value_of
from eltor.formats.documents.word.runs import ParagraphContent, RunReader, children
from eltor.formats.documents.word.styles import ParagraphFormat, Styles
from eltor.formats.extras import FOOTNOTES, HIDDEN_ROW, OTHER_TEXT, Extra, spanning
from eltor.formats.office import Package
from eltor.formats.patterns import lazy_pattern
from eltor.formats.tables import SourceRow
from eltor.formats.unreadable import UnreadableError

_PART = lazy_pattern(r"/word/(document|styles|numbering|footnotes|endnotes)\d?\.xml")
_CAPTION_NUMBER = lazy_pattern(r"^([^\W\d]+\.?) (?:[A-Z][-.])?\d+(?:[-.]\d+)*")
_MOST_COLUMNS = 63


def read_word(file: str, data: bytes, options: ReadOptions) -> Reading:
    package = Package(data)
    reading = read_prose(file, word_blocks(package, ids_for(options.id_pattern)), None, options)
    reading.read_embedded = package.content
    return by_ordinal(reading)


def word_blocks(package: Package, ids: Ids) -> list[Block]:
    document = _WordDocument(package, ids)
    body = document.tree("document").find("body")
    if body is None:
        raise UnreadableError("the file is not a Word document")
    return list(_Story(document, "document").blocks(body))


class _WordDocument:
    def __init__(self, package: Package, ids: Ids) -> None:
        self.package = package
        self.ids = ids
        self.parts = {match[1]: name for name in package.names if (match := _PART.fullmatch(name))}
        self.styles = Styles(self.tree("styles"))
        self.numbering = self.tree("numbering")
        self.ordinals = count()
        self.boxes = _Story(self, "document")
        self._notes = cache(lambda kind: {note.get("w:id"): note for note in self.tree(f"{kind}s")})
        self.note = cache(self._read_note)

    def tree(self, name: str) -> Element:
        return self.package.tree(self.parts.get(name, ""))

    def _read_note(self, kind: str, id: str) -> list[Extra]:
        note = self._notes(kind).get(id)
        story = _Story(self, f"{kind}s")
        return (
            []
            if note is None
            else [extra for block in story.blocks(note) for extra in _as_extras(block, FOOTNOTES)]
        )


class _Story:
    """The main text, the text boxes or a note. Each counts its lists by itself."""

    def __init__(self, document: _WordDocument, part: str) -> None:
        self._document = document
        self._ids = document.ids
        self._part = document.parts.get(part, "")
        self._is_note = part != "document"
        self._runs = RunReader(document.package, self._part, document.styles, document.ids)
        self._numbering = Numbering(document.numbering)

    def blocks(self, body: Element) -> Iterator[Block]:
        content, format = ParagraphContent(), None
        for child in children(body, "p", "tbl", "altChunk"):
            if child.tag == "p":
                if format is None or not content.runs:
                    format = self._document.styles.paragraph(child)
                self._runs.read(child, content)
                # Without its mark, a paragraph runs on into the next.
                if _has_deleted_mark(child):
                    continue
            if format is not None and (child.tag == "p" or content != ParagraphContent()):
                yield from self._paragraph(content, format, child)
            content, format = ParagraphContent(), None
            if child.tag == "tbl":
                yield from self._table(child)
            elif child.tag == "altChunk":
                yield aside(
                    0, self._next_span(), extras=list(self._document.package.figures(self._part, child))
                )
        if format is not None and content != ParagraphContent():
            yield from self._paragraph(content, format, body)

    def _next_span(self) -> Span:
        ordinal = next(self._document.ordinals)
        return Span(ordinal, 0, ordinal, 0)

    def _paragraph(
        self, content: ParagraphContent, format: ParagraphFormat, last: Element
    ) -> Iterator[Block]:
        number = self._numbering.advance(str(format.list_id), format.depth).strip() if format.list_id else ""
        if format.style.startswith(("toc ", "table of")):
            return
        source, extras = content.text, content.extras
        if not self._is_note:
            extras += (extra for note in content.notes for extra in self._document.note(*note))
        if number and not source and last.find("pPr/rPr/vanish") is not None:
            number = ""
        if format.style.startswith("caption"):
            yield aside(0, self._next_span(), _CAPTION_NUMBER.sub(r"\1", " ".join(source.split())), extras)
        elif source or number:
            yield from self._text(source, content, format, number)
        elif extras:
            yield aside(0, self._next_span(), extras=extras)
        for box in content.boxes:
            yield from self._box(list((self if self._is_note else self._document.boxes).blocks(box)))

    def _box(self, blocks: Sequence[Block]) -> Iterator[Block]:
        """A requirement in a text box is indented, so that the one around the box goes on after it.

        Only with an obligation is it one, as the boxes of a diagram have labels that look like ids.
        """
        texts = [numbered_text(block, self._ids) or block.plain_text for block in blocks]
        has_obligation = any(map(states_obligation, texts))
        awaits_statement = False
        for block, text in zip(blocks, texts, strict=True):
            words = (cell for row in block.rows for cell in row.cells) if block.rows else [text]
            opens = has_obligation and any(map(self._ids.lead, words))
            if (opens or awaits_statement) and not block.is_aside:
                awaits_statement = not states_obligation(text)
                yield block._replace(kind="paragraph" if block.kind == "heading" else block.kind, level=1)
            else:
                yield aside(0, block.span, block.plain_text, _extras_in(block))

    def _text(
        self, source: str, content: ParagraphContent, format: ParagraphFormat, number: str
    ) -> Iterator[Block]:
        extras: Sequence[Extra] = content.extras
        if (level := format.heading_level) is not None:
            yield Block("heading", level, " ".join(source.split()), self._next_span(), "", number, extras)
            return
        before_tab, tab, _ = source.partition("\t")
        emphasised = " ".join((content.bold_start or (before_tab if tab else "")).split())
        is_item = (bool(format.list_id) or format.style.startswith("list")) and not re.search(
            r"[A-Z].*\d", number
        )
        kind: Kind = "item" if is_item else "paragraph"
        level = format.depth + 1 if is_item else 0
        texts = self._statements(source)
        for index, text in enumerate(texts):
            # Which line holds a picture or a note is not known, so each requirement among them watches it.
            own = extras if not index or self._ids.lead(text) else ()
            yield Block(kind, level, text, self._next_span(), emphasised, number, own)
            emphasised = number = ""

    def _statements(self, source: str) -> list[str]:
        """A line break inside a paragraph parts it where a field or another id follows."""
        first, *others = (" ".join(line.split()) for line in source.split("\n"))
        statements = [first]
        for line in filter(None, others):
            if labelled_value(line) or self._ids.lead(line):
                statements.append(line)
            else:
                statements[-1] += f" {line}"
        return statements

    def _table(self, table: Element) -> Iterator[Block]:
        rows, borders = [], []
        for row in children(table, "tr"):
            if row.find("trPr/del") is not None:
                continue
            cells = [""] * min(number_of(row.find("trPr"), "gridBefore", 0), _MOST_COLUMNS)
            merged, starts = [], []
            extras: list[tuple[int, Extra]] = []
            for cell in children(row, "tc"):
                properties = cell.find("tcPr")
                starts.append(len(cells))
                if value_of(properties, "vMerge", "restart", unset="continue") != "restart":
                    merged.append(len(cells))
                blocks = list(self.blocks(cell))
                for block in blocks:
                    found = _as_extras(block, OTHER_TEXT) if block.is_aside else _extras_in(block)
                    extras += ((len(cells), extra) for extra in found)
                cells.append("\n".join(self._cell_line(block) for block in blocks if not block.is_aside))
                cells += [""] * (min(number_of(properties, "gridSpan", 1), _MOST_COLUMNS) - 1)
            if any(cells):
                line = self._next_span().line
                if value_of(row.find("trPr"), "hidden", "0", unset="1") in ("1", "true", "on"):
                    extras.append((-1, Extra(HIDDEN_ROW, "yes")))
                rows.append(SourceRow(cells, line, line, merged, extras))
                borders.append([*starts, len(cells)])
            elif extras and rows:
                rows[-1] = rows[-1]._replace(extras=[*rows[-1].extras, *extras])
            elif extras:
                yield aside(0, self._next_span(), extras=[extra for _, extra in extras])
        if rows:
            yield Block(
                "table", 0, "", Span(rows[0].line, 0, rows[-1].line, 0), rows=_with_spans(rows, borders)
            )

    def _cell_line(self, block: Block) -> str:
        """A list's numbers are left out, so that a new item does not change the wording of the others."""
        return numbered_text(block, self._ids) if block.text else block.plain_text or block.bare_number


def _with_spans(rows: Sequence[SourceRow], borders: Sequence[list[int]]) -> list[SourceRow]:
    """Word splits its grid wherever a border is out of line, so the columns are those of the row with most cells."""
    finest = max(borders, key=len)
    middles = [(left + right) / 2 for left, right in pairwise(finest)]
    found = []
    for row, own in zip(rows, borders, strict=True):
        widths = (
            (left, sum(left < at < right for at in middles))
            for left, right in pairwise(own)
            if right - left > 1
        )
        spans = [
            (left, spanning(width)) for left, width in widths if width > 1 and row.cells[left] and own[2:]
        ]
        found.append(row._replace(extras=[*row.extras, *spans]) if spans else row)
    return found


def _has_deleted_mark(paragraph: Element) -> bool:
    properties = paragraph.find("pPr")
    mark = properties.find("rPr") if properties is not None else None
    return mark is not None and (mark.find("del") is not None or mark.find("moveFrom") is not None)


def _extras_in(block: Block) -> list[Extra]:
    return [*block.extras, *(extra for row in block.rows for _, extra in row.extras)]


def _as_extras(block: Block, part: str) -> list[Extra]:
    return [*([Extra(part, block.plain_text)] if block.plain_text else ()), *_extras_in(block)]
