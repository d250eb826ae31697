"""Requirements in the rows of a table, whether of a spreadsheet or inside a document."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, takewhile

from eltor.formats.documents.common.draft import RequirementDraft, join_paragraphs, row_span
from eltor.formats.documents.common.ids import CLAUSE_NUMBER, Ids
from eltor.formats.documents.common.options import ReadOptions
from eltor.formats.documents.common.vocabulary import (
    FieldRole,
    field_named,
    is_heading_kind,
    is_informative,
    names_requirements,
    reads_like_title,
    says_shall,
    states_obligation,
)
from eltor.formats.documents.prose.blocks import labelled_value
from eltor.formats.tables import ROWS_ABOVE_HEADER, Row, column_key
from eltor.formats.unreadable import UnreadableError

_SAMPLE = 200
_LONGEST_ID = 100
_RUNNING_NUMBERS = ("#", "no", "nr", "n", "num", "number")
_FALSE = ("false", "0", "no")
_NUMBER = re.compile(rf"({CLAUSE_NUMBER})\.?(?:\s|$)")


@dataclass(frozen=True, slots=True)
class TableLayout:
    header: Sequence[str]
    """Empty where the table has none."""
    body: Sequence[Row]
    columns: dict[FieldRole, int]
    """The id and the text share a column where each cell starts with its id."""
    is_guessed: bool = False
    """The header names no text column, so the cells told which it is."""


@dataclass(slots=True)
class Rows:
    drafts: list[RequirementDraft] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    errors: list[UnreadableError] = field(default_factory=list)


def set_names(options: ReadOptions) -> dict[FieldRole, str]:
    names = {
        FieldRole.ID: options.id_column,
        FieldRole.TEXT: options.text_column,
        FieldRole.TITLE: options.title_column,
    }
    return {role: name for role, name in names.items() if name}


def columns_for(role: FieldRole, names: Sequence[str], options: ReadOptions) -> list[int]:
    """The columns whose name fits the role, the likeliest first. A name from the settings leads."""
    wanted = {column_key(name): role for role, name in set_names(options).items()}
    chosen = [index for index, name in enumerate(names) if wanted.get(column_key(name)) is role]
    fields = [
        (field_named(name), index) for index, name in enumerate(names) if column_key(name) not in wanted
    ]
    return chosen or [index for _, index in sorted((f.rank, i) for f, i in fields if f and f.role is role)]


def find_layout(rows: Sequence[Row], options: ReadOptions, ids: Ids) -> TableLayout | None:
    """By the names in a header, which may stand below title rows, or else by what the cells hold."""
    for index, row in enumerate(rows[:ROWS_ABOVE_HEADER]):
        if layout := _named_layout(row, rows[index + 1 :], options, ids):
            return layout
    return _unnamed_layout(rows, ids)


def read_rows(layout: TableLayout, ids: Ids, lines: Sequence[str] | None) -> Rows:
    found = Rows()
    columns = layout.columns
    keys = [column_key(name) for name in layout.header]
    normative, active = (keys.index(key) if key in keys else None for key in ("normative", "active"))
    places = [
        columns.get(role)
        for role in (
            FieldRole.ID,
            FieldRole.TEXT,
            FieldRole.TITLE,
            FieldRole.HEADING,
            FieldRole.KIND,
            FieldRole.PARENT,
        )
    ]
    sections: dict[int, str] = {}
    section = ""
    for row in layout.body:
        if row.cells == layout.header or row.cell(active).lower() in _FALSE:
            continue
        id, text, title, own_section, kind, parent = map(row.cell, places)
        lead = None if ids.is_id(id) else ids.lead(id)
        if columns[FieldRole.ID] == columns[FieldRole.TEXT]:
            id, text = (lead.id, lead.rest) if lead else ("", id)
        elif lead and (lead.is_set_off or not _is_token(id)):
            id, title = lead.id, title or lead.rest
        if columns.get(FieldRole.HEADING) not in row.merged:
            section = own_section
        is_prose = is_informative(kind, text) or row.cell(normative).lower() in _FALSE
        is_titled_only = not text and bool(own_section or (title and is_prose))
        if columns[FieldRole.ID] in row.merged and found.drafts:
            found.drafts[-1].text = join_paragraphs([*found.drafts[-1].text.split("\n"), text])
        elif (
            is_titled_only
            or (is_heading_kind(kind) and not states_obligation(text))
            or _is_banner(row, id, ids)
        ):
            name = own_section or title or text or " ".join(_filled(row))
            number = _NUMBER.match(name) or _NUMBER.match(id)
            depth = number[1].count(".") if number else 0
            sections = {outer: heading for outer, heading in sections.items() if outer < depth} | {
                depth: name
            }
        elif is_prose or not id or not ids.allows(id) or not (text or title or ids.is_id(id) or id.isdigit()):
            found.prose.append(" ".join(_filled(row)))
            if not id and not is_prose and says_shall(text):
                found.errors.append(UnreadableError("this row states a requirement but has no id", row.line))
        else:
            found.drafts.append(
                RequirementDraft(
                    " ".join(id.split()),
                    _statement(text),
                    " ".join(title.split()),
                    (*sections.values(), *filter(None, [section])),
                    parent or None,
                    row_span(row.line, row.end_line, lines),
                    is_id_delimited=lead is None,
                )
            )
    return found


def _filled(row: Row) -> list[str]:
    return list(dict.fromkeys(filter(None, row.cells)))


def _is_banner(row: Row, id: str, ids: Ids) -> bool:
    """Whether the row holds nothing but the name of a section."""
    filled = _filled(row)
    return (
        len(filled) == 1
        and not ids.is_id(id)
        and reads_like_title(filled[0])
        and any(map(str.isalpha, filled[0]))
    )


def _named_layout(header: Row, body: Sequence[Row], options: ReadOptions, ids: Ids) -> TableLayout | None:
    names = header.cells
    sample = body[:_SAMPLE]
    texts, titles = (columns_for(role, names, options) for role in (FieldRole.TEXT, FieldRole.TITLE))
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
    columns = {FieldRole.ID: id_column, FieldRole.TEXT: text}
    for role in (FieldRole.TITLE, FieldRole.HEADING, FieldRole.PARENT, FieldRole.KIND):
        choices = titles if role is FieldRole.TITLE else columns_for(role, names, options)
        if free := [column for column in choices if column not in columns.values()]:
            columns[role] = free[0]
    return TableLayout(names, body, columns)


def _id_column(
    names: Sequence[str], wordy: Sequence[int], rows: Sequence[Row], options: ReadOptions, ids: Ids
) -> int | None:
    """A running number often stands beside the real id, and a column called "Requirement" may hold ids."""
    named = [
        column
        for column in columns_for(FieldRole.ID, names, options)
        if _share(rows, column, _is_token) >= 0.5
    ]
    if named and (options.id_column or column_key(names[named[0]]) not in _RUNNING_NUMBERS):
        return named[0]
    # Beside a running number, a column of references holds other people's ids.
    others = [column for column in named if not column_key(names[column]).startswith(("ref", "réf"))]
    shaped = (column for column in (*named[:1], *others, *wordy, 0) if _share(rows, column, ids.opens) > 0.5)
    return next(chain(shaped, named), None)


def _unnamed_layout(rows: Sequence[Row], ids: Ids) -> TableLayout | None:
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
        header = next((row for row in reversed(rows[:first]) if len(_filled(row)) > 1), Row((), 0, 0))
        # "Requirement | Component" says where requirements are met, not what they are.
        if (
            text != column
            and names_requirements(header.cell(column))
            and not _share(sample, text, states_obligation)
        ):
            return None
        body = [row for index, row in enumerate(rows) if index >= first or len(_filled(row)) == 1]
        return TableLayout(
            header.cells, body, {FieldRole.ID: column, FieldRole.TEXT: text}, bool(header.cells)
        )
    return None


def _statement_score(rows: Sequence[Row], column: int) -> tuple[bool, int]:
    cells = [row.cell(column) for row in rows]
    return share(cells, states_obligation) >= 0.5, sum(map(len, cells))


def _share(rows: Sequence[Row], column: int, test: Callable[[str], bool]) -> float:
    return share((row.cell(column) for row in rows), test)


def share(texts: Iterable[str], test: Callable[[str], bool]) -> float:
    """Of the texts that are not empty, how many pass."""
    passes = [test(text) for text in texts if text]
    return sum(passes) / len(passes) if passes else 0.0


def _statement(cell: str) -> str:
    """Without a rationale that follows it in the same cell."""
    first, *others = cell.split("\n")
    if others:
        others = list(
            takewhile(lambda line: (labelled_value(line) or [None])[0] is not FieldRole.REMARK, others)
        )
    return join_paragraphs([first, *others])


def _is_token(cell: str) -> bool:
    return len(cell) <= _LONGEST_ID and cell.count(" ") <= 2
