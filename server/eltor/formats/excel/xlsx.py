"""Formatting and drawings in `.xlsx` files.

A sheet is searched for the few cells that matter. Parsing it whole would take several times as long as
the library takes to read its values.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from html import unescape
from xml.etree.ElementTree import Element

from eltor.formats import limits
from eltor.formats.excel.number_formats import BUILT_IN, changes_display
from eltor.formats.excel.styles import CellStyle, Font, StyledCell
from eltor.formats.extras import FIGURES, OTHER_TEXT, Extra
from eltor.formats.office import Package, shown_nodes
from eltor.formats.unreadable import UnreadableError
from eltor.formats.xml import read_tree

Place = tuple[int, int]
"""Row and column, from zero."""

_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""")
_ADDRESS = re.compile(rb"""\sr=["']([A-Za-z]{0,9})(\d{1,12})""")
_ROW_OR_CELL = re.compile(rb"<(?:\w+:)?(row|c)(?=[\s/>])([^<>]*)")
_PREFIX = re.compile(rb"<(\w+:|)sheetData")
_STYLE = re.compile(rb"""\ss=["'](\d{1,9})""")
_SHARED_INDEX = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})""")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si(?=[\s/>])")
_TELLING_FONT = re.compile(rb"strike(?:/|>|\s+/|\s+val=.[1t])|vertAlign\s+val=.su")
_UNCALCULATED = re.compile(rb"f>\s*(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v></(?:\w+:)?v>)?\s*</(?:\w+:)?c>")
_FORMULA = re.compile(rb"<(?:\w+:)?f(?:\s[^<>]*)?>([^<]+)")
_HIDDEN_ROW = re.compile(rb"""<(?:\w+:)?row(?=[^<>]*\shidden=["'][1t])[^<>]*""")
_OUTLINED = re.compile(rb"""outlineLevel=["'][1-9]""")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_PLAIN = CellStyle()


class XlsxFormatting:
    """What the cells of a workbook display besides their values. Raises `UnreadableError`."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._sheets = {
            part: package.read(part)
            for part in package.names
            if re.fullmatch(r"/xl/.*sheet.*\.xml", part, re.I)
        }
        if not self._sheets:
            raise UnreadableError("the file is not an Excel workbook; save it as .xlsx")
        for xml in self._sheets.values():
            _check_extent(xml)
        workbook = "/xl/workbook.xml"
        self._parts = {
            sheet.get("name"): part
            for sheet in package.tree(workbook).iter("sheet")
            for part in package.referenced(workbook, sheet)
        }
        self._styles = _styles(package.tree("/xl/styles.xml"))
        self._shared_xml = b"".join(
            package.read(p) for p in package.names if p.lower().endswith("sharedstrings.xml")
        )

    def cells(self, sheet: str) -> dict[Place, StyledCell]:
        xml = self._xml(sheet)
        cells = {}
        for place, cell in _cells_at(xml, self._telling_positions(xml)):
            number = _STYLE.search(cell, 0, cell.find(b">"))
            style = self._styles.get(int(number[1]) if number else 0, _PLAIN)
            cells[place] = StyledCell(style, self._runs(cell, style.font))
        return cells

    def extras(self, sheet: str) -> Iterator[tuple[Place, Extra]]:
        """Each drawing belongs to the cell under its top left corner."""
        package, part, xml = self._package, self._parts.get(sheet, ""), self._xml(sheet)
        anchors = [
            (target, anchor)
            for target in package.targets(part).values()
            if re.fullmatch(r"/xl/drawings/[^/]+\.xml", target)
            for anchor in package.tree(target)
        ]
        if b"oleObject" in xml:
            anchors += [(part, node) for node in shown_nodes(package.tree(part)) if node.tag == "oleObject"]
        for owner, anchor in anchors:
            row, column = (anchor.findtext(f".//from/{name}", "").strip() for name in ("row", "col"))
            place = (int(row), int(column)) if re.fullmatch(r"\d{1,7} \d{1,5}", f"{row} {column}") else (0, 0)
            yield from ((place, figure) for figure in package.figures(owner, anchor))
            for paragraph in (node for node in shown_nodes(anchor) if node.tag == "p"):
                if text := "".join(run.text or "" for run in paragraph.iter("t")):
                    yield place, Extra(OTHER_TEXT, text)
        # Pictures that are placed in cells share one list, so each such cell is watched for all of them.
        if pictures := package.targets("/xl/richData/richValueRel.xml").values():
            for place, _ in _cells_at(xml, [match.end() for match in re.finditer(rb" vm=", xml)]):
                yield from ((place, Extra(FIGURES, "picture", file=picture)) for picture in pictures)

    def hidden_rows(self, sheet: str) -> Iterator[int]:
        """Not those that a filter or a folded outline may hide, which is only a view."""
        xml = self._xml(sheet)
        if b" hidden=" in xml and b"filterColumn" not in xml and not self._has_filtered_table(sheet):
            for row in _HIDDEN_ROW.findall(xml):
                if (address := _ADDRESS.search(row)) and not _OUTLINED.search(row):
                    yield int(address[2]) - 1

    def _has_filtered_table(self, sheet: str) -> bool:
        targets = self._package.targets(self._parts.get(sheet, "")).values()
        tables = (self._package.tree(target) for target in targets if target.startswith("/xl/tables/"))
        return any(table.find(".//filterColumn") is not None for table in tables)

    def has_links(self, sheet: str) -> bool:
        return b"hyperlinks>" in self._xml(sheet)

    def _xml(self, sheet: str) -> bytes:
        return self._sheets.get(self._parts.get(sheet, ""), b"")

    def _telling_positions(self, xml: bytes) -> list[int]:
        patterns = [_TELLING_FONT] if b"rPr" in xml else []
        if b"</f>" in xml or b":f>" in xml:
            patterns.append(_UNCALCULATED)
        if self._styles:
            numbers = b"|".join(b"%d" % number for number in self._styles)
            patterns.append(re.compile(rb""" s=["'](?:%b)["']""" % numbers))
        if 0 in self._styles:
            patterns.append(_ROW_OR_CELL)
        positions = [match.end() - 1 for pattern in patterns for match in pattern.finditer(xml)]
        if _TELLING_FONT.search(self._shared_xml):
            telling = self._telling_strings
            positions += [match.end() for match in _SHARED_INDEX.finditer(xml) if int(match[1]) in telling]
        return sorted(positions)

    @cached_property
    def _strings(self) -> list[bytes]:
        return _SHARED_STRING.split(self._shared_xml)[1:]

    @cached_property
    def _telling_strings(self) -> set[int]:
        return {index for index, xml in enumerate(self._strings) if _TELLING_FONT.search(xml)}

    def _runs(self, cell: bytes, font: Font) -> list[tuple[str, Font]]:
        if _UNCALCULATED.search(cell) and b'"str"' not in cell and (formula := _FORMULA.search(cell)):
            # A program other than Excel wrote the file, and left the result to Excel.
            return [("=" + unescape(formula[1].decode(errors="replace")), font)]
        if (shared := _SHARED_INDEX.search(cell)) and int(shared[1]) < len(self._strings):
            cell = self._strings[int(shared[1])]
        if b"rPr" not in cell or not (runs := re.search(rb"<(\w+:|)r>.*</\1r>", cell, re.DOTALL)):
            return []
        return [
            (
                _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), run.findtext("t", "")),
                font if (own := run.find("rPr")) is None else _font(own),
            )
            for run in read_tree(b"<runs>%b</runs>" % runs[0])[0]
        ]


def _styles(root: Element) -> dict[int, CellStyle]:
    """By number, those that change what a cell says."""
    codes = {str(id): code for id, code in BUILT_IN.items()}
    codes |= {
        node.get("numFmtId", ""): node.get("formatCode", "") for node in root.iterfind("numFmts/numFmt")
    }
    fonts: dict[str | None, Font] = defaultdict(Font)
    fonts |= {str(id): _font(font) for id, font in enumerate(root.iterfind("fonts//font"))}
    styles = {}
    for number, node in enumerate(root.iterfind("cellXfs/xf")):
        code = codes.get(node.get("numFmtId", ""), "")
        if (style := CellStyle(fonts[node.get("fontId")], code if changes_display(code) else "")) != _PLAIN:
            styles[number] = style
    return styles


def _font(font: Element) -> Font:
    values = {child.tag: child.get("val", "1") for child in font}
    is_raised = {"superscript": True, "subscript": False}.get(values.get("vertAlign", ""))
    return Font(values.get("strike") in ("1", "true"), is_raised)


def _cells_at(xml: bytes, positions: list[int]) -> Iterator[tuple[Place, bytes]]:
    """The place and the XML of each filled cell that holds one of the ascending positions."""
    prefix = found[1] if positions and (found := _PREFIX.search(xml)) else b""
    opener, closer = b"<%bc " % prefix, b"</%bc>" % prefix
    counted: dict[int, Place] = {}
    done = 0
    for position in positions:
        start = xml.rfind(opener, done, position + len(opener))
        done = max(done, position)
        tag_end = xml.find(b">", start) if start >= 0 else -1
        if tag_end < 0 or xml[tag_end - 1] == ord("/"):
            continue
        if (end := xml.find(closer, tag_end)) < 0:
            return
        done = max(done, end)
        if address := _ADDRESS.search(xml, start, tag_end):
            place = int(address[2]) - 1, _column(address[1])
        else:
            counted = counted or _counted_places(xml)
            place = counted.get(start, (-1, -1))
        yield place, xml[start : end + len(closer)]


def _counted_places(xml: bytes) -> dict[int, Place]:
    """By where each cell starts. A row or cell without an address follows the one before."""
    places = {}
    row = column = -1
    for tag in _ROW_OR_CELL.finditer(xml):
        address = _ADDRESS.search(tag[2])
        if tag[1] == b"row":
            row, column = int(address[2]) - 1 if address else row + 1, -1
        else:
            column = _column(address[1]) if address else column + 1
            places[tag.start()] = row, column
    return places


@lru_cache(maxsize=1024)
def _column(letters: bytes) -> int:
    return (
        sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper()))) - 1
    )


def _check_extent(xml: bytes) -> None:
    """The library allocates the whole rectangle, and aborts the process where memory does not suffice."""
    cells = _FILLED_CELL.findall(xml)
    row = max((int(number) for _, number in cells), default=0)
    column = max({letters for letters, _ in cells}, key=_column, default=b"")
    if row * (_column(column) + 1) > limits.MAX_SHEET_CELLS:
        raise UnreadableError(
            f"a sheet reaches to column {column.decode()} and row {row}, past the limit of "
            f"{limits.MAX_SHEET_CELLS:,} cells; clear the stray cells"
        )
