"""Workbooks to rows."""

import io
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, time
from typing import Protocol

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from eltor.core.grouping import grouped
from eltor.formats.excel.number_formats import general
from eltor.formats.excel.styles import StyledCell
from eltor.formats.excel.xlsx import Place, XlsxFormatting
from eltor.formats.extras import HIDDEN_ROW, LINK_TARGETS, OTHER_TEXT, Extra, spanning
from eltor.formats.office import Package
from eltor.formats.tables import SourceRow, SourceSheet
from eltor.formats.text import unify_line_ends
from eltor.formats.unreadable import UnreadableError, refuse_lfs_pointer


class _Formatting(Protocol):
    def cells(self, sheet: str) -> Mapping[Place, StyledCell]: ...
    def extras(self, sheet: str) -> Iterable[tuple[Place, Extra]]: ...
    def hidden_rows(self, sheet: str) -> Iterable[int]: ...
    def has_links(self, sheet: str) -> bool: ...


def read_workbook(data: bytes) -> tuple[list[SourceSheet], Package | None]:
    """The sheets, and the package that holds their pictures. Raises `UnreadableError`."""
    refuse_lfs_pointer(data)
    package = Package(data) if data.startswith(b"PK") else None
    formatting: _Formatting | None = XlsxFormatting(package) if package else None
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if formatting is None:
            from eltor.formats.excel.xls import XlsFormatting

            formatting = XlsFormatting(data)
        sheets = [
            SourceSheet(
                about.name,
                list(_rows(workbook, about.name, formatting)),
                about.visible != SheetVisibleEnum.Visible,
            )
            for about in workbook.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet
        ]
    except (KeyboardInterrupt, SystemExit, ImportError, UnreadableError):
        raise
    except BaseException as error:  # A panic of the Rust reader is not an Exception.
        raise UnreadableError(f"the workbook is damaged or protected by a password: {error}") from error
    return sheets, package


def _rows(workbook: CalamineWorkbook, name: str, formatting: _Formatting) -> Iterator[SourceRow]:
    has_links = formatting.has_links(name)
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=True, load_hyperlinks=has_links)
    rows: list[list[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)  # type: ignore[assignment]
    rounded = []
    for (row, column), cell in formatting.cells(name).items():
        if row >= 0 and column >= 0:
            # The library leaves out a formula without a result where it is the last in its row or column.
            rows += ([] for _ in range(len(rows), row + 1))
            rows[row] += [""] * (column + 1 - len(rows[row]))
            value = rows[row][column]
            rows[row][column] = shown = cell.displayed(value)
            if isinstance(value, float) and shown and _hides_digits(value, str(shown)):
                rounded.append(((row, column), Extra(OTHER_TEXT, f"{shown} is {value:.12g}")))
    hidden = [
        ((row, -1), Extra(HIDDEN_ROW, "yes")) for row in formatting.hidden_rows(name) if _filled(rows, row)
    ]
    spans = [
        ((top, left), spanning(right - left + 1))
        for (top, left), (_, right) in sheet.merged_cell_ranges or ()
        if right > left and _filled(rows, top) > 1 and rows[top][left : left + 1] not in ([], [""])
    ]
    placed = sorted(
        [*formatting.extras(name), *rounded, *hidden, *spans, *(_links(sheet) if has_links else ())],
        key=lambda found: found[0],
    )
    extras = grouped((row, (column, extra)) for (row, column), extra in placed)
    merged = grouped(
        (number, left)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()
        for number in range(top + 1, min(bottom + 1, len(rows)))
    )
    for number, values in enumerate(rows):
        cells = list(map(_cell_text, values)) if values.count("") < len(values) else []
        if any(cells) or number in extras:
            yield SourceRow(cells, number, number, merged.get(number, ()), extras.pop(number, ()))
    for number, below in extras.items():
        yield SourceRow([], number, number, (), below)


def _filled(rows: list[list[object]], row: int) -> int:
    return len(rows[row]) - rows[row].count("") if 0 <= row < len(rows) else 0


def _hides_digits(value: float, shown: str) -> bool:
    """Twelve count, as recalculating may change the last ones."""
    digits = f"{abs(value):.11e}".partition("e")[0].replace(".", "").strip("0")
    return digits not in "".join(filter(str.isdigit, shown))


def _links(sheet: CalamineSheet) -> Iterator[tuple[Place, Extra]]:
    return ((link.range[0], Extra(LINK_TARGETS, link.target)) for link in sheet.hyperlinks if link.target)


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return (unify_line_ends(value) if "\r" in value else value).strip()
    if isinstance(value, float):
        return general(value)
    if isinstance(value, date | time):
        return value.isoformat()
    return value.value if isinstance(value, CellError) else str(value)
