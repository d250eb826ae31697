"""The links as ReqIF 1.2: requirements and linked elements are objects, and each link is a relation."""

from collections.abc import Sequence
from datetime import UTC, datetime
from xml.etree.ElementTree import Element

from eltor.core.end import REQUIREMENTS, Ref
from eltor.core.link import Status
from eltor.core.wording import digest
from eltor.report.markup import add, document_bytes
from eltor.report.rows import link_row
from eltor.workspace import Snapshot

_NAMESPACE = "http://www.omg.org/spec/ReqIF/20110401/reqif.xsd"
_STRING = "eltor-string"
_ATTRIBUTES = {
    "Requirement": ("ReqIF.ForeignID", "ReqIF.Name", "ReqIF.Text", "File"),
    "Element": ("ReqIF.ForeignID", "ReqIF.Name", "Kind"),
    "Link": ("Status", "Type", "Who", "When", "Why", "Origin", "Detail"),
}


def reqif_document(snapshot: Snapshot) -> bytes:
    writer = _Writer(f"Trace links of {snapshot.root.name}")
    objects: dict[Ref | str, str] = {
        Ref(REQUIREMENTS, index): writer.object(
            "Requirement", (snapshot.name_of(index), r.name, r.text, r.file)
        )
        for index, r in enumerate(snapshot.requirements)
    }
    requirements, elements = list(objects.values()), []
    for link in snapshot.links:
        if link.status is Status.REJECTED or link.is_mark:
            continue
        row = link_row(snapshot, link)
        source, target = link.lower or row.element, link.upper or row.requirement
        if source not in objects:
            objects[source] = writer.object("Element", (row.element, row.name, row.kind))
            elements.append(objects[source])
        if target not in objects:
            objects[target] = writer.object("Requirement", (row.requirement, "", row.wording, ""))
            requirements.append(objects[target])
        values = (row.status, row.type, row.who, row.when, row.why, row.origin, row.detail)
        writer.relation(objects[source], objects[target], values)
    writer.specification("Requirements", requirements)
    writer.specification("Model elements", elements)
    return document_bytes(writer.root)


class _Writer:
    def __init__(self, title: str) -> None:
        self.root = Element("REQ-IF", {"xmlns": _NAMESPACE})
        self._now = datetime.now(UTC).isoformat(timespec="seconds")
        self._taken: set[str] = set()
        header = add(
            self.root, "THE-HEADER/REQ-IF-HEADER", {"IDENTIFIER": self._identifier(title, self._now)}
        )
        add(header, "CREATION-TIME", text=self._now)
        add(header, "REQ-IF-TOOL-ID", text="eltor")
        add(header, "REQ-IF-VERSION", text="1.0")
        add(header, "SOURCE-TOOL-ID", text="eltor")
        add(header, "TITLE", text=title)
        content = add(self.root, "CORE-CONTENT/REQ-IF-CONTENT")
        string = self._identity(_STRING, "String") | {"MAX-LENGTH": "1000000"}
        add(content, "DATATYPES/DATATYPE-DEFINITION-STRING", string)
        self._add_types(add(content, "SPEC-TYPES"))
        self._objects = add(content, "SPEC-OBJECTS")
        self._relations = add(content, "SPEC-RELATIONS")
        self._specifications = add(content, "SPECIFICATIONS")

    def object(self, type: str, values: Sequence[str]) -> str:
        identifier = self._identifier(type, values[0])
        node = add(self._objects, "SPEC-OBJECT", self._identity(identifier))
        _add_values(node, type, values)
        add(node, "TYPE/SPEC-OBJECT-TYPE-REF", text=f"eltor-{type}")
        return identifier

    def relation(self, source: str, target: str, values: Sequence[str]) -> None:
        node = add(self._relations, "SPEC-RELATION", self._identity(self._identifier(source, target)))
        _add_values(node, "Link", values)
        add(node, "TARGET/SPEC-OBJECT-REF", text=target)
        add(node, "SOURCE/SPEC-OBJECT-REF", text=source)
        add(node, "TYPE/SPEC-RELATION-TYPE-REF", text="eltor-Link")

    def specification(self, name: str, objects: Sequence[str]) -> None:
        node = add(self._specifications, "SPECIFICATION", self._identity(self._identifier(name), name))
        add(node, "TYPE/SPECIFICATION-TYPE-REF", text="eltor-Document")
        children = add(node, "CHILDREN")
        for identifier in objects:
            entry = add(children, "SPEC-HIERARCHY", self._identity(f"{identifier}-entry"))
            add(entry, "OBJECT/SPEC-OBJECT-REF", text=identifier)

    def _add_types(self, types: Element) -> None:
        for type, names in _ATTRIBUTES.items():
            tag = "SPEC-RELATION-TYPE" if type == "Link" else "SPEC-OBJECT-TYPE"
            attributes = add(add(types, tag, self._identity(f"eltor-{type}", type)), "SPEC-ATTRIBUTES")
            for name in names:
                definition = self._identity(f"eltor-{type}-{name}", name)
                node = add(attributes, "ATTRIBUTE-DEFINITION-STRING", definition)
                add(node, "TYPE/DATATYPE-DEFINITION-STRING-REF", text=_STRING)
        add(types, "SPECIFICATION-TYPE", self._identity("eltor-Document", "Document"))

    def _identity(self, identifier: str, name: str = "") -> dict[str, str]:
        return {"IDENTIFIER": identifier, "LAST-CHANGE": self._now} | ({"LONG-NAME": name} if name else {})

    def _identifier(self, *names: str) -> str:
        """The same from export to export, so that a tool updates what it imported before."""
        identifier = f"eltor-{digest(names)}"
        while identifier in self._taken:
            identifier = f"eltor-{digest([identifier])}"
        self._taken.add(identifier)
        return identifier


def _add_values(node: Element, type: str, values: Sequence[str]) -> None:
    holder = add(node, "VALUES")
    for name, value in zip(_ATTRIBUTES[type], values, strict=True):
        if value:
            entry = add(holder, "ATTRIBUTE-VALUE-STRING", {"THE-VALUE": value})
            add(entry, "DEFINITION/ATTRIBUTE-DEFINITION-STRING-REF", text=f"eltor-{type}-{name}")
