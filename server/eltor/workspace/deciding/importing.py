"""Links from a CSV file, a workbook or ReqIF: all of its rows, or none."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from eltor.core.end import Side
from eltor.core.grouping import grouped
from eltor.core.link import Link, Status
from eltor.core.record import Decision, Origin, Record
from eltor.core.source import EltorError
from eltor.core.strings.cells import unguarded
from eltor.core.strings.wording import canonical
from eltor.formats.tables import find_header, read_tables
from eltor.formats.unreadable import UnreadableError
from eltor.links.file.records import IMPORTED_SUSPECT
from eltor.links.judging import Pair
from eltor.links.transaction import Transaction
from eltor.workspace.deciding.precedence import Precedence
from eltor.workspace.deciding.reqif_rows import reqif_rows
from eltor.workspace.loading.files import read_bytes
from eltor.workspace.loading.reqif_files import REQIF_SUFFIXES
from eltor.workspace.reviewing.naming import titled_text
from eltor.workspace.workspace import Workspace, Written

_COLUMNS = {
    "requirement": ("requirement", "requirement id", "req id", "source"),
    "element": ("element", "model element", "element uri", "target"),
    "status": ("status",),
    "type": ("type", "link type"),
    "why": ("why", "rationale"),
    "origin": ("origin",),
    "confidence": ("confidence",),
    "when": ("when",),
    "amended_when": ("amended_when", "amended when"),
    "wording": ("wording",),
    # The form of `eltor suggest` has these too.
    "decision": ("decision",),
    "suggested": ("suggested",),
    "text": ("text",),
    "name": ("name",),
    "level": ("level",),
}
_ANSWERS = {
    **dict.fromkeys(("accept", "accepted", "a", "yes", "y", "x", "ok"), Status.ACCEPTED),
    **dict.fromkeys(("reject", "rejected", "r", "no"), Status.REJECTED),
    **dict.fromkeys(("no-link", "needs-no-link"), Status.NEEDS_NO_LINK),
}
_SHORTEST_CUT = 16_000
"""A workbook may have cut a text that is at least this long."""
_UNWRITABLE = re.compile("[\0-\x1f\ufffd-\uffff]")
_NAMED_MISTAKES = 50
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")


class _Row(NamedTuple):
    place: str
    requirement: str
    element: str
    status: str
    type: str
    why: str
    origin: str
    confidence: str
    when: str
    wording: str
    decision: str
    suggested: str
    text: str
    name: str
    level: str


class Imported(NamedTuple):
    """What an import did."""

    written: Written
    kept: list[tuple[str, Record]]
    """The place of each row that was passed over, with the later decision that it would have overruled."""


def import_links(
    workspace: Workspace, path: Path, reviewed: bool = False, overrule: bool = False
) -> Imported:
    """Rows with a confidence are suggestions. They count as accepted in bulk, unless they have a decision or were
    `reviewed`."""
    rows, kept = _decided(path, _read_rows(workspace, path)), []

    def plan(write: Transaction) -> None:
        listed = {(link.upper_name, link.lower_name, str(link.status)): link for link in write.state.links}
        wanted: dict[Pair, tuple[Decision, _Row]] = {}
        mistakes: dict[_Row, EltorError] = {}
        for row in rows:
            try:
                link = listed.get((row.requirement, row.element, row.status))
                if link is None or _amends(row, link):
                    _want(write, row, wanted)
            except EltorError as error:
                mistakes[row] = error
        linked = grouped(
            (pair[0], row) for pair, (decision, row) in wanted.items() if decision is Decision.ACCEPT
        )
        # A form may excuse a requirement from one level, and link it to another.
        excused = grouped(
            (row.requirement, row.level) for row in rows if row.decision and row.level and not row.element
        )
        precedence = Precedence(write.state)
        for pair, (decision, row) in wanted.items():
            unreviewed = not (reviewed or row.decision) and (row.confidence or row.origin == Origin.BULK)
            write.origin, write.why = Origin.BULK if unreviewed else Origin.IMPORT, row.why
            try:
                levels = excused.get(row.requirement, [])
                for other in linked.get(pair[0], ()) if decision is Decision.NEEDS_NO_LINK else ():
                    if not levels or other.level in levels:
                        raise EltorError(
                            f"this says that no link is needed, but {other.place} links {row.requirement}"
                        )
                if not overrule and (
                    later := precedence.later_decision(decision, pair, row.when, (row.type, row.why))
                    or _decided_since(write, decision, pair, row)
                ):
                    kept.append((row.place, later))
                else:
                    _decide(write, decision, pair, row, levels)
            except EltorError as error:
                mistakes[row] = error
        if mistakes:
            wrong = [row for row in rows if row in mistakes]
            named = [f"{row.place}: {mistakes[row]}" for row in wrong[:_NAMED_MISTAKES]]
            more = [f"and {len(wrong) - len(named)} more"] if len(wrong) > len(named) else []
            raise EltorError("\n".join(["nothing was imported, because of:", *named, *more]))

    return Imported(workspace.decide(plan), kept)


def _decided(path: Path, rows: list[_Row]) -> list[_Row]:
    """Once any row has a decision, those without one decide nothing. A form that lists more than the suggestions
    is never taken as a whole."""
    if not any(row.decision for row in rows):
        if any(row.suggested for row in rows):
            raise EltorError(
                f'{path}: nothing was imported, because the column "decision" is empty in every row'
            )
        return rows
    answered = (
        row._replace(status=_ANSWERS.get(row.decision, ""))
        for row in rows
        if row.decision not in ("", "skip")
    )
    return [row._replace(element="") if row.status == Status.NEEDS_NO_LINK else row for row in answered]


def _decided_since(write: Transaction, decision: Decision, pair: Pair, row: _Row) -> Record | None:
    """A form has no time, but offers only what was undecided. So a decision to the contrary is the later one."""
    if not (row.decision and row.text):
        return None
    contrary = write.state.between(*pair) if decision is Decision.REJECT else None
    if decision is Decision.ACCEPT:
        mark = write.state.between(pair[0], None)
        contrary = mark if mark and (not mark.excused or row.level in mark.excused) else None
    is_contrary = contrary and contrary.status is not Status.REJECTED
    return contrary.standing.decided if is_contrary and contrary and contrary.standing else None


def _amends(row: _Row, link: Link) -> bool:
    """Whether an exported row came back with another type or reason. A workbook alters some characters."""
    stored = (link.type, link.standing.decided.why if link.standing else "")
    return link.status is Status.ACCEPTED and any(
        written and _words(written) != _words(kept)
        for written, kept in zip((row.type, row.why), stored, strict=True)
    )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def _want(write: Transaction, row: _Row, wanted: dict[Pair, tuple[Decision, _Row]]) -> None:
    if not row.requirement:
        raise EltorError("the requirement is empty")
    upper = write.artifacts.find(row.requirement, Side.UPPER)
    pair = upper, write.artifacts.find(row.element, Side.LOWER) if row.element else None
    decision = _decision(row)
    earlier, earlier_row = wanted.setdefault(pair, (decision, row))
    if earlier is not decision:
        raise EltorError(f"this contradicts {earlier_row.place}")


def _decision(row: _Row) -> Decision:
    if row.decision and not row.status:
        raise EltorError(f'"{row.decision}" is no decision; write accept, reject, no link or nothing')
    if row.decision and not row.element and row.status != Status.NEEDS_NO_LINK:
        raise EltorError(f"there is no element to {row.decision}; name one, or write no link")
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


def _decide(write: Transaction, decision: Decision, pair: Pair, row: _Row, levels: list[str]) -> None:
    upper, lower = pair
    assert upper
    write.doubt = IMPORTED_SUSPECT if row.status == Status.SUSPECT else ""
    if row.when and row.wording and _words(row.wording) != _words(write.artifacts[upper].wording):
        write.doubt = f'when it was exported, the requirement said "{row.wording}"'
    artifact = write.artifacts[upper]
    if row.decision and row.text and not _is_same(row.text, titled_text(artifact)):
        write.doubt = f'when it was suggested, the requirement said "{row.text}"'
    element = write.artifacts[lower] if lower and row.decision and row.confidence else None
    # One that goes by its position may be another by now.
    if element and "@" in element.id and row.name and not _is_same(row.name, element.caption or element.name):
        write.doubt = f'when it was suggested, the element was called "{row.name}"'
    if lower is None:
        write.needs_no_link(upper, levels)
    elif decision is Decision.REJECT:
        write.doubt = ""
        write.reject(upper, lower)
    else:
        write.accept(upper, lower, row.type or None)


def _is_same(cell: str, text: str) -> bool:
    """A workbook cannot hold control characters."""
    shown, now = (canonical(_UNWRITABLE.sub(" ", one)) for one in (cell, text))
    return shown == now or (len(cell) >= _SHORTEST_CUT and now.startswith(shown))


def _read_rows(workspace: Workspace, path: Path) -> list[_Row]:
    if path.suffix.lower() in REQIF_SUFFIXES:
        return [_row(place, cells) for place, cells in reqif_rows(path, workspace.snapshot)]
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
            rows.append(_row(f"{path}{sheet}:{row.line + 1}", cells))
    return rows


def _row(place: str, given: Mapping[str, str]) -> _Row:
    cells = {name: given.get(name, "") for name in _COLUMNS}
    for name in ("status", "decision"):
        cells[name] = "-".join(cells[name].lower().split())
    when = cells.pop("amended_when") or cells["when"]
    cells["when"] = when if _TIME.fullmatch(when) else ""
    return _Row(place, **cells)
