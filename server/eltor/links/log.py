"""The text of the link file as records, and the decisions that stand after all of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from eltor.core.grouping import grouped
from eltor.core.link import Decision, Record, Standing
from eltor.core.source import Code, Problem, Span
from eltor.formats.text import decode, split_lines
from eltor.formats.unreadable import UnreadableError
from eltor.links.records import from_line

LINK_FILE = "trace-links.jsonl"

# At an exact tie the more cautious decision counts as the later one.
_CAUTION = {
    Decision.ACCEPT: 0,
    Decision.NEEDS_NO_LINK: 0,
    Decision.CONFIRM: 1,
    Decision.REPAIR: 1,
    Decision.AMEND: 1,
    Decision.REMOVE: 2,
    Decision.REJECT: 3,
    Decision.UNDO: 4,
}
_DECIDING = (Decision.ACCEPT, Decision.REJECT, Decision.NEEDS_NO_LINK)
_CONFLICT_MARKS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_CONFLICT = "git left a merge conflict mark here; delete the marks and keep the records of both sides"


def order(record: Record) -> tuple[int, str, int, str]:
    return record.clock, record.when, _CAUTION[record.decision], record.id


@dataclass(frozen=True, eq=False)
class Log:
    data: bytes = b""
    lines: Sequence[tuple[int, Record]] = ()
    """Each record with its zero-based line."""
    problems: Sequence[Problem] = ()
    """While there is one, the readable records count and nothing is written."""

    def reread(self, data: bytes) -> "Log":
        """The log that `data` holds. Where that only adds to this one, only the addition is parsed."""
        if data == self.data and not self.problems:
            return self
        grown = self.data.endswith(b"\n") and not self.problems and data.startswith(self.data)
        kept = self if grown else Log()
        texts = split_lines(_text(data[len(kept.data) :]))
        lines, problems = list(kept.lines), []
        for number, text in enumerate(texts, kept.data.count(b"\n")):
            try:
                # A merge can leave one side's byte order mark in the middle of the file.
                if stripped := text.strip(" \t\ufeff"):
                    lines.append((number, from_line(stripped)))
            except ValueError as error:
                message = _CONFLICT if text.startswith(_CONFLICT_MARKS) else str(error)
                problems.append(
                    Problem(Code.UNREADABLE, LINK_FILE, message, Span(number, 0, number, len(text)))
                )
        return Log(data, lines, problems)

    @cached_property
    def records(self) -> Sequence[Record]:
        """Each once, oldest first."""
        records = sorted([record for _, record in self.lines], key=order)
        return records if len(self.line_of) == len(records) else list(dict.fromkeys(records))

    @cached_property
    def by_id(self) -> Mapping[str, Record]:
        return {record.id: record for record in self.records}

    @cached_property
    def history(self) -> Mapping[str, Sequence[Record]]:
        """The records of each link, oldest first."""
        return grouped((record.link, record) for record in self.records)

    @cached_property
    def standing(self) -> Mapping[str, Standing]:
        return {link: found for link, records in self.history.items() if (found := _replay(records))}

    @cached_property
    def on_requirements(self) -> Sequence[Standing]:
        """Oldest decision first."""
        standings = [standing for standing in self.standing.values() if standing.latest.ends.requirement]
        return sorted(standings, key=lambda standing: order(standing.decided))

    @cached_property
    def documents(self) -> frozenset[str]:
        """The files of all requirements that a decision was ever made on."""
        return frozenset(record.ends.requirement.file for _, record in self.lines if record.ends.requirement)

    @cached_property
    def line_of(self) -> Mapping[str, int]:
        """By record id."""
        return {record.id: number for number, record in self.lines}


def _text(data: bytes) -> str:
    try:
        return decode(data)
    except UnreadableError:
        # A line that is torn inside a character must not hide the others.
        return data.decode(errors="replace")


def _replay(records: Sequence[Record]) -> Standing | None:
    if len(records) == 1 and records[0].decision in _DECIDING:
        return Standing(records[0], records[0])
    undone = {record.undoes for record in records if record.decision is Decision.UNDO}
    standing = None
    for record in records:
        if record.id in undone or record.decision is Decision.UNDO:
            continue
        if record.decision is Decision.REMOVE:
            standing = None
        elif record.decision in _DECIDING:
            standing = Standing(record, record)
        # Upkeep on one branch must not bring back what another branch removed or rejected.
        elif standing and standing.decided.decision is not Decision.REJECT:
            standing = _kept_up(standing, record)
    return standing


def _kept_up(standing: Standing, record: Record) -> Standing:
    if record.decision is Decision.AMEND:
        return standing._replace(decided=record._replace(decision=standing.decided.decision))
    if record.decision is Decision.CONFIRM:
        return standing._replace(latest=record, confirmed=record)
    return standing._replace(latest=record)
