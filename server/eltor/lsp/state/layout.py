"""A snapshot with what requests need worked out beforehand, above all what stands where in each file."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from uuid import uuid4

from eltor.core.artifact import Artifact
from eltor.core.end import ELEMENTS, REQUIREMENTS, Ref, Side
from eltor.core.grouping import grouped
from eltor.core.link import Link, Status
from eltor.core.model import ModelGraph
from eltor.core.source import Code, EltorError, Problem, Span
from eltor.core.state import State
from eltor.lsp.connection.tasks import in_turn
from eltor.lsp.state.page import Page

if TYPE_CHECKING:
    from eltor.workspace import Snapshot

_MOST_NESTED = 50
_XML_SUFFIXES = (".reqif", ".xml")


class _Stamped(NamedTuple):
    """A stamp, and what it stands for."""

    stamp: str
    content: object


class Layout:
    """Made off the event loop. What it shows never changes.

    A subject is a requirement, or another artifact that needs links below it.
    """

    def __init__(self, snapshot: "Snapshot", previous: "Layout | None") -> None:
        from eltor.workspace import (
            SETTINGS_FILE,
            chain_findings,
            lost_links,
            obstacles,
            problem_at,
            troubled_links,
            unadopted,
        )

        self.snapshot = snapshot
        self.stamp = _new_stamp()
        self.artifacts, self.levels = snapshot.artifacts, snapshot.levels

        known = previous._graphs if previous else {}
        self._graphs: dict[str, _GraphLayout] = {}
        for key, group in snapshot.groups.items():
            is_same = key in known and known[key].graph is group.index.graph
            self._graphs[key] = known[key] if is_same else _GraphLayout(group.index.graph)
        self.groups_stamp = "".join(graph.stamp for graph in self._graphs.values())
        """Changes with any artifact but a requirement."""
        earlier = previous._level_stamps if previous else {}
        self._level_stamps: dict[str, _Stamped] = {
            hop.lower: self._stamped(hop.lower, earlier.get(hop.lower)) for hop in self.levels.hops
        }

        requirements, self._binary = snapshot.requirements, snapshot.binary_files
        spans = [requirement.span for requirement in requirements]
        self.subjects_in = {
            file: [
                Ref(REQUIREMENTS, at)
                for at in (sorted(numbers, key=spans.__getitem__) if self.is_text(file) else numbers)
            ]
            for file, numbers in _runs(requirements).items()
        }
        for level in dict.fromkeys(hop.upper for hop in self.levels.hops):
            if not self.levels.members(level, REQUIREMENTS):
                for file, refs in grouped(
                    (self.artifacts[r].file, r) for r in self.levels.subjects(level)
                ).items():
                    self.subjects_in[file] = sorted([*self.subjects_in.get(file, ()), *refs], key=self._span)

        self.obstacles = obstacles(snapshot)
        advice = (problem for problem in self.obstacles if problem.code is not Code.UNREADABLE)
        found = (
            *snapshot.problems,
            *(advice if (snapshot.root / SETTINGS_FILE).is_file() else ()),
            *unadopted(snapshot),
            *chain_findings(snapshot),
            *self._unapproved(),
        )
        self.problems_in = grouped((problem.file, problem) for problem in found)
        self.lost = grouped((link.upper_name, link) for link in lost_links(snapshot))
        """The links whose upper end is gone, by its name."""
        self.unplaced: list[tuple[Link, Problem]] = []
        """Those links and their kin, each with its place in the link file."""
        troubled = troubled_links(snapshot)
        for link in troubled:
            problem = problem_at(snapshot, link, self._trouble(link))
            self.problems_in.setdefault(problem.file, []).append(problem)
            if link.upper is None:
                self.unplaced.append((link, problem))
        self._broken = [link for link in troubled if link.status is Status.BROKEN]

        self._pages: dict[str, Page] = {}
        snapshot.chain.prepare()

    @cached_property
    def states(self) -> Mapping[Ref, State]:
        """Of all subjects. Slow in a large workspace."""
        from eltor.workspace import state_of

        return {ref: state_of(self.snapshot, ref) for refs in self.subjects_in.values() for ref in refs}

    async def find_successors(self) -> None:
        """Before repairs are offered. It can take seconds, for which no diagnostic should wait."""
        if broken := self._broken:
            await in_turn(lambda: [self.snapshot.successors(link) for link in broken])
            self._broken = []

    def level_stamp(self, level: str) -> str:
        """Changes with the artifacts of a level that is needed, and with their numbers."""
        return self._level_stamps[level].stamp if level in self._level_stamps else ""

    def has_members(self, level: str) -> bool:
        return any(self.levels.members(level, group) for group in self.artifacts.groups)

    def ref_of(self, name: str) -> Ref | None:
        """None for an id that a document repeats: it gets no link and no search."""
        if (number := self.artifacts.requirements.names.index_of.get(name)) is not None:
            return Ref(REQUIREMENTS, number)
        try:
            return self.artifacts.find(name, Side.UPPER)
        except EltorError:
            return None

    def knows(self, file: str) -> bool:
        return file in self.subjects_in or file in self.problems_in or bool(self.artifacts_in(file)[1])

    def is_text(self, file: str) -> bool:
        return file not in self._binary

    def has_own_language(self, file: str) -> bool:
        """Whether it is source code or SysML text, for which another server gives outlines and definitions."""
        return self.artifacts_in(file)[0] != ELEMENTS

    def has_page(self, file: str) -> bool:
        """Whether it holds requirements that a text editor shows badly or not at all."""
        is_xml = file.lower().endswith(_XML_SUFFIXES) or file in self._graphs[ELEMENTS].in_file
        return (is_xml or not self.is_text(file)) and file in self.artifacts.requirements.names.with_file

    def page(self, file: str) -> Page:
        if file not in self._pages:
            requirements = [ref for ref in self.subjects_in.get(file, ()) if ref.group == REQUIREMENTS]
            strays = [p for p in self.problems_in.get(file, ()) if p.code is Code.STRAY and p.subject.strip()]
            self._pages[file] = Page(self.snapshot, requirements, strays)
        return self._pages[file]

    def subject_at(self, file: str, line: int, column: int) -> Ref | None:
        subjects = self.subjects_in.get(file, ())
        at = _at(range(len(subjects)), lambda at: self._span(subjects[at]), line, column)
        return None if at is None else subjects[at]

    def artifacts_in(self, file: str) -> tuple[str, range]:
        """The group and the numbers of those that are no requirements."""
        holders = ((key, graph.in_file[file]) for key, graph in self._graphs.items() if file in graph.in_file)
        return next(holders, (ELEMENTS, range(0)))

    def artifact_at(self, file: str, line: int, column: int) -> Ref | None:
        group, numbers = self.artifacts_in(file)
        number = _at(numbers, lambda number: self._span(Ref(group, number)), line, column)
        return None if number is None else Ref(group, number)

    def named_on(self, file: str, line: int) -> list[Ref]:
        """Those whose name stands on a line, requirements first. A whole file counts for its first line."""
        group, numbers = self.artifacts_in(file)
        every = dict.fromkeys([*self.subjects_in.get(file, ()), *(Ref(group, at) for at in numbers)])
        here = [ref for ref in every if self.artifacts[ref].id_span.line == line]
        return sorted(here, key=lambda ref: not self.artifacts[ref].id)

    def stated_at(self, file: str, line: int, column: int) -> list[Link]:
        """The links of the tag or relation at a position."""
        here = Span(line, column)[:2]
        return [link for span, link in self._stated_in.get(file, ()) if span[:2] <= here <= span[2:]]

    def line_of(self, ref: Ref) -> int:
        """In a binary file, whose rows need not ascend, how many requirements come before it."""
        artifact = self.artifacts[ref]
        return (
            artifact.span.line
            if self.is_text(artifact.file)
            else ref.number - self.subjects_in[artifact.file][0].number
        )

    def outwards(self, file: str, line: int) -> Iterator[Ref]:
        """A file's subjects from a line on: two below for each above, as readers move down."""
        refs = self.subjects_in.get(file, [])
        below = max(bisect_right(refs, line, key=self.line_of) - 1, 0)
        above = below - 1
        while below < len(refs) or above >= 0:
            yield from refs[below : below + 2]
            if above >= 0:
                yield refs[above]
            below, above = below + 2, above - 1

    def label(self, ref: Ref) -> str:
        from eltor.workspace import label_of

        return label_of(self.snapshot, ref)

    def link_label(self, link: Link) -> str:
        from eltor.workspace import link_label

        return link_label(self.snapshot, link)

    @cached_property
    def _stated_in(self) -> Mapping[str, Sequence[tuple[Span, Link]]]:
        stated = ((self.snapshot.stated_at(link), link) for link in self.snapshot.links if link.stated_in)
        return grouped((at.file, (at.span, link)) for at, link in stated if at and link.traces)

    def _stamped(self, level: str, earlier: _Stamped | None) -> _Stamped:
        refs = self.levels.members(level, REQUIREMENTS)
        content = (
            [
                graph.stamp
                for key, graph in self._graphs.items()
                if not self.levels.are_declared or self.levels.members(level, key)
            ],
            self.snapshot.settings.levels,
            refs,
            [self.artifacts[ref] for ref in refs],
        )
        return earlier if earlier and earlier.content == content else _Stamped(_new_stamp(), content)

    def _unapproved(self) -> Iterator[Problem]:
        from eltor.workspace import problem_at

        snapshot, wanted = self.snapshot, self.snapshot.settings.approvals
        for link in snapshot.links if wanted else ():
            if snapshot.link_state.lacks_approval(link, wanted):
                message = f"{self._title(link)} has {len(snapshot.link_state.approvals(link))} of {wanted} approvals"
                placed = problem_at(snapshot, link, message)
                yield Problem(Code.UNAPPROVED, placed.file, message, placed.span)

    def _title(self, link: Link) -> str:
        if link.is_mark:
            return link.title[0].upper() + link.title[1:]
        return f"The link from {link.upper_name} to {self.link_label(link)}"

    def _trouble(self, link: Link) -> str:
        return f"{self._title(link)} is {link.status}{', but' if link.status is Status.REJECTED else ':'} {link.detail}"

    def _span(self, ref: Ref) -> Span:
        return self.artifacts[ref].span


class _GraphLayout:
    """The part of a layout that outlives edits to other groups."""

    def __init__(self, graph: ModelGraph) -> None:
        self.graph = graph
        self.stamp = _new_stamp()
        self.name_counts = graph.name_counts
        """Counted here, off the event loop."""
        self.in_file = _runs(graph.elements)


def _new_stamp() -> str:
    return uuid4().hex[:8]


def _runs(artifacts: Sequence[Artifact]) -> dict[str, range]:
    """Where each file's artifacts are. They follow one another."""
    runs, start = {}, 0
    while start < len(artifacts):
        file = artifacts[start].file
        end = bisect_left(artifacts, True, start, key=lambda artifact: artifact.file != file)
        runs[file], start = range(start, end), end
    return runs


def _at(indexes: Sequence[int], span_of: Callable[[int], Span], line: int, column: int) -> int | None:
    """The innermost that covers a position. An indent or a heading mark counts to what follows it."""
    after = bisect_left(indexes, Span(line, column + 1), key=span_of)
    starts_before = after > 0 and span_of(indexes[after - 1]).line == line
    if not starts_before and after < len(indexes) and span_of(indexes[after]).line == line:
        return indexes[after]
    nearest_first = reversed(indexes[max(after - _MOST_NESTED, 0) : after])
    return next((index for index in nearest_first if span_of(index).end_line >= line), None)
