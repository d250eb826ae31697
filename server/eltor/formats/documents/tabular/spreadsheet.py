"""CSV files and workbooks."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from eltor.formats.documents.common.draft import Reading
from eltor.formats.documents.common.ids import has_requirement_prefix, ids_for
from eltor.formats.documents.common.options import ReadOptions
from eltor.formats.documents.common.vocabulary import (
    FieldRole,
    cites_requirements,
    names_requirements,
    says_shall,
    states_obligation,
)
from eltor.formats.documents.prose.evidence import SOME
from eltor.formats.documents.tabular.columns import (
    Rows,
    TableLayout,
    find_layout,
    read_rows,
    set_names,
    share,
)
from eltor.formats.tables import Row, Sheet, column_key

_TRACKER_COLUMNS = {
    "issuekey", "issueid", "issuetype", "reporter", "assignee", "assignees", "assignedto", "resolution",
    "resolved", "labels", "milestone", "sprint", "created", "createdat", "createddate", "closedat",
    "opened", "closed", "updated", "updatedat", "state", "url",
}  # fmt: skip
# Links, test cases, and the listings of this product.
_FOREIGN_COLUMNS = {
    "element", "commit", "line", "expectedresult", "expectedresults", "teststeps", "steps", "testid",
    "testcaseid",
}  # fmt: skip


_TRACKER_EXPORT = re.compile(r"issue|ticket|bug|jira|tracker", re.IGNORECASE)


class _ReadSheet(NamedTuple):
    name: str
    layout: TableLayout
    rows: Rows

    @property
    def keys(self) -> set[str]:
        return {column_key(name) for name in self.layout.header}

    @property
    def obligation(self) -> float:
        return share((draft.text for draft in self.rows.drafts), states_obligation)


def read_spreadsheet(
    file: str, tables: Sequence[Sheet], lines: Sequence[str] | None, options: ReadOptions
) -> Reading:
    ids = ids_for(options.id_pattern)
    layouts = ((table.name, find_layout(table.rows, options, ids)) for table in tables)
    sheets = [_ReadSheet(name, layout, read_rows(layout, ids, lines)) for name, layout in layouts if layout]
    sheets = [sheet for sheet in sheets if sheet.rows.drafts]
    if not sheets:
        wanted = " and ".join(repr(name) for name in set_names(options).values()) or "an id and a text"
        return Reading(why_empty=f"no header above rows of data has columns for {wanted}")
    if not options.named:
        sheets = [sheet for sheet in sheets if not sheet.layout.is_guessed or sheet.obligation > SOME]
    chosen = [sheet for sheet in sheets if _holds_requirements(file, sheet, options)]
    if not chosen and options.named:
        chosen = [sheet for sheet in sheets if not cites_requirements(sheet.name)]
    elif not chosen and names_requirements(file) and not cites_requirements(PurePosixPath(file).name):
        chosen = [
            sheet
            for sheet in sheets
            if not cites_requirements(sheet.name) and sheet.keys.isdisjoint(_FOREIGN_COLUMNS)
        ]
    found = Rows()
    for sheet in chosen:
        drafts = sheet.rows.drafts
        is_repeat = {draft.id for draft in drafts} <= {draft.id for draft in found.drafts}
        if is_repeat and not sheet.obligation:
            continue
        for draft in drafts if len(chosen) > 1 else ():
            draft.headings = (sheet.name, *draft.headings)
        found.drafts += drafts
        found.prose += sheet.rows.prose
        found.errors += sheet.rows.errors
    why_empty = "its rows do not read like requirements; name the file under `requirements` if they are"
    return Reading(found.drafts, found.prose, why_empty, found.errors)


def _holds_requirements(file: str, sheet: _ReadSheet, options: ReadOptions) -> bool:
    """Parts lists, tracker exports and test plans also have an id and a description."""
    keys, drafts = sheet.keys, sheet.rows.drafts
    name = f"{PurePosixPath(file).name} {sheet.name}"
    if any(column_key(column) in keys for column in set_names(options).values()):
        return True
    if not keys.isdisjoint(_FOREIGN_COLUMNS):
        return False
    if share((draft.text for draft in drafts), says_shall) >= SOME:
        return True
    if cites_requirements(name) or len(keys & _TRACKER_COLUMNS) > 1 or _TRACKER_EXPORT.search(file):
        return False
    header = Row(sheet.layout.header, 0, 0)
    columns = (
        header.cell(sheet.layout.columns.get(role))
        for role in (FieldRole.ID, FieldRole.TEXT, FieldRole.TITLE)
    )
    return (
        any(map(names_requirements, (sheet.name, *columns)))
        or share((draft.id for draft in drafts), has_requirement_prefix) > 0.5
        or sheet.obligation > SOME
    )
