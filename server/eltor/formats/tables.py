"""Rows of CSV files and spreadsheets, with their places."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from itertools import islice
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from eltor.formats import limits
from eltor.formats.archive import check_archive, read_members
from eltor.formats.text import decode, refuse_merge_conflict, unify_line_ends
from eltor.formats.unreadable import UnreadableError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

TEXT_SUFFIXES = frozenset({".csv", ".tsv"})
WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xls"})

_DELIMITERS = ",;\t|"
_DELIMITER_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""")
ROWS_ABOVE_HEADER = 30

csv.field_size_limit(limits.MAX_FILE_BYTES)


@dataclass(frozen=True, slots=True)
class Row:
    cells: Sequence[str]
    """Stripped of surrounding white space."""
    line: int
    """Zero-based: the line where the row starts, or its row in the sheet."""
    end_line: int
    """The last line of the row, since a quoted cell may hold line breaks."""
    merged: Collection[int] = ()
    """The columns whose cell continues the one above."""

    def cell(self, column: int | None) -> str:
        """Empty where the column is missing or the row too short."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    """The sheet's name; empty for a CSV file."""
    rows: Sequence[Row]
    """Without the empty ones."""


@dataclass(frozen=True, slots=True)
class Header:
    row: Row
    columns: Mapping[str, int]
    """The column of each field that was found."""
    body: Sequence[Row]
    """The rows below the header, without its repetitions."""


def read_tables(file: str, data: bytes) -> list[Sheet]:
    """A workbook's visible sheets, or the one table of a text file. Raises `UnreadableError`."""
    limits.check_size(len(data))
    if PurePosixPath(file).suffix.lower() in WORKBOOK_SUFFIXES:
        return _read_workbook(data)
    return [read_csv(decode(data))]


def read_csv(text: str) -> Sheet:
    text = unify_line_ends(text)
    refuse_merge_conflict(text)
    lines = io.StringIO(text).readlines()
    if hint := _DELIMITER_HINT.match(text):
        lines[0] = "\n"
    return Sheet("", [row for row in _rows(lines, hint[1] if hint else _delimiter(lines)) if any(row.cells)])


def column_key(name: str) -> str:
    """What remains of a column's name when case, spacing and punctuation do not count."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def find_header(
    rows: Sequence[Row], names: Mapping[str, Sequence[str]], required: Sequence[str]
) -> Header | None:
    """The first row that names all the required fields, below any title rows.

    `names` gives each field's possible column names, the best first. A column serves one field only.
    """
    keys = {field: [column_key(name) for name in choices] for field, choices in names.items()}
    for index, row in enumerate(rows[:ROWS_ABOVE_HEADER]):
        free = {column_key(cell): column for column, cell in reversed(list(enumerate(row.cells)))}
        columns = {}
        for field, choices in keys.items():
            if key := next((key for key in choices if key in free), None):
                columns[field] = free.pop(key)
        if all(field in columns for field in required):
            return Header(row, columns, [below for below in rows[index + 1 :] if below.cells != row.cells])
    return None


def _delimiter(lines: Sequence[str]) -> str:
    """The one that puts the most lines into rows of equal width. `csv.Sniffer` is misled by title rows and by prose."""

    def regularity(delimiter: str) -> tuple[int, int]:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        widths, done = Counter[int](), 0
        for row in islice(reader, 100):
            # Lines, not rows, are counted: a quoted cell may hold a stack trace full of tabs.
            if len(row) > 1:
                widths[len(row)] += reader.line_num - done
            done = reader.line_num
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return max(_DELIMITERS, key=regularity)


def _rows(lines: Sequence[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while (start := reader.line_num) < len(lines):
        try:
            cells = next(reader)
        except csv.Error as error:
            # Text after a closing quote harms only its own cell. A quote left open swallows other rows.
            if reader.line_num > start + 1 or lines[start].count('"') % 2:
                raise UnreadableError("a quotation mark in this row is not closed", start) from error
            cells = next(csv.reader([lines[start]], delimiter=delimiter, skipinitialspace=True))
        yield Row([cell.strip() for cell in cells], start, reader.line_num - 1)


def _read_workbook(data: bytes) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if data.startswith(b"PK"):
        check_archive(data)
        sheets_xml = read_members(
            data, lambda name: re.fullmatch(r"xl/.*sheet.*\.xml", name, re.I) is not None
        )
        if not sheets_xml:
            raise UnreadableError("the file is not an Excel workbook; save it as .xlsx")
        for sheet_xml in sheets_xml.values():
            _check_extent(sheet_xml)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = (
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        )
        return [Sheet(sheet.name, list(_sheet_rows(sheet))) for sheet in sheets]
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic of the Rust reader is not an Exception.
        raise UnreadableError(f"the workbook is damaged or protected by a password: {error}") from error


def _check_extent(sheet_xml: bytes) -> None:
    """The library allocates the whole rectangle, and aborts the process where memory does not suffice."""
    cells = _FILLED_CELL.findall(sheet_xml)
    row = max((int(number) for _, number in cells), default=0)
    column = max(
        {letters.upper() for letters, _ in cells}, key=lambda letters: (len(letters), letters), default=b""
    )
    width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(column)))
    if row * width > limits.MAX_SHEET_CELLS:
        raise UnreadableError(
            f"a sheet reaches to column {column.decode()} and row {row}, past the limit of "
            f"{limits.MAX_SHEET_CELLS:,} cells; clear the stray cells"
        )


def _sheet_rows(sheet: "CalamineSheet") -> Iterator[Row]:
    rows = sheet.to_python(skip_empty_area=False)
    merged: dict[int, list[int]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for number in range(top + 1, min(bottom + 1, len(rows))):
            merged.setdefault(number, []).append(left)
    for number, row in enumerate(rows):
        if row.count("") < len(row) and any(cells := [_cell_text(value) for value in row]):
            yield Row(cells, number, number, merged.get(number, ()))


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, date | time):
        return value.isoformat()
    return unify_line_ends(str(value)).strip()
