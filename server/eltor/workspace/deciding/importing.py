"""Links from a CSV file or a workbook: all of its rows, or none."""

import re
from pathlib import Path
from typing import NamedTuple

from eltor.core.cells import unguarded
from eltor.core.link import Decision, Link, Origin, Status
from eltor.core.source import EltorError
from eltor.formats.tables import find_header, read_tables
from eltor.formats.unreadable import UnreadableError
from eltor.links.draft import Draft
from eltor.links.state import Pair
from eltor.workspace.loading.files import read_bytes
from eltor.workspace.workspace import Workspace, Written

_COLUMNS = {
    "requirement": ("requirement", "requirement id", "req id", "source"),
    "element": ("element", "model element", "element uri", "target"),
    "status": ("status",),
    "type": ("type", "link type"),
    "why": ("why", "rationale"),
    "origin": ("origin",),
    "confidence": ("confidence",),
}
_NAMED_MISTAKES = 50


class _Row(NamedTuple):
    place: str
    requirement: str
    element: str
    status: str
    type: str
    why: str
    origin: str
    confidence: str


def import_links(workspace: Workspace, path: Path, reviewed: bool = False) -> Written:
    """Rows with a confidence are suggestions, and count as accepted in bulk unless they were `reviewed`."""
    rows = _read_rows(path)

    def plan(draft: Draft) -> None:
        listed = {
            (link.requirement_name, link.element_uri, str(link.status)): link for link in draft.state.links
        }
        wanted: dict[Pair, tuple[Decision, _Row]] = {}
        mistakes = {}
        for row in rows:
            try:
                link = listed.get((row.requirement, row.element, row.status))
                if link is None or _amends(row, link):
                    _want(draft, row, wanted)
            except EltorError as error:
                mistakes[row] = str(error)
        linked = {pair[0]: row for pair, (decision, row) in wanted.items() if decision is Decision.ACCEPT}
        for pair, (decision, row) in wanted.items():
            unreviewed = not reviewed and (row.confidence or row.origin == Origin.BULK)
            draft.origin, draft.why = Origin.BULK if unreviewed else Origin.IMPORT, row.why
            try:
                if decision is Decision.NEEDS_NO_LINK and pair[0] in linked:
                    raise EltorError(
                        f"the element is empty, but {linked[pair[0]].place} links {row.requirement}"
                    )
                _decide(draft, decision, pair, row)
            except EltorError as error:
                mistakes[row] = str(error)
        if mistakes:
            named = [f"{row.place}: {mistakes[row]}" for row in rows if row in mistakes]
            more = [f"and {len(named) - _NAMED_MISTAKES} more"] if len(named) > _NAMED_MISTAKES else []
            raise EltorError(
                "\n".join(["nothing was imported, because of:", *named[:_NAMED_MISTAKES], *more])
            )

    return workspace.decide(plan)


def _amends(row: _Row, link: Link) -> bool:
    """Whether an exported row came back with another type or reason. A workbook alters some characters."""
    stored = (link.type, link.standing.decided.why if link.standing else "")
    return link.status is Status.ACCEPTED and any(
        written and re.findall(r"\w+", written) != re.findall(r"\w+", kept)
        for written, kept in zip((row.type, row.why), stored, strict=True)
    )


def _want(draft: Draft, row: _Row, wanted: dict[Pair, tuple[Decision, _Row]]) -> None:
    if not row.requirement:
        raise EltorError("the requirement is empty")
    requirement = draft.state.requirements.find(row.requirement)
    pair = requirement, draft.state.elements.find(row.element) if row.element else None
    decision = _decision(row)
    earlier, earlier_row = wanted.setdefault(pair, (decision, row))
    if earlier is not decision:
        raise EltorError(f"this contradicts {earlier_row.place}")


def _decision(row: _Row) -> Decision:
    if row.element and row.status in ("", Status.ACCEPTED, Status.OWNED, Status.SUSPECT):
        return Decision.ACCEPT
    if row.element and row.status == Status.REJECTED:
        return Decision.REJECT
    if not row.element and row.status in ("", Status.NEEDS_NO_LINK, Status.SUSPECT):
        return Decision.NEEDS_NO_LINK
    allowed = "accepted, suspect, rejected" if row.element else Status.NEEDS_NO_LINK
    side = "with" if row.element else "without"
    raise EltorError(
        f'a row {side} an element cannot have the status "{row.status}"; write {allowed} or nothing'
    )


def _decide(draft: Draft, decision: Decision, pair: Pair, row: _Row) -> None:
    requirement, element = pair
    draft.in_doubt = row.status == Status.SUSPECT
    if element is None:
        draft.needs_no_link(requirement)
    elif decision is Decision.REJECT:
        draft.reject(requirement, element)
    else:
        draft.accept(requirement, element, row.type or None)


def _read_rows(path: Path) -> list[_Row]:
    try:
        tables = read_tables(path.name, read_bytes(path))
    except UnreadableError as error:
        raise EltorError(f"{path}:{error.line + 1}: {error}") from error
    headers = [(table, find_header(table.rows, _COLUMNS, ("requirement", "element"))) for table in tables]
    if not any(header for _, header in headers):
        raise EltorError(f'{path}: no row names the columns "requirement" and "element"')
    rows = []
    for table, header in headers:
        sheet = f"[{table.name}]" if len(tables) > 1 else ""
        for row in header.body if header else ():
            assert header
            cells = {name: unguarded(row.cell(header.columns.get(name))) for name in _COLUMNS}
            cells["status"] = "-".join(cells["status"].lower().split())
            rows.append(_Row(f"{path}{sheet}:{row.line + 1}", **cells))
    return rows
