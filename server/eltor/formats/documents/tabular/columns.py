"""Which columns of a table hold the id, the statement and the title."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from eltor.formats.documents.common.ids import Ids
from eltor.formats.documents.common.options import ReadOptions
from eltor.formats.documents.common.vocabulary import (
    FieldRole,
    field_named,
    names_requirements,
    role_named,
    says_shall,
    states_obligation,
)
from eltor.formats.patterns import lazy_pattern
from eltor.formats.tables import ROWS_ABOVE_HEADER, SourceRow, column_key

_SAMPLE = 200
_LONGEST_ID = 100
_CHECKLIST_COLUMN = lazy_pattern(r"\b(?:review|check(?:list)?)[ _-]?(?:id|item|question)\b", re.IGNORECASE)
_RUNNING_NUMBERS = ("#", "no", "nr", "n", "num", "number")


@dataclass(frozen=True, slots=True)
class TableLayout:
    """A table's header, its rows, and what its columns are for."""

    header: Sequence[str]
    """Empty where the table has none."""
    body: Sequence[SourceRow]
    columns: dict[FieldRole, int]
    """The id and the text share a column where each cell starts with its id."""
    is_guessed: bool = False
    """The header names no text column, so the cells told which it is."""


def set_names(options: ReadOptions) -> dict[FieldRole, str]:
    names: dict[FieldRole, str | None] = {
        "id": options.id_column,
        "text": options.text_column,
        "title": options.title_column,
    }
    return {role: name for role, name in names.items() if name}


def columns_for(role: FieldRole, names: Sequence[str], options: ReadOptions) -> list[int]:
    """The columns whose name fits the role, the likeliest first. A name from the settings leads."""
    wanted = {column_key(name): role for role, name in set_names(options).items()}
    chosen = [index for index, name in enumerate(names) if wanted.get(column_key(name)) == role]
    fields = [
        (field_named(name), index) for index, name in enumerate(names) if column_key(name) not in wanted
    ]
    return chosen or [index for _, index in sorted((f.rank, i) for f, i in fields if f and f.role == role)]


def find_layout(rows: Sequence[SourceRow], options: ReadOptions, ids: Ids) -> TableLayout | None:
    """By the names in a header, which may stand below title rows, or else by what the cells hold."""
    for index, row in enumerate(rows[:ROWS_ABOVE_HEADER]):
        if layout := _named_layout(row, rows[index + 1 :], options, ids):
            break
    else:
        layout = _unnamed_layout(rows, ids)
    return None if layout and _is_checklist(layout) else layout


def _is_checklist(layout: TableLayout) -> bool:
    """Its rows ask questions about requirements."""
    rows, text = layout.body[:_SAMPLE], layout.columns["text"]
    if _share(rows, text, lambda cell: cell.endswith("?")) > 0.5:
        return True
    return (
        _CHECKLIST_COLUMN.search(" ".join(layout.header)) is not None and _share(rows, text, says_shall) < 0.5
    )


def filled_cells(row: SourceRow) -> list[str]:
    return list(dict.fromkeys(filter(None, row.cells)))


def _named_layout(
    header: SourceRow, body: Sequence[SourceRow], options: ReadOptions, ids: Ids
) -> TableLayout | None:
    names = header.cells
    sample = body[:_SAMPLE]
    texts, titles = (columns_for(role, names, options) for role in ("text", "title"))
    id_column = _id_column(names, [*texts, *titles], sample, options, ids) if texts or titles else None
    texts = [
        column
        for column in texts
        if _share(sample, column, states_obligation if column == id_column else bool)
    ]
    titles = [column for column in titles if column != id_column]
    if id_column is None or not (texts or titles):
        return None
    text = max(texts or titles, key=lambda column: _statement_score(sample, column))
    # Beside a longer description, the column called "Requirement" is the title.
    titles += [column for column in texts if names_requirements(names[column]) and " " not in names[column]]
    columns: dict[FieldRole, int] = {"id": id_column, "text": text}
    for role in ("title", "heading", "parent", "kind"):
        choices = titles if role == "title" else columns_for(role, names, options)
        if free := [column for column in choices if column not in columns.values()]:
            columns[role] = free[0]
    return TableLayout(names, body, columns)


def _id_column(
    names: Sequence[str], wordy: Sequence[int], rows: Sequence[SourceRow], options: ReadOptions, ids: Ids
) -> int | None:
    """A running number often stands beside the real id, and a column called "Requirement" may hold ids."""
    named = [column for column in columns_for("id", names, options) if _share(rows, column, is_token) >= 0.5]
    if named and (options.id_column or column_key(names[named[0]]) not in _RUNNING_NUMBERS):
        return named[0]
    # Beside a running number, a column of references holds other people's ids.
    others = [column for column in named if not column_key(names[column]).startswith(("ref", "réf"))]
    first = [] if role_named(names[0]) in ("attribute", "parent") else [0]
    shaped = (
        column for column in (*named[:1], *others, *wordy, *first) if _share(rows, column, ids.opens) > 0.5
    )
    return next(chain(shaped, named), None)


def _unnamed_layout(rows: Sequence[SourceRow], ids: Ids) -> TableLayout | None:
    sample = rows[:_SAMPLE]
    width = max((len(row.cells) for row in sample), default=0)
    for column in range(min(width, 3)):
        if _share(sample, column, ids.opens) < 0.5:
            continue
        is_bare = _share(sample, column, ids.is_id) >= 0.5
        choices = (other for other in range(width) if other != column or not is_bare)
        text = max(choices, key=lambda other: _statement_score(sample, other), default=column)
        if _share(sample, text, lambda cell: " " in cell or not cell.isascii()) < 0.5:
            continue
        first = next((index for index, row in enumerate(rows) if ids.opens(row.cell(column))), 0)
        header = next(
            (row for row in reversed(rows[:first]) if len(filled_cells(row)) > 1), SourceRow((), 0, 0)
        )
        # "Requirement | Component" says where requirements are met, not what they are.
        if (
            text != column
            and names_requirements(header.cell(column))
            and not _share(sample, text, states_obligation)
        ):
            return None
        body = [row for index, row in enumerate(rows) if index >= first or len(filled_cells(row)) == 1]
        return TableLayout(header.cells, body, {"id": column, "text": text}, bool(header.cells))
    return None


def _statement_score(rows: Sequence[SourceRow], column: int) -> tuple[bool, bool, int]:
    cells = [row.cell(column) for row in rows]
    return share(cells, says_shall) >= 0.5, share(cells, states_obligation) >= 0.5, sum(map(len, cells))


def _share(rows: Sequence[SourceRow], column: int, test: Callable[[str], bool]) -> float:
    return share((row.cell(column) for row in rows), test)


def share(texts: Iterable[str], test: Callable[[str], bool]) -> float:
    """Of the texts that are not empty, how many pass."""
    passes = [test(text) for text in texts if text]
    return sum(passes) / len(passes) if passes else 0.0


def is_token(cell: str) -> bool:
    return len(cell) <= _LONGEST_ID and cell.count(" ") <= 2
