"""A table of the report, and how it is set on paper."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from eltor.report.content.wording import marked
from eltor.report.rows import Flag

Cell = str | int


class Look(StrEnum):
    """How a column, or a run of text, is shown."""

    TEXT = "text"
    NAME = "name"
    """Of an artifact. The page links it to its view."""
    CODE = "code"
    NUMBER = "number"
    NOTE = "note"
    WARNING = "warning"
    STRONG = "strong"
    STATE = "state"
    """A column of these gives runs that are good, doubtful or bad."""
    GOOD = "good"
    DOUBTFUL = "doubtful"
    BAD = "bad"
    BEFORE = "before"
    """A column, with `AFTER` next to it. As a run, the words that differ."""
    AFTER = "after"


_TONES = {
    Look.GOOD: "traced, accepted, model-owned, linked, passed, test passed, verified, committed, added, approved",
    Look.DOUBTFUL: "suspect, unchecked, skipped, missing, test skipped, test missing, changed, not in the commit",
    Look.BAD: "broken, gone, failed, test failed, deleted, removed",
    Look.NOTE: "needs-no-link, justified, retired, rejected, not verified",
}
TONES = {state: look for look, states in _TONES.items() for state in states.split(", ")}
TONES |= dict.fromkeys(set(Flag) - {Flag.REPAIRED}, Look.DOUBTFUL) | {Flag.REQUIREMENT_GONE: Look.BAD}


class Column(NamedTuple):
    """A workbook has each by itself."""

    title: str
    look: Look = Look.TEXT
    joint: str | None = None
    """On paper it goes into the cell of the column before it, after this text."""


class ReportTable(NamedTuple):
    """A chapter of the PDF, a sheet of the workbook and a part of the page."""

    title: str
    note: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    heading: int = 0
    """How many columns describe the artifact in the first. Paper has them once, above its rows."""
    is_compact: bool = False
    """Whether paper has one row for each first cell, and runs the other cells of its rows on in a paragraph."""


Run = tuple[Look, str]


class PaperRow(NamedTuple):
    """A heading has three cells: the first column, those in between, and the last."""

    cells: list[list[Run]]
    is_heading: bool = False


class PaperTable(NamedTuple):
    """A table with joined columns in one cell, and without those that are empty."""

    columns: list[Column]
    rows: list[PaperRow]
    is_compact: bool = False


def on_paper(table: ReportTable) -> PaperTable:
    if table.is_compact:
        first, *others = _cells(table, range(len(table.columns)), keeps_empty=True)
        rows = []
        for _, own in groupby(table.rows, itemgetter(*first)):
            rest = [*own]
            named = ([str(row[at]) for cell in others for at in cell if row[at]] for row in rest)
            text = ",  ".join(f"{name} ({', '.join(more)})" if more else name for name, *more in named)
            rows.append(PaperRow([*_runs(table, rest[0], [first]), [(Look.TEXT, text)]]))
        title = ", ".join(table.columns[at].title for cell in others for at in cell).capitalize()
        return PaperTable([table.columns[0], Column(title)], rows, is_compact=True)
    if not table.heading:
        cells = _cells(table, range(len(table.columns)))
        return PaperTable(_titles(table, cells), [PaperRow(_runs(table, row, cells)) for row in table.rows])
    head = _cells(table, range(table.heading), keeps_empty=True)
    body = _cells(table, [0, *range(table.heading, len(table.columns))], keeps_empty=True)
    rows = []
    for heading, own in groupby(table.rows, itemgetter(slice(table.heading))):
        rows.append(PaperRow(_runs(table, heading, head), is_heading=True))
        rows += [PaperRow(_runs(table, row, body)) for row in own if any(row[table.heading :])]
    return PaperTable(_titles(table, body), rows)


def _cells(table: ReportTable, numbers: Sequence[int], keeps_empty: bool = False) -> list[list[int]]:
    """For each cell on paper, the columns that it holds."""
    cells: list[list[int]] = []
    for at in numbers:
        if table.columns[at].joint is None:
            cells.append([])
        cells[-1].append(at)
    return [cell for cell in cells if keeps_empty or any(row[at] != "" for at in cell for row in table.rows)]


def _titles(table: ReportTable, cells: Sequence[Sequence[int]]) -> list[Column]:
    return [table.columns[cell[0]] for cell in cells]


def _runs(table: ReportTable, row: Sequence[Cell], cells: Sequence[Sequence[int]]) -> list[list[Run]]:
    def of(cell: Sequence[int]) -> Iterator[Run]:
        is_first = True
        for at in cell:
            if row[at] == "":
                continue
            _, look, joint = table.columns[at]
            text = row[at] if isinstance(row[at], str) else f"{row[at]:,}"
            assert isinstance(text, str)
            if look in (Look.BEFORE, Look.AFTER):
                first = at - (look is Look.AFTER)
                pieces = marked(str(row[first]), str(row[first + 1]))[at - first]
                yield from ((look if differs else Look.TEXT, piece) for piece, differs in pieces)
            else:
                start = (joint or "").lstrip(",; \n") if is_first else joint or ""
                yield TONES.get(text, Look.TEXT) if look is Look.STATE else look, start + text
            is_first = False

    return [list(of(cell)) for cell in cells]
