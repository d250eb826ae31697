"""Rows as CSV, as JSON and as an Excel workbook, in which text stays text."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from eltor.core.cells import guarded
from eltor.report.markup import xml_safe

Cell = str | int | float | None


def csv_text(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue()


def json_text(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    objects = (json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False) for row in rows)
    return "[" + ",\n ".join(objects) + "]\n"


def workbook_bytes(title: str, columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    workbook.properties.creator = workbook.properties.lastModifiedBy = "eltor"
    sheet = workbook.create_sheet(title)
    for number, cells in enumerate(zip(columns, *rows, strict=True), 1):
        width = max(len(str(cell or "")) for cell in cells) + 2
        sheet.column_dimensions[get_column_letter(number)].width = min(max(width, 14), 70)
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(rows) + 1}"

    def text_cell(text: str) -> object:
        cell = WriteOnlyCell(sheet, xml_safe(text))
        cell.data_type = "s"  # Else a leading "=" makes a formula.
        return cell

    for row in (columns, *rows):
        sheet.append([text_cell(cell) if cell and isinstance(cell, str) else cell or None for cell in row])
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()
