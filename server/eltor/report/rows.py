"""Links as the rows of listings and exports."""

from typing import NamedTuple

from eltor.core.artifact import Artifact
from eltor.core.link import Link
from eltor.core.record import Origin
from eltor.workspace import Snapshot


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


def caption(requirement: Artifact) -> str:
    """Title and text, so that they stay apart on one line."""
    return ": ".join(filter(None, (requirement.name, requirement.text)))


def attributes_text(artifact: Artifact) -> str:
    return "; ".join(f"{name}: {' '.join(value.split())}" for name, value in artifact.attributes)


def link_row(snapshot: Snapshot, link: Link) -> LinkRow:
    decided, latest, confirmed = link.standing[:3] if link.standing else (None, None, None)
    element = snapshot.artifacts[link.lower] if link.lower else latest.lower if latest else None
    if link.upper:
        wording = caption(snapshot.artifacts[link.upper])
    else:
        wording = latest.upper.wording if latest and latest.upper else ""
    return LinkRow(
        requirement=link.upper_name,
        element=link.lower_name,
        status=str(link.status),
        type="" if link.is_mark else link.type,
        kind=element.kind if element else "",
        name=(isinstance(element, Artifact) and element.caption) or element.name if element else "",
        who=decided.who if decided else "",
        when=decided.when if decided else "",
        why=decided.why if decided else "",
        origin=str(decided.origin if decided else Origin.MODEL),
        confirmed_by=confirmed.who if confirmed else "",
        confirmed_when=confirmed.when if confirmed else "",
        detail=link.detail,
        wording=" ".join(wording.split()),
    )
