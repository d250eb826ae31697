"""A snapshot with what requests need worked out beforehand, above all what stands where in each file."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING
from uuid import uuid4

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
        from eltor.workspace import coverage, problem_at, troubled_links

        self.snapshot = snapshot
        self.stamp = uuid4().hex[:8]
        self.graph: ModelGraph = snapshot.graph
        self.requirements = snapshot.requirements
        self.names = snapshot.requirement_index.names
        self.index_of = snapshot.requirement_index.index_of
        """Without ids that a document repeats: those get no link and no search."""
        self.coverage = coverage(snapshot)

        self.requirements_in: dict[str, list[int]] = {}
        spans = [requirement.span for requirement in self.requirements]
        for file, indexes in _runs([requirement.file for requirement in self.requirements]).items():
            self.requirements_in[file] = sorted(indexes, key=spans.__getitem__)

        self._models: _Models = (
            previous._models if previous and previous.graph is self.graph else _Models(self.graph)
        )
        self.graph_stamp = self._models.stamp
        self.elements_in = self._models.elements_in

        self.problems_in = grouped((problem.file, problem) for problem in snapshot.problems)
        self.orphans: list[tuple[Link, Problem]] = []
        """Links whose requirement is gone, each with its place in the link file."""
        troubled = troubled_links(snapshot)
        for link in troubled:
            problem = problem_at(snapshot, link, self._trouble(link))
            self.problems_in.setdefault(problem.file, []).append(problem)
            if link.requirement is None:
                self.orphans.append((link, problem))
        self._broken = [link for link in troubled if link.status is Status.BROKEN]

        self._binary = snapshot.binary_files

    async def find_successors(self) -> None:
        """Before repairs are offered. It can take seconds, for which no diagnostic should wait."""
        if broken := self._broken:
            await in_turn(lambda: [self.snapshot.successors(link) for link in broken])
            self._broken = []

    def knows(self, file: str) -> bool:
        return file in self.requirements_in or file in self.elements_in or file in self.problems_in

    def is_text(self, file: str) -> bool:
        return file not in self._binary

    def requirement_at(self, file: str, line: int, column: int) -> int | None:
        return _at(self.requirements_in.get(file, ()), self._requirement_span, line, column)

    def element_at(self, file: str, line: int, column: int) -> int | None:
        return _at(
            self.elements_in.get(file, ()), lambda index: self.graph.elements[index].span, line, column
        )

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

    def label(self, element: int) -> str:
        """Its name, after that of its container where others have the same: `Door.open`, `Valve.open`."""
        own = self.graph.elements[element]
        if own.name and own.name not in self._models.shared_names:
            return own.name
        return ".".join(filter(None, [self.container_name(element), own.name or own.kind]))

    def container_name(self, element: int) -> str:
        return next(
            filter(None, (self.graph.elements[outer].name for outer in self.graph.ancestors(element))), ""
        )

    def link_label(self, link: Link) -> str:
        if link.element is not None:
            return self.label(link.element)
        stored = link.standing and link.standing.latest.ends.element
        return (stored.name or stored.uri) if stored else "no element"

    def _trouble(self, link: Link) -> str:
        subject = f"The link from {link.requirement_name} to {self.link_label(link)}"
        if not link.element_uri:
            subject = f"The mark that {link.requirement_name} needs no link"
        return f"{subject} is {link.status}: {link.detail}"

    def _requirement_span(self, index: int) -> Span:
        return self.requirements[index].span


class _Models:
    """The part of a layout that outlives edits to documents."""

    def __init__(self, graph: ModelGraph) -> None:
        self.stamp = uuid4().hex[:8]
        self.shared_names = {
            name for name, uses in Counter(e.name for e in graph.elements).items() if uses > 1
        }
        self.elements_in = _runs([element.file for element in graph.elements])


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
