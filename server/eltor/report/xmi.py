"""The links as an instance of `models/trace.ecore`."""

from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element

from eltor.core.end import ELEMENTS, REQUIREMENTS, Ref
from eltor.core.link import Link, Status
from eltor.report.markup import add, document_bytes
from eltor.report.rows import link_row
from eltor.workspace import Snapshot, relative_name

_ROOT = {"xmi:version": "2.0", "xmlns:xmi": "http://www.omg.org/XMI", "xmlns:trace": "urn:eltor:trace:1"}


def trace_model(snapshot: Snapshot, folder: Path) -> bytes:
    """The references start at `folder`, where the file will lie."""
    root = Element("trace:TraceModel", _ROOT)
    addresses = {file: quote(relative_name(folder, snapshot.root / file)) for file in snapshot.sources.models}
    nodes: dict[Ref | str, Element] = {
        Ref(REQUIREMENTS, index): add(
            root, "requirements", {"name": snapshot.name_of(index), "file": r.file, "text": r.wording}
        )
        for index, r in enumerate(snapshot.requirements)
    }
    for link in snapshot.links:
        if link.status is Status.REJECTED or not link.upper_name:
            continue
        key = link.upper or link.upper_name
        if key not in nodes:
            nodes[key] = add(root, "requirements", {"name": link.upper_name})
        if not link.lower_name:
            nodes[key].set("needsNoLink", "true")
            continue
        node = add(nodes[key], "links", _attributes(snapshot, link))
        if link.lower and link.lower.group == REQUIREMENTS:
            node.set("element", f"//@requirements.{link.lower.number}")
        if link.lower and link.lower.group == ELEMENTS:
            element = snapshot.artifacts[link.lower]
            add(node, "element", {"href": f"{addresses[element.file]}#{element.id}"})
    return document_bytes(root)


def _attributes(snapshot: Snapshot, link: Link) -> dict[str, str]:
    row = link_row(snapshot, link)
    values = {
        name: getattr(row, name) for name in ("status", "type", "who", "when", "why", "origin", "detail")
    }
    values |= {"confirmedBy": row.confirmed_by, "confirmedWhen": row.confirmed_when}
    values |= {"approvedBy": row.approved_by, "flags": row.flags, "movedFrom": row.moved_from}
    return {"uri": row.element} | {name: value for name, value in values.items() if value}
