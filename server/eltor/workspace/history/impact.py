"""What the changes since an earlier snapshot touch: the other end of each link, and so on along the chain."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eltor.core.end import REQUIREMENTS, End, Ref, Side
from eltor.core.link import Difference, Link, Status
from eltor.core.record import Origin
from eltor.links.ends.catalogue import Pair
from eltor.links.ends.changes import differences, summary
from eltor.workspace.history.changes import ChangeKind, LinkChange, link_changes
from eltor.workspace.loading.snapshot import Snapshot

LINK = "link"
INDIRECT = "indirect"
_GONE = "deleted, renamed or moved"


class Impact(NamedTuple):
    """A row of `eltor impact`."""

    end: str
    """The `Side` that changed, so that the other is the one to look at; or `link`."""
    change: str
    """Of an end `added`, `changed`, `renamed`, `removed` or `indirect`; of a link a `ChangeKind`."""
    requirement: str
    element: str
    """Empty for a requirement without links."""
    status: str
    """The link's status today."""
    detail: str
    differences: Sequence[Difference] = ()
    """What `detail` sums up, in full. Listings leave it out."""


_Change = tuple[str, str, Sequence[Difference]]
_Touch = tuple[Impact, Ref | None]
"""With the end to look at, as it is today."""


def impacts(before: Snapshot, now: Snapshot) -> list[Impact]:
    touches = list(_through_links(before, now))
    found = [*(impact for impact, _ in touches), *_unlinked(before, now)]
    found += [impact for side in Side for impact in _along_the_chain(now, side, touches)]
    found.sort(key=lambda impact: impact.end)
    return found + [_of_link(change) for change in link_changes(before, now)]


def _through_links(before: Snapshot, now: Snapshot) -> Iterator[_Touch]:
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


def _unlinked(before: Snapshot, now: Snapshot) -> Iterator[Impact]:
    """Changes of the requirements that have nothing below them."""
    judges = before.link_state.judge, now.link_state.judge
    for own in (now, before):
        for number, requirement in enumerate(own.requirements):
            links = [link for link in own.links_of(number) if not link.is_mark]
            if any(
                link.traces or (requirement.retired and link.status is not Status.REJECTED) for link in links
            ):
                continue
            if any(judge.is_damaged(requirement.file) for judge in judges):
                continue
            ref, name = Ref(REQUIREMENTS, number), own.name_of(number)
            other = (before if own is now else now).artifacts.locate(own.artifacts.describe(ref))
            if own is now and (change := _change(before, other, now, ref)):
                status = "untraced" if now.chain.unmet(ref) else Status.NEEDS_NO_LINK
                yield Impact(Side.UPPER, change[0], name, "", status, *change[1:])
            elif own is before and other is None:
                yield Impact(Side.UPPER, "removed", name, "", "removed", _GONE)


def _along_the_chain(now: Snapshot, side: Side, touches: Sequence[_Touch]) -> Iterator[Impact]:
    """Downwards from a changed upper end, or upwards from a lower. Each link once, with its nearest cause."""
    is_down = side is Side.UPPER
    direct = [(impact, ref) for impact, ref in touches if impact.end == side]
    shown = {(impact.requirement, impact.element) for impact, _ in direct}
    causes = {
        ref: f"{impact.requirement if is_down else impact.element} was {impact.change}"
        for impact, ref in reversed(direct)
        if ref
    }
    waiting = deque(reversed(causes))
    while waiting:
        ref = waiting.popleft()
        for link in now.link_state.below(ref) if is_down else now.link_state.above(ref):
            if link.traces and (further := link.lower if is_down else link.upper):
                if (link.upper_name, link.lower_name) not in shown:
                    detail = f"further {'up' if is_down else 'down'}, {causes[ref]}"
                    yield Impact(side, INDIRECT, link.upper_name, link.lower_name, link.status, detail)
                if further not in causes:
                    causes[further] = causes[ref]
                    waiting.append(further)


def _of_link(change: LinkChange) -> Impact:
    link, record = change.link, change.record
    facts = [change.cause, f"by {record.who} on {record.when[:10]}" if record else ""]
    facts += ["in bulk"] if record and record.origin is Origin.BULK else []
    why = f' ("{record.why}")' if record and record.why else ""
    status = "removed" if change.kind is ChangeKind.REMOVED else link.status
    return Impact(
        LINK, change.kind, link.upper_name, link.lower_name, status, ", ".join(filter(None, facts)) + why
    )


def _ends_in(other: Snapshot, own: Snapshot, link: Link) -> Pair:
    """Where the ends of one snapshot's link are in the other."""
    if (same := other.link_state.by_key.get(link.key)) and same.traces and link.standing:
        return same.upper, same.lower

    def located(ref: Ref | None, stored: End | None) -> Ref | None:
        end = own.artifacts.describe(ref) if ref else stored
        return other.artifacts.locate(end) if end else None

    latest = link.compared_with
    return located(link.upper, latest and latest.upper), located(link.lower, latest and latest.lower)


def _compare(
    before: Snapshot, was: Pair, now: Snapshot, ends: Pair, link: Link, status: str
) -> Iterator[_Touch]:
    for side, old, new, other in zip(Side, was, ends, reversed(ends), strict=True):
        if change := _change(before, old, now, new):
            yield Impact(side, change[0], link.upper_name, link.lower_name, status, *change[1:]), other


def _change(before: Snapshot, was: Ref | None, now: Snapshot, ref: Ref | None) -> _Change | None:
    if was is None:
        return ref and ("added", "", ())
    if ref is None:
        return "removed", _GONE, ()
    index = now.artifacts.index(ref.group)
    if index.is_same_as(ref.number, before.artifacts.index(was.group), was.number):
        return None
    old, new = before.artifacts.describe(was), now.artifacts[ref]
    if new.retired and not before.artifacts[was].retired:
        return "removed", f'retired ("{new.retired}")', ()
    if index.is_unchanged(ref.number, old):
        return ("renamed", f"it was {old.id}", ()) if ref.group == REQUIREMENTS and old.id != new.id else None
    is_renamed = ref.group != REQUIREMENTS and old.name != new.name and index.has_content(ref.number, old)
    changed = differences(old, index, ref.number)
    return "renamed" if is_renamed else "changed", summary(changed), changed
