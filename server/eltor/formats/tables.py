"""Rows of CSV files and spreadsheets, with their places."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from eltor.formats import limits
from eltor.formats.extras import Extra
from eltor.formats.text import decode, refuse_merge_conflict, unify_line_ends
from eltor.formats.unreadable import UnreadableError

TEXT_SUFFIXES = frozenset({".csv", ".tsv"})
WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xls"})

_DELIMITERS = ",;\t|"
_DELIMITER_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
ROWS_ABOVE_HEADER = 30

csv.field_size_limit(limits.MAX_FILE_BYTES)


class SourceRow(NamedTuple):
    """One row of a table, in a file of its own or inside a document."""

    cells: Sequence[str]
    """Stripped of surrounding white space."""
    line: int
    """Zero-based: the line where the row starts, or its row in the sheet."""
    end_line: int
    """The last line of the row, since a quoted cell may hold line breaks."""
    merged: Collection[int] = ()
    """The columns whose cell continues the one above."""
    extras: Sequence[tuple[int, Extra]] = ()
    """Each with its column, or -1 if it is about the whole row."""

    def cell(self, column: int | None) -> str:
        """Empty where the column is missing or the row too short."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True, slots=True)
class SourceSheet:
    """A sheet of a workbook, or a whole CSV file."""

    name: str
    """Empty for a CSV file."""
    rows: Sequence[SourceRow]
    """Without the empty ones."""
    is_hidden: bool = False


@dataclass(frozen=True, slots=True)
class Header:
    """The row that names a table's columns."""

    row: SourceRow
    columns: Mapping[str, int]
    """The column of each field that was found."""
    body: Sequence[SourceRow]
    """The rows below the header, without its repetitions."""


def read_tables(file: str, data: bytes) -> list[SourceSheet]:
    """A workbook's visible sheets, or the one table of a text file. Raises `UnreadableError`."""
    limits.check_size(len(data))
    if PurePosixPath(file).suffix.lower() in WORKBOOK_SUFFIXES:
        from eltor.formats.excel.workbook import read_workbook

        sheets = (sheet for sheet in read_workbook(data)[0] if not sheet.is_hidden)
        return [SourceSheet(sheet.name, [row for row in sheet.rows if any(row.cells)]) for sheet in sheets]
    return [read_csv(decode(data))]


def read_csv(text: str) -> SourceSheet:
    text = unify_line_ends(text)
    refuse_merge_conflict(text)
    lines = io.StringIO(text).readlines()
    if hint := _DELIMITER_HINT.match(text):
        lines[0] = "\n"
    return SourceSheet(
        "", [row for row in _rows(lines, hint[1] if hint else _delimiter(lines)) if any(row.cells)]
    )


def column_key(name: str) -> str:
    """What remains of a column's name when case, spacing and punctuation do not count."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def find_header(
    rows: Sequence[SourceRow], names: Mapping[str, Sequence[str]], required: Sequence[str]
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


def _rows(lines: Sequence[str], delimiter: str) -> Iterator[SourceRow]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while (start := reader.line_num) < len(lines):
        try:
            cells = next(reader)
        except csv.Error as error:
            # Text after a closing quote harms only its own cell. A quote left open swallows other rows.
            if reader.line_num > start + 1 or lines[start].count('"') % 2:
                raise UnreadableError("a quotation mark in this row is not closed", start) from error
            cells = next(csv.reader([lines[start]], delimiter=delimiter, skipinitialspace=True))
        yield SourceRow(list(map(str.strip, cells)), start, reader.line_num - 1)
