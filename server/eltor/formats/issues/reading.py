"""From a file's bytes to its issues."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import PurePosixPath

from eltor.core.source import Problem
from eltor.core.tracker.issue import Export, Issue
from eltor.formats import limits, tables
from eltor.formats.issues.dates import Dates
from eltor.formats.issues.entry import IssueFields
from eltor.formats.issues.rest import json_entries
from eltor.formats.issues.rss import xml_entries
from eltor.formats.issues.table import table_entries
from eltor.formats.unreadable import UnreadableError

_JSON_SUFFIXES = frozenset({".json", ".jsonl", ".ndjson"})
_TABLE_SUFFIXES = tables.TEXT_SUFFIXES | tables.WORKBOOK_SUFFIXES
SUFFIXES = _JSON_SUFFIXES | _TABLE_SUFFIXES | {".xml"}

_KEY = re.compile(r"([A-Za-z][A-Za-z0-9_]*-[0-9]+)|#?([0-9]+)(?:[.,]0)?")
_MAX_PROBLEMS = 10


def read_export(file: str, data: bytes) -> Export:
    """Never raises on bad input. What can be read of a faulty file is kept."""
    entries: list[IssueFields] = []
    errors = []
    try:
        limits.check_size(len(data))
        entries.extend(_entries(file, data))
    except UnreadableError as error:
        errors.append(error)
    dates = Dates(text for entry in entries for text in (entry.created, entry.resolved))

    def moment(entry: IssueFields, text: str) -> datetime | None:
        try:
            return dates.read(text)
        except ValueError as error:
            errors.append(UnreadableError(f"{entry.id}: {error}", entry.line))
            return None

    issues = []
    for entry in entries:
        if not (key := _KEY.fullmatch(entry.id)):
            message = f'"{entry.id}" is not a key such as DOOR-12 or 12, so "{entry.title}" is left out'
            errors.append(UnreadableError(message, entry.line))
            continue
        issues.append(
            Issue(
                (key[1] or key[2]).upper(),
                " ".join(entry.title.split()),
                entry.description,
                entry.kind,
                entry.status,
                entry.reporter,
                entry.assignee,
                moment(entry, entry.created),
                moment(entry, entry.resolved),
                entry.url,
            )
        )
    return Export(tuple(issues), _problems(file, errors))


def _entries(file: str, data: bytes) -> Iterator[IssueFields]:
    suffix = PurePosixPath(file).suffix.lower()
    if suffix not in SUFFIXES:
        raise UnreadableError(f"an export of issues ends in one of {', '.join(sorted(SUFFIXES))}")
    if not data.strip():
        raise UnreadableError("the file is empty")
    if suffix in _TABLE_SUFFIXES:
        return table_entries(file, data)
    return json_entries(data) if suffix in _JSON_SUFFIXES else xml_entries(data)


def _problems(file: str, errors: list[UnreadableError]) -> tuple[Problem, ...]:
    if len(errors) > _MAX_PROBLEMS + 1:
        more = f"{len(errors) - _MAX_PROBLEMS:,} more keys or dates cannot be read, from here on"
        errors = [*errors[:_MAX_PROBLEMS], UnreadableError(more, errors[_MAX_PROBLEMS].line)]
    return tuple(error.problem(file) for error in errors)
