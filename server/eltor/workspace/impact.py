"""Which requirements the changes of the models touch, and which elements the changes of the requirements."""

from collections.abc import Iterator
from typing import NamedTuple

from eltor.core.link import End, Link, Status
from eltor.links.changes import element_change, wording_change
from eltor.workspace.loading.snapshot import Snapshot


class Impact(NamedTuple):
    end: End
    """The end that changed. The other is the one to look at."""
    change: str
    """`added`, `changed`, `renamed` or `removed`."""
    requirement: str
    element: str
    """Empty for a requirement without links."""
    status: str
    """The link's status today."""
    detail: str


_Change = tuple[str, str] | None


def impacts(before: Snapshot, now: Snapshot) -> list[Impact]:
    found = list(_through_links(before, now))
    damaged = before.link_state.damaged | now.link_state.damaged
    for index, requirement in enumerate(now.requirements):
        if requirement.file not in damaged and not any(link.traces for link in now.links_of(index)):
            earlier = _requirement_in(before, now, index)
            if change := _requirement_change(before, earlier, now, index):
                status = "untraced" if now.is_untraced(index) else Status.NEEDS_NO_LINK
                found.append(Impact(End.REQUIREMENT, change[0], now.name_of(index), "", status, change[1]))
    return sorted(found, key=lambda impact: impact.end)


def _through_links(before: Snapshot, now: Snapshot) -> Iterator[Impact]:
    current = {
        link.key: link for link in now.links if link.element_uri and link.status is not Status.REJECTED
    }
    # A link that was dropped together with its element still shows whom the deletion concerns.
    dropped = [link for link in before.links if link.traces and link.key not in current]
    for link in current.values():
        if link.status is not Status.UNCHECKED:
            was = _ends_in(before, now, link)
            yield from _compare(before, was, now, (link.requirement, link.element), link, link.status)
    for link in dropped:
        requirement, element = ends = _ends_in(now, before, link)
        if requirement is None or element is None or not now.link_state.between(requirement, element):
            yield from _compare(before, (link.requirement, link.element), now, ends, link, "removed")


_Ends = tuple[int | None, int | None]


def _ends_in(other: Snapshot, own: Snapshot, link: Link) -> _Ends:
    """Where the ends of one snapshot's link are in the other."""
    if (same := other.link_state.by_key.get(link.key)) and same.traces and link.standing:
        return same.requirement, same.element
    requirement, element = link.standing.latest.ends[:2] if link.standing else (None, None)
    if link.requirement is not None:
        requirement = own.requirement_index.describe(link.requirement)
    if link.element is not None:
        element = own.element_index.describe(link.element)
    found = other.requirement_index.locate(requirement, False) if requirement else []
    return next(iter(found), None), other.element_index.locate(element) if element else None


def _requirement_in(other: Snapshot, own: Snapshot, index: int) -> int | None:
    return next(iter(other.requirement_index.locate(own.requirement_index.describe(index), False)), None)


def _compare(
    before: Snapshot, was: _Ends, now: Snapshot, ends: _Ends, link: Link, status: str
) -> Iterator[Impact]:
    changes = {
        End.REQUIREMENT: _requirement_change(before, was[0], now, ends[0]),
        End.ELEMENT: _element_change(before, was[1], now, ends[1]),
    }
    for end, change in changes.items():
        if change:
            yield Impact(end, change[0], link.requirement_name, link.element_uri, status, change[1])


def _requirement_change(before: Snapshot, was: int | None, now: Snapshot, index: int | None) -> _Change:
    if was is None or index is None:
        return _presence(was, index)
    old, new = before.requirement_index.describe(was), now.requirement_index.describe(index)
    if old.fingerprint != new.fingerprint:
        return "changed", wording_change(old.text, new.text)
    return ("renamed", f"it was {old.id}") if old.id != new.id else None


def _element_change(before: Snapshot, was: int | None, now: Snapshot, index: int | None) -> _Change:
    if was is None or index is None:
        return _presence(was, index)
    old = before.element_index.describe(was)
    if now.element_index.is_unchanged(index, old):
        return None
    new = now.element_index.describe(index)
    is_renamed = old.fingerprint == new.fingerprint and old.name != new.name
    return "renamed" if is_renamed else "changed", element_change(old, new)


def _presence(was: int | None, index: int | None) -> _Change:
    if was is None:
        return None if index is None else ("added", "")
    return "removed", "deleted, renamed or moved"
