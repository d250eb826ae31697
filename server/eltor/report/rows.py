"""Links as the rows of listings and exports."""

from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from eltor.core.artifact import Artifact
from eltor.core.link import Link, Status
from eltor.core.record import Origin

if TYPE_CHECKING:
    from eltor.workspace import Snapshot


class Flag(StrEnum):
    """What an assessor would want to know of a link besides its status."""

    REQUIREMENT_GONE = "requirement-gone"
    ACCEPTED_IN_BULK = "accepted-in-bulk"
    CONFIRMED_IN_BULK = "confirmed-in-bulk"
    APPROVED_IN_BULK = "approved-in-bulk"
    UNAPPROVED = "unapproved"
    REPAIRED = "repaired"


class LinkRow(NamedTuple):
    """An end that is missing is described as it was stored."""

    requirement: str
    element: str
    status: str
    type: str
    kind: str
    name: str
    who: str
    when: str
    why: str
    origin: str
    confirmed_by: str
    confirmed_when: str
    detail: str
    wording: str
    approved_by: str
    approved_when: str
    amended_by: str
    amended_when: str
    flags: str
    moved_from: str


def caption(requirement: Artifact) -> str:
    """Title and text, so that they stay apart on one line."""
    return ": ".join(filter(None, (requirement.name, requirement.text)))


def attributes_text(artifact: Artifact) -> str:
    return "; ".join(f"{name}: {' '.join(value.split())}" for name, value in artifact.attributes)


def further_parts(requirement: Artifact) -> list[tuple[str, str]]:
    """The name and text of what belongs to it besides its wording and attributes, such as a table or a footnote."""
    attributes = dict(requirement.attributes)
    return [(part.name, part.text) for part in requirement.parts if part.text and part.name not in attributes]


def flags_of(snapshot: "Snapshot", link: Link) -> list[Flag]:
    standing, state = link.standing, snapshot.link_state
    if link.status is Status.REJECTED:
        return []
    holds = {
        Flag.REQUIREMENT_GONE: link.status is Status.BROKEN and link.upper_name and link.upper is None,
        Flag.ACCEPTED_IN_BULK: not link.reviewed,
        Flag.CONFIRMED_IN_BULK: standing and standing.confirmed and standing.confirmed.origin is Origin.BULK,
        Flag.APPROVED_IN_BULK: any(record.origin is Origin.BULK for record in state.approvals(link)),
        Flag.UNAPPROVED: state.lacks_approval(link, snapshot.settings.approvals),
        Flag.REPAIRED: standing and standing.repaired,
    }
    return [flag for flag, is_so in holds.items() if is_so]


def old_ends(link: Link) -> list[str]:
    """Those that its last repair moved it from."""
    if not (link.standing and link.standing.repaired):
        return []
    before, after = (record.ends for record in link.standing.repaired)
    return [
        old.listed_name if old.listed_name != new.listed_name else old.uri
        for old, new in zip(before, after, strict=False)
        if (old.uri, old.name) != (new.uri, new.name)
    ]


def link_row(snapshot: "Snapshot", link: Link) -> LinkRow:
    standing = link.standing
    decided, latest, confirmed = standing[:3] if standing else (None, None, None)
    amended = decided if standing and standing.accepted else None
    element = snapshot.artifacts[link.lower] if link.lower else latest.lower if latest else None
    if link.upper:
        wording = caption(snapshot.artifacts[link.upper])
    else:
        wording = latest.upper.wording if latest and latest.upper else ""
    approvals = snapshot.link_state.approvals(link)
    return LinkRow(
        requirement=link.upper_name,
        element=link.lower_name,
        status=str(link.status),
        type="" if link.is_mark else link.type,
        kind=element.kind if element else "",
        name=(isinstance(element, Artifact) and element.caption) or element.name if element else "",
        who=standing.author.who if standing else "",
        when=standing.author.when if standing else "",
        why=decided.why if decided else "",
        origin=str(decided.origin if decided else Origin.MODEL),
        confirmed_by=confirmed.who if confirmed else "",
        confirmed_when=confirmed.when if confirmed else "",
        detail=link.detail,
        wording=" ".join(wording.split()),
        approved_by="; ".join(record.who for record in approvals),
        approved_when="; ".join(record.when for record in approvals),
        amended_by=amended.who if amended else "",
        amended_when=amended.when if amended else "",
        flags=" ".join(flags_of(snapshot, link)),
        moved_from=" -> ".join(old_ends(link)),
    )
