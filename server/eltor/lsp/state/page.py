"""The requirements of a binary or XML file as plain text, for a read-only document."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING

from eltor.core.end import Ref
from eltor.core.source import FILE_START, Problem, Span

if TYPE_CHECKING:
    from eltor.workspace import Snapshot

_INDENT = "    "


class Page:
    """Only ids and headings start a line, so users' text cannot pass for either."""

    def __init__(self, snapshot: "Snapshot", requirements: Sequence[Ref], strays: Sequence[Problem]) -> None:
        self.spans: dict[Ref, tuple[Span, Span]] = {}
        """Of each requirement, and of its id."""
        self._lines: list[str] = []
        self._starts: list[int] = []
        self._holders: list[Ref | None] = []
        self._ids: dict[Span, list[tuple[str, Span]]] = {}
        """By their places in the file. Each sheet of a workbook counts its rows anew."""
        self._strays: dict[Problem, Span] = {}
        headings: tuple[str, ...] = ()
        for ref in requirements:
            self._add_headings(headings, headings := snapshot.artifacts[ref].headings)
            self._add_requirement(snapshot, ref)
        self._add_headings((), ("Outside any requirement",) if strays else ())
        for problem in strays:
            start = len(self._lines)
            self._add_text(problem.subject.strip())
            self._strays[problem] = Span(start, len(_INDENT), len(self._lines) - 1, len(self._lines[-1]))
            self._lines.append("")
        self.text = "\n".join(self._lines)

    def requirement_at(self, line: int) -> Ref | None:
        at = bisect_right(self._starts, line)
        return self._holders[at - 1] if at else None

    def span_of(self, problem: Problem) -> Span:
        """A finding on a requirement names it."""
        there = self._ids.get(problem.span, [("", FILE_START)])
        named = (
            span
            for id, span in there
            if re.search(rf"(?<![\w.-]){re.escape(id)}(?![\w-]|\.\w)", problem.message)
        )
        return self._strays.get(problem) or next(named if there[1:] else iter(()), there[0][1])

    def _add_requirement(self, snapshot: "Snapshot", ref: Ref) -> None:
        from eltor.workspace import further_parts

        own, start = snapshot.artifacts[ref], self._begin(ref)
        id = " ".join(own.id.split())
        self._lines.append(f"{id}  {' '.join(own.name.split())}".rstrip())
        self._add_text(own.text)
        for name, text in (*further_parts(snapshot, ref), *own.attributes):
            self._add_text(f"· {name}: {text}")
        self.spans[ref] = (
            Span(start, 0, len(self._lines) - 1, len(self._lines[-1])),
            Span(start, 0, start, len(id)),
        )
        self._ids.setdefault(own.id_span, []).append((own.id, self.spans[ref][1]))
        self._lines.append("")

    def _add_headings(self, before: Sequence[str], now: Sequence[str]) -> None:
        for depth, heading in enumerate(now, 1):
            if before[:depth] != now[:depth]:
                self._begin(None)
                self._lines += [f"{'#' * depth} {' '.join(heading.split())}", ""]

    def _add_text(self, text: str) -> None:
        self._lines += [f"{_INDENT}{line}".rstrip() for line in text.splitlines()]

    def _begin(self, holder: Ref | None) -> int:
        self._starts.append(len(self._lines))
        self._holders.append(holder)
        return len(self._lines)
