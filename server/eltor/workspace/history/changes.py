"""The links that were added, removed and reviewed again between two snapshots."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from eltor.core.link import Link, Status
from eltor.core.record import Decision, Record
from eltor.links.file.replay import in_force
from eltor.workspace.loading.snapshot import Snapshot


class ChangeKind(StrEnum):
    """What was done to a link."""

    ADDED = "added"
    REMOVED = "removed"
    REVIEWED = "re-reviewed"
    REPAIRED = "repaired"
    AMENDED = "amended"
    APPROVED = "approved"


_KINDS = {
    Decision.ACCEPT: ChangeKind.REVIEWED,
    Decision.NEEDS_NO_LINK: ChangeKind.REVIEWED,
    Decision.CONFIRM: ChangeKind.REVIEWED,
    Decision.REPAIR: ChangeKind.REPAIRED,
    Decision.AMEND: ChangeKind.AMENDED,
    Decision.APPROVE: ChangeKind.APPROVED,
}
"""Of a new record on a link that stood before and stands now."""


class LinkChange(NamedTuple):
    """A mark of needing no link counts as a link, and a rejection does not."""

    kind: ChangeKind
    link: Link
    """One of the earlier snapshot if it was removed."""
    record: Record | None
    """None where a file states the link, or where its records left the link file."""
    earlier: Link | None = None

    @property
    def cause(self) -> str:
        """What the record does not say."""
        link, earlier = self.link, self.earlier
        if self.record is None and link.stated_in:
            return f"{'no longer ' if self.kind is ChangeKind.REMOVED else ''}stated in {link.stated_in}"
        if self.record is None:
            return "its decision is no longer in the link file"
        if self.kind is ChangeKind.REPAIRED and earlier:
            return f"it was {' -> '.join(filter(None, (earlier.upper_name, earlier.lower_name)))}"
        if self.kind is ChangeKind.AMENDED and earlier and earlier.type != link.type:
            return f"its type was {earlier.type}"
        return {Decision.REJECT: "rejected", Decision.UNDO: "undone"}.get(self.record.decision, "")


def link_changes(before: Snapshot, now: Snapshot) -> list[LinkChange]:
    earlier = {link.key: link for link in before.links if link.status is not Status.REJECTED}
    # Adopting a stated link gives it another key.
    keys = {(link.upper_name, link.lower_name): key for key, link in earlier.items()}
    current = [link for link in now.links if link.status is not Status.REJECTED]
    same = {link.key: earlier.pop(link.key) for link in current if link.key in earlier}
    found: list[LinkChange] = []
    for link in current:
        was = same.get(link.key) or earlier.pop(keys.get((link.upper_name, link.lower_name), ""), None)
        if was is None:
            record = link.standing.author if link.standing and not link.stated_in else None
            found.append(LinkChange(ChangeKind.ADDED, link, record))
        else:
            found += _upkeep(before, now, link, was)
    for key, link in earlier.items():
        new = [record for record in now.log.history.get(key, ()) if record.id not in before.log.line_of]
        found.append(LinkChange(ChangeKind.REMOVED, link, new[-1] if new else None))
    order = list(ChangeKind)
    return sorted(found, key=lambda change: order.index(change.kind))


def _upkeep(before: Snapshot, now: Snapshot, link: Link, was: Link) -> Iterator[LinkChange]:
    for record in in_force(now.log.history.get(link.key, ())):
        is_adoption = record.decision is Decision.ACCEPT and link.stated_in
        if record.id not in before.log.line_of and record.decision in _KINDS and not is_adoption:
            yield LinkChange(_KINDS[record.decision], link, record, was)
