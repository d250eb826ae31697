"""What there is to review, and in which order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from eltor.core.end import Ref, Side
from eltor.core.link import Link, Status
from eltor.core.source import EltorError
from eltor.core.state import State
from eltor.core.strings.phrases import listed
from eltor.workspace.loading.snapshot import Snapshot

DUE = (State.BROKEN, State.SUSPECT, State.UNTRACED)
"""What a review goes through unless it is told otherwise."""
_SETTLED = (State.LINKED, State.NEEDS_NO_LINK)
_DEEPEST_SECTION = 3

Section = tuple[str, ...]
"""A file, and the headings down to a section of it."""


class Item(NamedTuple):
    """An upper end and one level below it. It goes by name, so that it outlasts a snapshot."""

    name: str
    level: str = ""
    is_gone: bool = False
    """Whether only its links are left."""

    def ref(self, snapshot: Snapshot) -> Ref | None:
        try:
            return None if self.is_gone else snapshot.artifacts.find(self.name, Side.UPPER)
        except EltorError:
            return None

    def links(self, snapshot: Snapshot) -> list[Link]:
        """With its marks, and those rejections that another branch disputes."""
        if self.is_gone:
            return [link for link in lost_links(snapshot) if link.upper_name == self.name]
        ref = self.ref(snapshot)
        return links_at(snapshot, ref, self.level) if ref else []

    def state(self, snapshot: Snapshot) -> State | None:
        """None once there is nothing left of it."""
        if ref := self.ref(snapshot):
            return state_of(snapshot, ref, self.level)
        return State.BROKEN if self.is_gone and self.links(snapshot) else None


@dataclass(frozen=True)
class Scope:
    """What a queue is limited to. An empty field limits nothing."""

    states: tuple[State, ...] = DUE
    names: tuple[str, ...] = ()
    sections: tuple[Section, ...] = ()
    level: str = ""
    """The level that links are wanted to."""

    @property
    def title(self) -> str:
        states = "All that is due" if self.states == DUE else listed(state.heading for state in self.states)
        places = listed((" › ".join(dict.fromkeys([s[0], s[-1]])) for s in self.sections), 2)
        parts = [listed(self.names), states, places, self.level and f"to {self.level}"]
        return " · ".join(filter(None, parts)) or "Everything"


class QueueEntry(NamedTuple):
    """An item, with what a scope selects by."""

    item: Item
    state: State
    section: Section

    def is_in(self, scope: Scope) -> bool:
        return (
            (not scope.states or self.state in scope.states)
            and scope.level in ("", self.item.level)
            and (not scope.sections or any(self.section[: len(s)] == s for s in scope.sections))
        )


def lost_links(snapshot: Snapshot) -> list[Link]:
    """The broken links whose upper end is gone."""
    return [
        link for link in snapshot.links if link.status is Status.BROKEN and not link.upper and link.upper_name
    ]


def links_at(snapshot: Snapshot, upper: Ref, level: str | None = None) -> list[Link]:
    return [
        link
        for link in snapshot.link_state.below(upper)
        if (link.status is not Status.REJECTED or link.detail)
        and (level is None or level in _levels_of(snapshot, link))
    ]


def state_of(snapshot: Snapshot, upper: Ref, level: str | None = None) -> State:
    """Towards one level below it, or towards all."""
    links = links_at(snapshot, upper, level)
    statuses = {link.status for link in links}
    if Status.BROKEN in statuses:
        return State.BROKEN
    if Status.SUSPECT in statuses or Status.REJECTED in statuses:
        return State.SUSPECT
    if Status.UNCHECKED in statuses:
        return State.UNCHECKED
    unmet = snapshot.chain.unmet(upper)
    if level in unmet or (level is None and unmet):
        return State.UNTRACED
    if not all(link.reviewed for link in links):
        return State.UNREVIEWED
    if any(snapshot.link_state.lacks_approval(link, snapshot.settings.approvals) for link in links):
        return State.UNAPPROVED
    return State.LINKED if any(link.covers for link in links) else State.NEEDS_NO_LINK


def is_settled(state: State | None) -> bool:
    return state is None or state in _SETTLED


def entries(snapshot: Snapshot, names: Sequence[str] = ()) -> list[QueueEntry]:
    """Of the whole workspace from the top level down, or of these names. Raises `EltorError` for an unknown one."""
    lost = {}
    for link in lost_links(snapshot):
        file = link.standing.latest.upper.file if link.standing and link.standing.latest.upper else ""
        lost[link.upper_name] = QueueEntry(Item(link.upper_name, is_gone=True), State.BROKEN, (file,))
    if names:
        return [entry for name in dict.fromkeys(names) for entry in _named(snapshot, name, lost.get(name))]
    levels = snapshot.levels
    uppers = dict.fromkeys(ref for level in levels.names for ref in levels.subjects(level))
    uppers.update(dict.fromkeys(link.upper for link in snapshot.links if link.upper and link.detail))
    return [*lost.values(), *(entry for upper in uppers for entry in _entries_of(snapshot, upper))]


def find_sections(snapshot: Snapshot, files: Sequence[str], headings: Sequence[str]) -> tuple[Section, ...]:
    """The sections of those files, or of all, whose heading is or else holds one of the texts."""
    every = dict.fromkeys(entry.section for entry in entries(snapshot))
    known = dict.fromkeys(section[0] for section in every)
    for file in files:
        if file not in known:
            raise EltorError(
                f"{file} holds nothing to review; the documents are {listed(known, 10) or 'none'}"
            )
    inner = dict.fromkeys(
        s[:end] for s in every if not files or s[0] in files for end in range(2, len(s) + 1)
    )
    found: list[Section] = []
    for heading in headings:
        text = heading.casefold()
        whole = [section for section in inner if f"{section[-1].casefold()} ".startswith(f"{text} ")]
        if not (own := whole or [section for section in inner if text in section[-1].casefold()]):
            there = listed(dict.fromkeys(section[-1] for section in inner), 10)
            raise EltorError(f'no section is called "{heading}"; there are {there or "none"}')
        found += own
    return tuple(found or [(file,) for file in files])


class Narrowing(NamedTuple):
    """A scope that differs from the present one in one respect."""

    scope: Scope
    heading: str
    label: str
    size: int
    depth: int = 0


def narrowings(snapshot: Snapshot, scope: Scope) -> Iterator[Narrowing]:
    every, scope = entries(snapshot), replace(scope, names=(), states=DUE if scope.names else scope.states)

    def narrowing(heading: str, label: str, other: Scope) -> Narrowing:
        return Narrowing(other, heading, label, sum(entry.is_in(other) for entry in every))

    yield narrowing("State", "All that is due", replace(scope, states=DUE))
    for state in State:
        if (one := narrowing("State", state.heading, replace(scope, states=(state,)))).size:
            yield one
    yield narrowing("State", "Every state", replace(scope, states=()))
    if len(levels := dict.fromkeys(filter(None, (entry.item.level for entry in every)))) > 1:
        yield from (
            narrowing("Links to", level or "Every level", replace(scope, level=level))
            for level in ("", *levels)
        )
    anywhere = replace(scope, sections=())
    yield narrowing("Document and section", "Every document", anywhere)
    sections = (entry.section[: _DEEPEST_SECTION + 1] for entry in every if entry.is_in(anywhere))
    for section, size in Counter(s[:end] for s in sections for end in range(1, len(s) + 1)).items():
        own = replace(scope, sections=(section,))
        yield Narrowing(own, "Document and section", section[-1], size, len(section) - 1)


def _named(snapshot: Snapshot, name: str, lost: QueueEntry | None) -> list[QueueEntry]:
    if lost and not Item(name).ref(snapshot):
        return [lost]
    return [*filter(None, [lost]), *_entries_of(snapshot, snapshot.artifacts.find(name, Side.UPPER))]


def _entries_of(snapshot: Snapshot, upper: Ref) -> Iterator[QueueEntry]:
    artifact, name = snapshot.artifacts[upper], snapshot.artifacts.name_of(upper)
    linked = (level for link in links_at(snapshot, upper) for level in _levels_of(snapshot, link))
    for level in dict.fromkeys([*snapshot.levels.needs(upper), *linked]):
        yield QueueEntry(
            Item(name, level), state_of(snapshot, upper, level), (artifact.file, *artifact.headings)
        )


def _levels_of(snapshot: Snapshot, link: Link) -> Sequence[str]:
    """The levels on whose cards it shows."""
    if link.lower:
        return [snapshot.levels.of(link.lower)]
    needs = (link.upper and snapshot.levels.needs(link.upper)) or ("",)
    if link.is_mark:
        return link.excused or needs
    stored = link.standing and link.standing.latest.lower
    return [(stored and snapshot.levels.of_end(stored)) or needs[0]]
