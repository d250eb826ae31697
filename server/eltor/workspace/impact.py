"""What the changes since an earlier snapshot touch: for each changed end of a link, its other end."""

from collections.abc import Iterator
from typing import NamedTuple

from eltor.core.end import REQUIREMENTS, End, Ref, Side
from eltor.core.link import Link, Status
from eltor.links.ends.changes import differences, summary
from eltor.links.judging import Pair
from eltor.workspace.loading.snapshot import Snapshot


class Impact(NamedTuple):
    """A row of `eltor impact`."""

    end: Side
    """The end that changed. The other is the one to look at."""
    change: str
    """`added`, `changed`, `renamed` or `removed`."""
    requirement: str
    element: str
    """Empty for a requirement without links."""
    status: str
    """The link's status today."""
    detail: str


def impacts(before: Snapshot, now: Snapshot) -> list[Impact]:
    found = list(_through_links(before, now))
    judges = before.link_state.judge, now.link_state.judge
    for number, requirement in enumerate(now.requirements):
        links = [
            link for link in now.links_of(number) if not link.is_mark and link.status is not Status.REJECTED
        ]
        is_shown = any(link.traces or requirement.retired for link in links)
        if not is_shown and not any(judge.is_damaged(requirement.file) for judge in judges):
            ref = Ref(REQUIREMENTS, number)
            if change := _change(before, before.artifacts.locate(now.artifacts.describe(ref)), now, ref):
                status = "untraced" if now.is_untraced(number) else Status.NEEDS_NO_LINK
                found.append(Impact(Side.UPPER, change[0], now.name_of(number), "", status, change[1]))
    return sorted(found, key=lambda impact: impact.end)


def _through_links(before: Snapshot, now: Snapshot) -> Iterator[Impact]:
    current = {
        link.key: link for link in now.links if not link.is_mark and link.status is not Status.REJECTED
    }
    # A link that was dropped together with its element still shows whom the deletion concerns.
    dropped = [link for link in before.links if link.traces and link.key not in current]
    for link in current.values():
        if link.status is not Status.UNCHECKED:
            yield from _compare(
                before, _ends_in(before, now, link), now, (link.upper, link.lower), link, link.status
            )
    for link in dropped:
        ends = _ends_in(now, before, link)
        if not (all(ends) and now.link_state.between(*ends)):
            yield from _compare(before, (link.upper, link.lower), now, ends, link, "removed")


def _ends_in(other: Snapshot, own: Snapshot, link: Link) -> Pair:
    """Where the ends of one snapshot's link are in the other."""
    if (same := other.link_state.by_key.get(link.key)) and same.traces and link.standing:
        return same.upper, same.lower

    def located(ref: Ref | None, stored: End | None) -> Ref | None:
        end = own.artifacts.describe(ref) if ref else stored
        return other.artifacts.locate(end) if end else None

    latest = link.standing and link.standing.latest
    return located(link.upper, latest and latest.upper), located(link.lower, latest and latest.lower)


def _compare(
    before: Snapshot, was: Pair, now: Snapshot, ends: Pair, link: Link, status: str
) -> Iterator[Impact]:
    for side, old, new in zip(Side, was, ends, strict=True):
        if change := _change(before, old, now, new):
            yield Impact(side, change[0], link.upper_name, link.lower_name, status, change[1])


def _change(before: Snapshot, was: Ref | None, now: Snapshot, ref: Ref | None) -> tuple[str, str] | None:
    if was is None:
        return ref and ("added", "")
    if ref is None:
        return "removed", "deleted, renamed or moved"
    old, new, index = before.artifacts.describe(was), now.artifacts[ref], now.artifacts.index(ref.group)
    if new.retired and not before.artifacts[was].retired:
        return "removed", f'retired ("{new.retired}")'
    if index.is_unchanged(ref.number, old):
        return ("renamed", f"it was {old.id}") if ref.group == REQUIREMENTS and old.id != new.id else None
    is_renamed = ref.group != REQUIREMENTS and old.name != new.name and index.has_content(ref.number, old)
    return "renamed" if is_renamed else "changed", summary(differences(old, index, ref.number))
