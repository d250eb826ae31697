"""Rows as CSV, as JSON and as an Excel workbook, in which text stays text."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from eltor.core.strings.cells import guarded

if TYPE_CHECKING:
    from openpyxl import Workbook

Cell = str | int | float | None

_LONGEST_CELL = 16_000
"""Excel holds 32,767 UTF-16 units, and a character may take two."""
_WIDEST_COLUMN = 70
_NO_CHOICES: Mapping[str, Sequence[str]] = MappingProxyType({})
_PROPERTIES = "docProps/core.xml"
_OWN_PROPERTIES = (
    b'<cp:coreProperties xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" '
    b'xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:creator>eltor</dc:creator>'
    b"<cp:lastModifiedBy>eltor</cp:lastModifiedBy></cp:coreProperties>"
)
"""By these bytes discovery knows the workbook. openpyxl spells them differently where lxml is installed."""
_EXCEL_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


class Sheet(NamedTuple):
    """One table of a workbook."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    choices: Mapping[str, Sequence[str]] = _NO_CHOICES
    """By column, the words of its drop-down list."""


def csv_text(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue()


def json_text(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    objects = (json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False) for row in rows)
    return "[" + ",\n ".join(objects) + "]\n"


def workbook_bytes(
    title: str,
    columns: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    choices: Mapping[str, Sequence[str]] = _NO_CHOICES,
) -> bytes:
    return workbook_of([Sheet(title, columns, rows, choices)])


def workbook_of(sheets: Iterable[Sheet], heading: str = "") -> bytes:
    """`heading` is printed at the top of each page."""
    import zipfile

    from openpyxl import Workbook

    from eltor.report.markup import archive_bytes

    workbook = Workbook(write_only=True)
    for sheet in sheets:
        _add_sheet(workbook, _continued(sheet), heading)
    workbook.save(data := io.BytesIO())
    with zipfile.ZipFile(data) as saved:
        members = {name: saved.read(name) for name in saved.namelist() if name != _PROPERTIES}
    return archive_bytes({_PROPERTIES: _OWN_PROPERTIES, **members})


def _continued(sheet: Sheet) -> Sheet:
    """What a cell cannot hold goes on in further columns, after the last."""
    lengths = [
        max(len(str(cell)) for cell in cells) for cells in zip(sheet.columns, *sheet.rows, strict=True)
    ]
    rests = [(at, start) for at, n in enumerate(lengths) for start in range(_LONGEST_CELL, n, _LONGEST_CELL)]
    if not rests:
        return sheet
    rows = [
        [
            *(cell[:_LONGEST_CELL] if isinstance(cell, str) else cell for cell in row),
            *(str(row[at])[start : start + _LONGEST_CELL] for at, start in rests),
        ]
        for row in sheet.rows
    ]
    more = (f"{sheet.columns[at]}, part {start // _LONGEST_CELL + 1}" for at, start in rests)
    return sheet._replace(columns=[*sheet.columns, *more], rows=rows)


def _add_sheet(workbook: "Workbook", table: Sheet, heading: str) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    from eltor.report.markup import xml_safe

    sheet, last_row = workbook.create_sheet(table.title), len(table.rows) + 1
    for number, cells in enumerate(zip(table.columns, *table.rows, strict=True), 1):
        letter = get_column_letter(number)
        width = max(len(line) for cell in cells for line in str(cell or "").split("\n")) + 4
        sheet.column_dimensions[letter].width = min(max(width, 12), _WIDEST_COLUMN)
        if words := table.choices.get(str(cells[0])):
            area = f"{letter}2:{letter}{max(last_row, 2)}"
            sheet.data_validations.append(DataValidation("list", f'"{",".join(words)}"', sqref=area))
    sheet.freeze_panes, sheet.print_title_rows = "A2", "1:1"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(table.columns))}{last_row}"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    # In a page's header "&" starts a code, and Excel refuses more than 255 characters.
    sheet.oddHeader.left.text = xml_safe(heading)[:100].replace("&", "&&") or None
    sheet.oddFooter.right.text = "&A, page &P of &N"

    cell = WriteOnlyCell(sheet)
    cell.alignment = Alignment(vertical="top", wrap_text=True)
    plain = copy(cell._style)  # type: ignore[attr-defined]
    cell.font, cell.fill = Font(name="Calibri", size=11, bold=True), PatternFill("solid", fgColor="EAEEF2")

    def written(value: Cell, style: object) -> object:
        if value in (None, ""):
            return None
        made = WriteOnlyCell(
            sheet, _EXCEL_ESCAPE.sub("_x005F_", xml_safe(value)) if isinstance(value, str) else value
        )
        # Looking a style up for each cell would double the time.
        made._style = style  # type: ignore[attr-defined]
        if isinstance(value, str):
            made.data_type = "s"  # Else a leading "=" makes a formula.
        return made

    sheet.append([written(title, cell._style) for title in table.columns])  # type: ignore[attr-defined]
    for row in table.rows:
        sheet.append([written(value, plain) for value in row])
