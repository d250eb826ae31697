"""A snapshot with what requests need worked out beforehand, above all what stands where in each file."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING
from uuid import uuid4

from eltor.core.end import ELEMENTS, REQUIREMENTS, Ref
from eltor.core.grouping import grouped
from eltor.core.link import Link, Status
from eltor.core.model import ModelGraph
from eltor.core.source import Problem, Span
from eltor.lsp.connection.tasks import in_turn

if TYPE_CHECKING:
    from eltor.workspace import Snapshot

_MOST_NESTED = 50


class Layout:
    """Made off the event loop. What it shows never changes."""

    def __init__(self, snapshot: "Snapshot", previous: "Layout | None") -> None:
        from eltor.workspace import coverage, problem_at, troubled_links, unadopted

        self.snapshot = snapshot
        self.stamp = uuid4().hex[:8]
        self.graph: ModelGraph = snapshot.graph
        self.requirements = snapshot.requirements
        self.artifacts = snapshot.artifacts
        self.names = self.artifacts.requirements.names.all
        self.index_of = self.artifacts.requirements.names.index_of
        """Without ids that a document repeats: those get no link and no search."""
        self.coverage = coverage(snapshot)

        self.requirements_in: dict[str, list[int]] = {}
        spans = [requirement.span for requirement in self.requirements]
        for file, indexes in _runs([requirement.file for requirement in self.requirements]).items():
            self.requirements_in[file] = sorted(indexes, key=spans.__getitem__)

        known = previous._graphs if previous else {}
        self._graphs: dict[str, _GraphLayout] = {}
        for key, group in snapshot.groups.items():
            is_same = key in known and known[key].graph is group.index.graph
            self._graphs[key] = known[key] if is_same else _GraphLayout(group.index.graph)
        self.graph_stamp = self._graphs[ELEMENTS].stamp
        self.groups_stamp = "".join(graph.stamp for graph in self._graphs.values())
        """Changes with any artifact but a requirement."""

        self.problems_in = grouped(
            (problem.file, problem) for problem in (*snapshot.problems, *unadopted(snapshot))
        )
        self.orphans: list[tuple[Link, Problem]] = []
        """Links whose requirement is gone, each with its place in the link file."""
        troubled = troubled_links(snapshot)
        for link in troubled:
            problem = problem_at(snapshot, link, self._trouble(link))
            self.problems_in.setdefault(problem.file, []).append(problem)
            if link.upper is None:
                self.orphans.append((link, problem))
        self._broken = [link for link in troubled if link.status is Status.BROKEN]

        self._binary = snapshot.binary_files

    async def find_successors(self) -> None:
        """Before repairs are offered. It can take seconds, for which no diagnostic should wait."""
        if broken := self._broken:
            await in_turn(lambda: [self.snapshot.successors(link) for link in broken])
            self._broken = []

    def knows(self, file: str) -> bool:
        return file in self.requirements_in or file in self.problems_in or bool(self.artifacts_in(file)[1])

    def is_text(self, file: str) -> bool:
        return file not in self._binary

    def requirement_at(self, file: str, line: int, column: int) -> int | None:
        return _at(self.requirements_in.get(file, ()), self._requirement_span, line, column)

    def artifacts_in(self, file: str) -> tuple[str, range]:
        """The group and the numbers of those that are no requirements."""
        holders = ((key, graph.in_file[file]) for key, graph in self._graphs.items() if file in graph.in_file)
        return next(holders, (ELEMENTS, range(0)))

    def artifact_at(self, file: str, line: int, column: int) -> Ref | None:
        group, numbers = self.artifacts_in(file)
        number = _at(numbers, lambda number: self.artifacts[Ref(group, number)].span, line, column)
        return None if number is None else Ref(group, number)

    def outwards(self, file: str, line: int) -> Iterator[int]:
        """A file's requirements from a line on: two below for each above, as readers move down."""
        indexes = self.requirements_in.get(file, [])
        below = max(bisect_right(indexes, line, key=lambda index: self.requirements[index].span.line) - 1, 0)
        above = below - 1
        while below < len(indexes) or above >= 0:
            yield from indexes[below : below + 2]
            if above >= 0:
                yield indexes[above]
            below, above = below + 2, above - 1

    def label(self, ref: Ref) -> str:
        """Its name, after that of its container where others have the same: `Door.open`, `Valve.open`."""
        if ref.group == REQUIREMENTS:
            return self.names[ref.number]
        return self._graphs[ref.group].graph.label(ref.number)

    def container_name(self, ref: Ref) -> str:
        return next(filter(None, reversed(self.artifacts.index(ref.group).path(ref.number))), "")

    def link_label(self, link: Link) -> str:
        if link.lower:
            return self.label(link.lower)
        stored = link.standing and link.standing.latest.lower
        return (stored.name or stored.uri) if stored else "no element"

    def _trouble(self, link: Link) -> str:
        subject = f"The link from {link.upper_name} to {self.link_label(link)}"
        if link.is_mark:
            subject = link.title[0].upper() + link.title[1:]
        return f"{subject} is {link.status}{', but' if link.status is Status.REJECTED else ':'} {link.detail}"

    def _requirement_span(self, index: int) -> Span:
        return self.requirements[index].span


def element_ref(number: int) -> Ref:
    """Of a member of a suggestion."""
    return Ref(ELEMENTS, number)


class _GraphLayout:
    """The part of a layout that outlives edits to other groups."""

    def __init__(self, graph: ModelGraph) -> None:
        self.graph = graph
        self.stamp = uuid4().hex[:8]
        self.shared_names = graph.shared_names
        """Counted here, off the event loop."""
        self.in_file = _runs([element.file for element in graph.elements])


def _runs(files: Sequence[str]) -> dict[str, range]:
    """Where each file's entries are. They follow one another."""
    runs, start = {}, 0
    for file, count in Counter(files).items():
        runs[file] = range(start, start := start + count)
    return runs


def _at(indexes: Sequence[int], span_of: Callable[[int], Span], line: int, column: int) -> int | None:
    """The innermost that covers a position. An indent or a heading mark counts to what follows it."""
    after = bisect_left(indexes, Span(line, column + 1), key=span_of)
    starts_before = after > 0 and span_of(indexes[after - 1]).line == line
    if not starts_before and after < len(indexes) and span_of(indexes[after]).line == line:
        return indexes[after]
    nearest_first = reversed(indexes[max(after - _MOST_NESTED, 0) : after])
    return next((index for index in nearest_first if span_of(index).end_line >= line), None)
