"""Word documents, as they read with all tracked changes accepted."""

import re
from collections.abc import Iterator
from itertools import takewhile
from xml.etree.ElementTree import Element

from eltor.core.source import Span
from eltor.formats.archive import read_members
from eltor.formats.documents.common.ids import Ids
from eltor.formats.documents.prose.blocks import Block, Kind, labelled_value, numbered_text
from eltor.formats.documents.word.numbering import Numbering, number_of, value_of
from eltor.formats.documents.xml_tree import read_tree
from eltor.formats.tables import Row
from eltor.formats.unreadable import UnreadableError

_PART = re.compile(r"word/(document|styles|numbering)\d?\.xml")
_WRAPPERS = frozenset(
    {"sdt", "sdtContent", "customXml", "ins", "moveTo", "hyperlink", "smartTag", "fldSimple"}
)
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# What Insert > Symbol takes from the font Symbol, by the first code of each row. Word stores no text for it.
_SYMBOL_ROWS = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
    0x61: "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA2: "′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
    0xC4: "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
    0xE5: "∑",
    0xF2: "∫",
}
_SYMBOLS = {f"{code:X}": sign for first, row in _SYMBOL_ROWS.items() for code, sign in enumerate(row, first)}
_BODY_TEXT = 9
_MOST_COLUMNS = 63


def word_blocks(data: bytes, ids: Ids) -> list[Block]:
    parts = {}
    for name, member in read_members(data, lambda name: _PART.fullmatch(name) is not None).items():
        try:
            parts[_PART.sub(r"\1", name)] = read_tree(member)[0]
        except UnreadableError as error:
            raise UnreadableError(f"the document is damaged in {name}: {error}") from error
    body = parts["document"].find("body") if "document" in parts else None
    if body is None:
        raise UnreadableError("the file is not a Word document")
    styles, numbering = (parts.get(name, Element(name)) for name in ("styles", "numbering"))
    return list(_Reader(styles, Numbering(numbering), ids).blocks(body))


class _Reader:
    def __init__(self, styles: Element, numbering: Numbering, ids: Ids) -> None:
        self._ids = ids
        self._styles = {style.get("w:styleId"): style for style in styles.findall("style")}
        self._numbering = numbering
        self._ordinal = -1

    def blocks(self, body: Element) -> Iterator[Block]:
        for child in _children(body, "p", "tbl"):
            yield from self._paragraph(child) if child.tag == "p" else self._table(child)

    def _next_span(self) -> Span:
        self._ordinal += 1
        return Span(self._ordinal, 0, self._ordinal, 0)

    def _lineage(self, paragraph: Element) -> list[Element]:
        """The paragraph, its style, and the styles that this is based on."""
        lineage = [paragraph]
        style = self._styles.get(value_of(paragraph, "pPr/pStyle"))
        while style is not None and style not in lineage:
            lineage.append(style)
            style = self._styles.get(value_of(style, "basedOn"))
        return lineage

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        lineage = self._lineage(paragraph)

        def inherited(path: str, default: int) -> int:
            owner = next((owner for owner in lineage if owner.find(path) is not None), None)
            return number_of(owner, path, default)

        # Built-in styles keep their English names in every language.
        style = value_of(lineage[1], "name").lower() if len(lineage) > 1 else ""
        runs = list(_runs(paragraph))
        source = "".join(piece for piece, _ in runs).strip()
        if not source and paragraph.find("pPr/rPr/del") is not None:
            return
        list_id, depth = inherited("pPr/numPr/numId", 0), inherited("pPr/numPr/ilvl", 0)
        number = self._numbering.advance(str(list_id), depth).strip()
        if style.startswith(("toc ", "table of", "caption")) or not (source or number):
            return
        heading = re.fullmatch(r"heading ([1-9])", style)
        outline = int(heading[1]) - 1 if heading else inherited("pPr/outlineLvl", _BODY_TEXT)
        if outline < _BODY_TEXT or style == "title":
            level = 0 if style == "title" else outline + 1
            yield Block(Kind.HEADING, level, " ".join(source.split()), self._next_span(), number=number)
            return
        bold = "".join(piece for piece, _ in takewhile(lambda run: run[1] or not run[0].strip(), runs))
        before_tab, tab, _ = source.partition("\t")
        emphasised = " ".join((bold.strip() or (before_tab if tab else "")).split())
        is_item = (bool(list_id) or style.startswith("list")) and not re.search(r"[A-Z].*\d", number)
        kind, level = (Kind.ITEM, depth + 1) if is_item else (Kind.PARAGRAPH, 0)
        for text in self._statements(source):
            yield Block(kind, level, text, self._next_span(), emphasised, number)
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
        rows = []
        for row in _children(table, "tr"):
            cells = [""] * min(number_of(row, "trPr/gridBefore", 0), _MOST_COLUMNS)
            merged = []
            for cell in _children(row, "tc"):
                if cell.find("tcPr/vMerge") is not None and value_of(cell, "tcPr/vMerge") != "restart":
                    merged.append(len(cells))
                cells.append("\n".join(map(self._cell_line, self.blocks(cell))))
                cells += [""] * (min(number_of(cell, "tcPr/gridSpan", 1), _MOST_COLUMNS) - 1)
            if any(cells) and row.find("trPr/del") is None:
                line = self._next_span().line
                rows.append(Row(cells, line, line, merged))
        if rows:
            yield Block(Kind.TABLE, 0, "", Span(rows[0].line, 0, rows[-1].line, 0), rows=rows)

    def _cell_line(self, block: Block) -> str:
        """A list's numbers are left out, so that a new item does not change the wording of the others."""
        return numbered_text(block, self._ids) if block.text else block.plain_text or block.bare_number


def _children(parent: Element, *tags: str) -> Iterator[Element]:
    """Also those inside content controls, links and tracked insertions."""
    stack = list(reversed(parent))
    while stack:
        child = stack.pop()
        if child.tag in tags:
            yield child
        elif child.tag in _WRAPPERS:
            stack += reversed(child)


def _runs(paragraph: Element) -> Iterator[tuple[str, bool]]:
    """The text of each run that is not struck out, and whether it is bold."""
    for run in _children(paragraph, "r", "oMath"):
        if run.tag == "oMath":
            yield "".join(run.itertext()), False
        elif not _is_on(run, "strike") and not _is_on(run, "dstrike"):
            yield "".join(map(_text, run)), _is_on(run, "b") or value_of(run, "rPr/rStyle") == "Strong"


def _text(part: Element) -> str:
    if part.tag == "sym" and part.get("w:font") == "Symbol":
        return _SYMBOLS.get(part.get("w:char", "")[-2:].upper(), "")
    return (part.text or "") if part.tag == "t" else _CHARACTERS.get(part.tag, "")


def _is_on(run: Element, switch: str) -> bool:
    properties = run.find("rPr")
    found = properties.find(switch) if properties is not None else None
    return found is not None and found.get("w:val") not in ("0", "false", "off")
