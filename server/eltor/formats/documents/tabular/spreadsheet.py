"""CSV files and workbooks."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import PurePosixPath
from typing import NamedTuple

from eltor.formats.documents.common.draft import Reading
from eltor.formats.documents.common.ids import has_requirement_prefix, ids_for, series_of
from eltor.formats.documents.common.options import ReadOptions
from eltor.formats.documents.common.strays import Stray, passed_over
from eltor.formats.documents.common.vocabulary import (
    FieldRole,
    cites_requirements,
    names_record,
    names_requirements,
    says_shall,
    states_obligation,
)
from eltor.formats.documents.prose.evidence import SOME
from eltor.formats.documents.tabular.columns import TableLayout, find_layout, set_names, share
from eltor.formats.documents.tabular.rows import Rows, read_rows, stray_rows
from eltor.formats.patterns import lazy_pattern
from eltor.formats.tables import SourceRow, SourceSheet, column_key
from eltor.formats.unreadable import UnreadableError

_TRACKER_COLUMNS = {
    "issuekey", "issueid", "issuetype", "reporter", "assignee", "assignees", "assignedto", "resolution",
    "resolved", "labels", "milestone", "sprint", "created", "createdat", "createddate", "closedat",
    "opened", "closed", "updated", "updatedat", "state", "url",
}  # fmt: skip
_TEST_COLUMNS = {"expectedresult", "expectedresults", "teststeps", "steps", "testid", "testcaseid"}
_TRACKER_EXPORT = lazy_pattern(r"issue|ticket|bug|jira|tracker", re.IGNORECASE)
_REPORT_SHEETS = frozenset({"From the top down", "From the bottom up", "Input files"})
"""Saving eltor's report in Excel drops its mark, and keeps these."""


class _ReadSheet(NamedTuple):
    name: str
    layout: TableLayout
    rows: Rows

    @property
    def keys(self) -> set[str]:
        return {column_key(name) for name in self.layout.header}

    @property
    def ids(self) -> set[str]:
        return {draft.id for draft in self.rows.drafts}

    def column(self, role: FieldRole) -> str:
        return SourceRow(self.layout.header, 0, 0).cell(self.layout.columns.get(role))

    def share(self, test: Callable[[str], bool]) -> float:
        return share((draft.text for draft in self.rows.drafts), test)

    @property
    def is_other_list(self) -> bool:
        """Of links, of test cases, or a listing of this product. A specification may have such a column too."""
        keys = self.keys
        if {"file", "line"} <= keys:
            return True
        if keys & {"element", "commit"}:
            return column_key(self.column("id")) == "requirement" or not self.share(states_obligation)
        if not keys & _TEST_COLUMNS:
            return False
        series = {series_of(id).upper() for id in self.ids}
        is_named = names_requirements(f"{self.column('id')} {self.column('text')}")
        is_test = series <= {"T", "TC", "TEST"} or ("expectedresult" in "".join(keys) and not is_named)
        return is_test or not (is_named or self.share(states_obligation))


def read_spreadsheet(
    file: str, tables: Sequence[SourceSheet], lines: Sequence[str] | None, options: ReadOptions
) -> Reading:
    if _REPORT_SHEETS.issubset(table.name for table in tables):
        return Reading(why_empty="it is a report of eltor")
    ids = ids_for(options.id_pattern)
    errors = []
    if options.sheets and lines is None:
        errors = [
            _missing_sheet(name, tables) for name in options.sheets if all(t.name != name for t in tables)
        ]
        tables = [replace(table, is_hidden=False) for table in tables if table.name in options.sheets]
    layouts = ((table.name, find_layout(table.rows, options, ids)) for table in tables)
    read = [_ReadSheet(name, layout, read_rows(layout, ids, lines)) for name, layout in layouts if layout]
    hidden = {table.name for table in tables if table.is_hidden}
    sheets = [sheet for sheet in read if sheet.rows.drafts and sheet.name not in hidden]
    is_picked = bool(options.sheets) and lines is None
    chosen = sheets if is_picked else _chosen(file, sheets, options)
    kept = {sheet.name: sheet.rows for sheet in (chosen if is_picked else _without_citing(chosen))}
    drafts = [draft for rows in kept.values() for draft in rows.drafts]
    if len(chosen) > 1:
        for name, rows in kept.items():
            for draft in rows.drafts:
                draft.headings = (name, *draft.headings)
    wanted = " and ".join(repr(name) for name in set_names(options).values()) or "an id and a text"
    why_empty = (
        "its rows do not read like requirements; name the file under `requirements` if they are"
        if sheets
        else f"no header above rows of data has columns for {wanted}"
    )
    if is_picked:
        errors += [
            UnreadableError(f'in the sheet "{t.name}", {why_empty}') for t in tables if t.name not in kept
        ]
    strays: list[Stray] = []
    if drafts or options.named or (names_requirements(file) and not cites_requirements(file)):
        others = {sheet.name for sheet in read if sheet.name not in kept and sheet.is_other_list}
        known = {draft.id for draft in drafts}
        for table in tables:
            cells = (cell for row in table.rows for cell in row.cells)
            if table.name not in others and (table.name in kept or not names_record(table.name, cells)):
                strays += _strays(table, kept.get(table.name), known)
    return Reading(drafts, [text for rows in kept.values() for text in rows.prose], why_empty, errors, strays)


def _missing_sheet(name: str, tables: Sequence[SourceSheet]) -> UnreadableError:
    nearest = get_close_matches(name, [table.name for table in tables], 1, 0)
    return UnreadableError(
        f'the workbook has no sheet "{name}"' + "".join(f'; the nearest is "{n}"' for n in nearest)
    )


def _strays(table: SourceSheet, rows: Rows | None, known: set[str]) -> list[Stray]:
    strays = list(stray_rows(table.rows, rows, known))
    if rows or not strays:
        place = f'in the sheet "{table.name}", ' if table.name else ""
        return [stray._replace(message=place + stray.message) for stray in strays]
    what = f'the {"hidden " * table.is_hidden}sheet "{table.name}"' if table.name else "this table"
    remedy = "name its columns under `[columns]`" + (" or the sheet under `[sheets]`" if table.name else "")
    return [passed_over(what, strays, remedy)]


def _chosen(file: str, sheets: Sequence[_ReadSheet], options: ReadOptions) -> list[_ReadSheet]:
    if not options.named:
        sheets = [
            sheet for sheet in sheets if not sheet.layout.is_guessed or sheet.share(states_obligation) > SOME
        ]
    certain = [sheet for sheet in sheets if _holds_requirements(file, sheet, options)]
    plain = [sheet for sheet in sheets if not cites_requirements(sheet.name)]
    if certain:
        # A sheet with the same columns as one that counts is more of the same, however it is worded.
        headers = [sheet.keys for sheet in certain if len(sheet.keys) > 1]
        names = {sheet.name for sheet in certain} | {sheet.name for sheet in plain if sheet.keys in headers}
        return [sheet for sheet in sheets if sheet.name in names]
    if options.named:
        return plain
    is_announced = names_requirements(file) and not cites_requirements(PurePosixPath(file).name)
    return [sheet for sheet in plain if is_announced and not sheet.is_other_list]


def _without_citing(sheets: Sequence[_ReadSheet]) -> list[_ReadSheet]:
    """A sheet that only cites or quotes the requirements of others, as an FMEA does, defines none."""
    if len(sheets) < 2:
        return list(sheets)

    def repeats_ids(sheet: _ReadSheet) -> bool:
        return len(sheet.ids) < len(sheet.rows.drafts)

    texts: dict[str, str] = {}
    defining = set()
    for sheet in sorted(
        sheets, key=lambda s: (not s.share(states_obligation), repeats_ids(s), not names_requirements(s.name))
    ):
        drafts = sheet.rows.drafts
        is_citing = sheet.ids <= texts.keys() and (
            not sheet.share(states_obligation)
            or all(draft.text == texts[draft.id] for draft in drafts)
            or len({(draft.id, draft.text) for draft in drafts}) < len(drafts)
        )
        if not is_citing:
            defining.add(sheet.name)
            texts.update((draft.id, draft.text) for draft in drafts)
    return [sheet for sheet in sheets if sheet.name in defining]


def _holds_requirements(file: str, sheet: _ReadSheet, options: ReadOptions) -> bool:
    """Parts lists, tracker exports and test plans also have an id and a description."""
    keys, drafts = sheet.keys, sheet.rows.drafts
    name = f"{PurePosixPath(file).name} {sheet.name}"
    if any(column_key(column) in keys for column in set_names(options).values()):
        return True
    if sheet.is_other_list:
        return False
    if sheet.share(says_shall) >= SOME:
        return True
    if cites_requirements(name) or len(keys & _TRACKER_COLUMNS) > 1 or _TRACKER_EXPORT.search(file):
        return False
    columns = (sheet.column("id"), sheet.column("text"), sheet.column("title"))
    return (
        any(map(names_requirements, (sheet.name, *columns)))
        or share((draft.id for draft in drafts), has_requirement_prefix) > 0.5
        or sheet.share(states_obligation) > SOME
    )
