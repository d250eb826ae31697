"""The text of the link file as records, and the decisions that stand after all of them."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from unicodedata import normalize

from eltor.core.end import ISSUES
from eltor.core.grouping import grouped
from eltor.core.record import LINK_FILE, Decision, Record, Standing
from eltor.core.source import Code, Problem, Span
from eltor.formats.text import decode, split_lines
from eltor.formats.unreadable import UnreadableError
from eltor.links.file.records import PartsByFingerprint, from_line, lacks_parts, with_known_parts
from eltor.links.file.replay import order, replay

CONFLICT_MARKS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_CONFLICT = "git left a merge conflict mark here; run `eltor links merge`"


@dataclass(frozen=True, eq=False)
class Log:
    """One version of the link file."""

    data: bytes = b""
    lines: Sequence[tuple[int, Record]] = ()
    """Each record with its zero-based line."""
    problems: Sequence[Problem] = ()
    """While there is one, the readable records count and nothing is written."""

    def reread(self, data: bytes) -> "Log":
        """The log that `data` holds. Where that only adds a stretch of lines to this one, only they are parsed."""
        if data == self.data and not self.problems:
            return self
        if not self.data:
            return _parse(data)
        start, size = _common_lines(self.data, data), len(data) - len(self.data)
        if (
            size > 0
            and not self.problems
            and data.endswith(self.data[start:])
            and data[start + size - 1] == ord("\n")
        ):
            first, added = data.count(b"\n", 0, start), _parse(data[start : start + size])
            if not added.problems and not any(lacks_parts(record) for _, record in added.lines):
                count, cut = added.data.count(b"\n"), bisect_left(self.lines, first, key=itemgetter(0))
                new = [(number + first, record) for number, record in added.lines]
                later = [(number + count, record) for number, record in self.lines[cut:]]
                return Log(data, [*self.lines[:cut], *new, *later])
        return _parse(data)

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
        return {link: found for link, records in self.history.items() if (found := replay(records))}

    @cached_property
    def in_files(self) -> Sequence[Standing]:
        """The decisions on artifacts of the workspace's files, oldest first."""
        standings = [
            s
            for s in self.standing.values()
            if (end := s.latest.upper or s.latest.lower)
            and end.file
            and s.decided.decision is not Decision.WATCH
        ]
        return sorted(standings, key=lambda standing: order(standing.decided))

    @cached_property
    def watches(self) -> Mapping[str, Sequence[Record]]:
        """By the id of their requirement, oldest first."""
        records = sorted(
            (s.decided for s in self.standing.values() if s.decided.decision is Decision.WATCH), key=order
        )
        return grouped((record.upper.id, record) for record in records if record.upper)

    @cached_property
    def on_commits(self) -> Sequence[Standing]:
        return [s for s in self.standing.values() if s.latest.upper and s.latest.upper.group == ISSUES]

    @cached_property
    def dismissals(self) -> Sequence[Record]:
        return [standing.decided for standing in self.standing.values() if standing.decided.finding]

    def mentions(self, file: str) -> bool:
        """Whether a decision was ever made on an artifact of that file."""
        return normalize("NFC", file) in self.files

    @cached_property
    def line_of(self) -> Mapping[str, int]:
        """By record id."""
        return {record.id: number for number, record in self.lines}

    @cached_property
    def files(self) -> frozenset[str]:
        """Those that it `mentions`, in Unicode form NFC."""
        files = {end.file for _, record in self.lines for end in (record.upper, record.lower) if end}
        return frozenset(normalize("NFC", file) for file in files)


def _parse(data: bytes) -> Log:
    parts: PartsByFingerprint = {}
    lines, problems = [], []
    for number, text in enumerate(split_lines(_text(data))):
        try:
            # A merge can leave one side's byte order mark in the middle of the file.
            if line := text.strip(" \t\ufeff"):
                lines.append((number, from_line(line, parts)))
        except ValueError as error:
            message = _CONFLICT if text.startswith(CONFLICT_MARKS) else str(error)
            problems.append(Problem(Code.UNREADABLE, LINK_FILE, message, Span(number, 0, number, len(text))))
    for at, (number, record) in enumerate(lines if parts else ()):
        if lacks_parts(record):
            lines[at] = number, with_known_parts(record, parts)
    return Log(data, lines, problems)


def _common_lines(one: bytes, other: bytes) -> int:
    """The number of bytes in the whole lines that both start with."""
    same, step = 0, 1 << 16
    while step:
        if same + step <= len(one) and other.startswith(one[same : same + step], same):
            same += step
        else:
            step //= 2
    return one.rfind(b"\n", 0, same) + 1


def _text(data: bytes) -> str:
    try:
        return decode(data)
    except UnreadableError:
        # A line that is torn inside a character must not hide the others.
        return data.decode(errors="replace")
