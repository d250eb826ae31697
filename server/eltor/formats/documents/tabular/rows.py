"""Requirements in the rows of a table, whether of a spreadsheet or inside a document."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from operator import itemgetter

from eltor.core.source import Span
from eltor.core.stated import Mention
from eltor.formats.documents.common.attributes import is_watched_in_doorstop
from eltor.formats.documents.common.draft import RequirementDraft, join_paragraphs, row_span
from eltor.formats.documents.common.ids import CLAUSE_NUMBER, Ids, linked_ids
from eltor.formats.documents.common.relations import (
    DERIVES,
    FILE_LINK,
    LinkMeaning,
    link_meaning,
    names_upward_link,
)
from eltor.formats.documents.common.strays import Stray, is_binding, stray_text
from eltor.formats.documents.common.vocabulary import (
    FieldRole,
    is_heading_kind,
    is_informative,
    reads_like_title,
    says_requirements,
    says_shall,
    states_obligation,
)
from eltor.formats.documents.prose.blocks import labelled_value
from eltor.formats.documents.tabular.columns import TableLayout, filled_cells, is_token
from eltor.formats.extras import OTHER_TEXT, Extra
from eltor.formats.patterns import lazy_pattern
from eltor.formats.tables import SourceRow, column_key

_FALSE = ("false", "0", "no")
_NUMBER = lazy_pattern(rf"({CLAUSE_NUMBER})\.?(?:\s|$)")
_NUMBERED_TITLE = lazy_pattern(rf"{CLAUSE_NUMBER}\.? [^\W\d_a-z][a-z]{{2}}\D*")
_TOTAL = lazy_pattern(r"(?:grand |sub)?(?:total|sum|summe|gesamt):?", re.IGNORECASE)
_PLAIN_NUMBER = lazy_pattern(rf"{CLAUSE_NUMBER}|\d+")
_ROLES: tuple[FieldRole, ...] = ("id", "text", "title", "heading", "kind", "parent")
_DOORSTOP_STAMP = lazy_pattern(r":\S*")
_DOORSTOP_PATH = lazy_pattern(r"path:([^,\n]+)")


@dataclass(slots=True)
class Rows:
    """What a table gave."""

    drafts: list[RequirementDraft] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    owners: dict[int, str | None] = field(default_factory=dict)
    """By the identity of a row, the id that it belongs to, or None where it is switched off."""


def read_rows(layout: TableLayout, ids: Ids, lines: Sequence[str] | None) -> Rows:
    return _RowReader(layout, ids, lines).found


def stray_rows(rows: Sequence[SourceRow], found: Rows | None, known: Container[str]) -> Iterator[Stray]:
    """`found` is None for a table without requirements, whose rows may cite and quote them."""
    owners = found.owners if found else {}
    for row in rows:
        owner = owners.get(id(row), "")
        if owner is None or owner in known:
            continue
        texts = [*row.cells, *(extra.text for _, extra in row.extras)]
        text = next(filter(is_binding, texts), "") if says_shall(" ".join(texts)) else ""
        if text and (
            found or not any(word in known for cell in texts for word in cell.replace(",", " ").split()[:9])
        ):
            yield stray_text(
                text,
                Span(row.line, 0, row.end_line + 1, 0),
                "is in a row that is no requirement; give the row an id and a requirement's type",
            )


class _RowReader:
    def __init__(self, layout: TableLayout, ids: Ids, lines: Sequence[str] | None) -> None:
        self.found = Rows()
        self._columns = columns = layout.columns
        self._ids = ids
        self._lines = lines
        self._places = [columns.get(role) for role in _ROLES]
        self._wording = self._places[:3]
        width = max((len(row.cells) for row in layout.body), default=0)
        header = [*layout.header, *[""] * (width - len(layout.header))]
        unnamed = count(1)
        self._names = [" ".join(name.split()) or f"unnamed column {next(unnamed)}" for name in header]
        self._keys = keys = [column_key(name) for name in layout.header]
        self._normative, self._active = (
            keys.index(key) if key in keys else None for key in ("normative", "active")
        )
        # The last cell of a padded row is empty, and stands in for a missing column.
        places = [-1 if place is None else place for place in (*self._places, self._normative)]
        self._pick = itemgetter(*places)
        self._padding = [""] * (max(places) + 2)
        self._is_doorstop = "uid" in keys and self._normative is not None
        self._links = {column for column, name in enumerate(self._names) if names_upward_link(name)}
        kinds = {row.cell(columns["kind"]) for row in layout.body} if "kind" in columns else ()
        self._has_requirement_kind = any(map(says_requirements, kinds))
        self._sections: dict[int, str] = {}
        self._section = ""
        self._open: RequirementDraft | None = None
        """The requirement that a row without an id goes on with."""
        self._ordinal = 1
        """Of the next row, among those of its requirement."""
        self._above: dict[int, str] = {}
        """The latest value in each column that has merged cells."""
        merged = {column for row in layout.body for column in row.merged}
        for row in layout.body:
            if merged:
                self._above.update((column, row.cell(column)) for column in merged.difference(row.merged))
            if self._active is not None and row.cell(self._active).lower() in _FALSE:
                self.found.owners[id(row)] = self._open = None
            elif row.cells != layout.header:
                self._read(row)

    def _read(self, row: SourceRow) -> None:
        ids, columns, found = self._ids, self._columns, self.found
        id, text, title, own_section, kind, parent, normative = self._pick([*row.cells, *self._padding])
        is_id = ids.is_id(id)
        lead = None if is_id else ids.lead(id)
        if columns["id"] == columns["text"]:
            id, text = (lead.id, lead.rest) if lead else ("", id)
        elif lead and (lead.is_set_off or not is_token(id)):
            id, title = lead.id, title or lead.rest
        if columns.get("heading") not in row.merged:
            self._section = own_section
        is_prose = normative.lower() in _FALSE or (
            bool(kind) and is_informative(kind, text, self._has_requirement_kind)
        )
        is_titled_only = not text and bool(own_section or (title and is_prose))
        if columns["id"] in row.merged and found.drafts:
            draft = found.drafts[-1]
            draft.text = "\n".join(filter(None, [draft.text, join_paragraphs([text])]))
            self._add_row(draft, row, [columns["text"]])
        elif is_titled_only or (kind and is_heading_kind(kind) and not states_obligation(text)):
            self._start_section(own_section or title or text or " ".join(filled_cells(row)), id)
        elif not (is_id and id) and _is_banner(row, id, ids):
            # Away from the first column and the titles, it may as well be the rest of the requirement above.
            is_certain = id or title or _NUMBERED_TITLE.fullmatch(text) or (row.cells[0] and not text)
            above = None if is_certain else self._open
            self._start_section(title or text or filled_cells(row)[0], id)
            self._continue(above, row)
        elif is_prose or not id or not ids.allows(id) or not (text or title or ids.is_id(id) or id.isdigit()):
            found.prose.append(" ".join(filled_cells(row)))
            # A row that only holds a picture, a note or a further limit goes on with the one above.
            self._continue(None if id and not (is_prose and row.extras) else self._open, row)
        else:
            statement, remark = _statement(text)
            self._open = draft = RequirementDraft(
                " ".join(id.split()),
                statement,
                " ".join(title.split()),
                (*self._sections.values(), self._section)
                if self._section
                else tuple(self._sections.values()),
                parent or None,
                row_span(row.line, row.end_line, self._lines),
                is_id_delimited=lead is None,
            )
            found.drafts.append(draft)
            self._ordinal = 1
            if remark:
                label, _, value = remark.partition(":")
                draft.add_attribute(label.strip(), value.strip())
            if lead and lead.rest and lead.rest not in (title, text) and lead.id == id:
                draft.extras.append(Extra(OTHER_TEXT, lead.rest))
            self._add_row(draft, row, self._wording)

    def _start_section(self, name: str, id: str) -> None:
        number = _NUMBER.match(name) or _NUMBER.match(id)
        depth = number[1].count(".") if number else 0
        self._sections = {outer: heading for outer, heading in self._sections.items() if outer < depth}
        self._sections[depth] = name
        self._open = None

    def _continue(self, draft: RequirementDraft | None, row: SourceRow) -> None:
        self._open = draft = None if _TOTAL.fullmatch(next(filter(None, row.cells), "")) else draft
        if draft:
            draft.extras += [
                Extra(OTHER_TEXT, text)
                for column in dict.fromkeys(self._wording)
                if (text := row.cell(column))
            ]
            self._add_row(draft, row, self._wording)
            # With "shall", it may as well be a requirement that lacks its id.
            del self.found.owners[id(row)]

    def _add_row(self, draft: RequirementDraft, row: SourceRow, stated: Container[int | None]) -> None:
        """Each cell that is not `stated` is an attribute."""
        self.found.owners[id(row)] = draft.id
        cells, before = row.cells, len(draft.extras)
        if row.merged and self._columns["id"] not in row.merged:
            cells = [
                self._above[column] if column in row.merged else cell for column, cell in enumerate(cells)
            ]
            stated = [column for column in self._wording if column in stated and column not in row.merged]
        for column, cell in enumerate(cells):
            if cell and column not in stated:
                if self._is_doorstop:
                    self._add_doorstop_cell(draft, column, cell)
                    continue
                draft.add_attribute(self._names[column], cell)
                if column in self._links:
                    self._add_links(draft, column, cell)
        if self._ordinal > 1:
            # Otherwise a value could move to the row above or below unseen.
            later = draft.extras[before:]
            draft.extras[before:] = [
                extra._replace(text=f"row {self._ordinal}: {extra.text}") for extra in later
            ]
        self._ordinal += 1
        for column, extra in row.extras:
            is_attribute = column >= 0 and column not in self._wording and bool(row.cell(column))
            draft.extras.append(extra._replace(part=self._names[column]) if is_attribute else extra)

    def _add_links(self, draft: RequirementDraft, column: int, cell: str) -> None:
        others = linked_ids(cell, self._ids)
        if not others and _PLAIN_NUMBER.fullmatch(draft.id):
            others = [
                word for word in re.split(r"[,;\s]+", cell) if _PLAIN_NUMBER.fullmatch(word) and word != "0"
            ]
        for other in others:
            draft.add_link(link_meaning(self._names[column]), Mention(other), draft.span)

    def _add_doorstop_cell(self, draft: RequirementDraft, column: int, cell: str) -> None:
        """Doorstop's export has the keys of its items as columns."""
        key = self._keys[column] if column < len(self._keys) else ""
        if key == "links":
            cell = _DOORSTOP_STAMP.sub("", cell)
            for other in cell.replace(",", " ").split():
                draft.add_link(LinkMeaning(DERIVES), Mention(other), draft.span)
        elif key == "references":
            for path in _DOORSTOP_PATH.findall(cell):
                draft.add_link(FILE_LINK, Mention("", path), draft.span)
        draft.add_attribute(self._names[column], cell, is_watched=is_watched_in_doorstop(key, cell))


def _is_banner(row: SourceRow, id: str, ids: Ids) -> bool:
    """Whether the row holds nothing but the name of a section."""
    filled = filled_cells(row)
    return (
        len(filled) == 1
        and not ids.is_id(id)
        and reads_like_title(filled[0])
        and any(map(str.isalpha, filled[0]))
    )


def _statement(cell: str) -> tuple[str, str]:
    """And a rationale that follows it in the same cell."""
    if "\n" not in cell:
        return " ".join(cell.split()), ""
    lines = cell.split("\n")
    for index in range(1, len(lines)):
        if (labelled := labelled_value(lines[index])) and labelled[0] == "remark":
            return join_paragraphs(lines[:index]), "\n".join(lines[index:])
    return join_paragraphs(lines), ""
