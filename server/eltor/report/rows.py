"""Links as the rows of listings and exports."""

from typing import NamedTuple

from eltor.core.artifact import Artifact
from eltor.core.link import Link, Origin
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


def link_row(snapshot: Snapshot, link: Link) -> LinkRow:
    decided, latest, confirmed = link.standing or (None, None, None)
    stored_requirement, stored_element = latest.ends[:2] if latest else (None, None)
    element = stored_element if link.element is None else snapshot.graph.elements[link.element]
    if link.requirement is None:
        wording = stored_requirement.text if stored_requirement else ""
    else:
        wording = caption(snapshot.requirements[link.requirement])
    return LinkRow(
        requirement=link.requirement_name,
        element=link.element_uri,
        status=str(link.status),
        type=link.type if element else "",
        kind=element.kind if element else "",
        name=element.name if element else "",
        who=decided.who if decided else "",
        when=decided.when if decided else "",
        why=decided.why if decided else "",
        origin=str(decided.origin if decided else Origin.MODEL),
        confirmed_by=confirmed.who if confirmed else "",
        confirmed_when=confirmed.when if confirmed else "",
        detail=link.detail,
        wording=" ".join(wording.split()),
    )
