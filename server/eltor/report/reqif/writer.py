"""Linked artifacts are objects, and each link is a relation from its lower end to its upper."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from xml.etree.ElementTree import Element

from eltor.core.artifact import Artifact
from eltor.core.end import ELEMENTS, REQUIREMENTS, Ref
from eltor.core.link import Status
from eltor.core.record import DEFAULT_TYPE
from eltor.core.strings.wording import digest
from eltor.report.markup import add, archive_bytes, document_bytes
from eltor.report.reqif.content import LONGEST_STRING, Content
from eltor.report.rows import LinkRow, further_parts, link_row
from eltor.workspace import Snapshot, object_identifier, reqif_documents

_NAMESPACES = {
    "xmlns": "http://www.omg.org/spec/ReqIF/20110401/reqif.xsd",
    "xmlns:xhtml": "http://www.w3.org/1999/xhtml",
}
_ID, _NAME, _TEXT = "ReqIF.ForeignID", "ReqIF.Name", "ReqIF.Text"
_OF_A_LINK = [name for name in LinkRow._fields if name not in ("requirement", "element", "kind", "name")]
_SPECIFICATIONS = {REQUIREMENTS: "Requirements", ELEMENTS: "Model elements"}


def reqif_file(snapshot: Snapshot, is_archive: bool, tell: Callable[[str], None]) -> bytes:
    content = Content(datetime.now(UTC).isoformat(timespec="seconds"))
    for file, tree in reqif_documents(snapshot):
        content.take(file, tree)
    writer = _Writer(content)
    _add_links(snapshot, writer, content.identifiers)
    document = writer.document(snapshot.settings.report.title or f"Trace links of {snapshot.root.name}")
    for file, count in content.left_out.items():
        tell(f"{file}: values or relations that the ReqIF schema forbids were left out: {count:,}")
    for file, count in (+content.renamed).items():
        tell(f"{file}: objects whose identifier another file uses too got a new one: {count:,}")
    if content.attachments and not is_archive:
        tell("The requirements hold pictures or other objects, which only a .reqifz file carries.")
    return archive_bytes({"links.reqif": document, **content.attachments}) if is_archive else document


def _add_links(snapshot: Snapshot, writer: "_Writer", sources: Mapping[tuple[str, str], str]) -> None:
    objects: dict[Ref | str, str] = {}

    def object_of(ref: Ref | None, name: str, group: str, stored: Mapping[str, str]) -> str:
        if (key := ref or name) not in objects:
            values = _values(snapshot.artifacts[ref], ref.group) if ref else stored
            objects[key] = writer.object(ref.group if ref else group, {_ID: name, **values})
        return objects[key]

    for number, requirement in enumerate(snapshot.requirements):
        ref = Ref(REQUIREMENTS, number)
        if identifier := sources.get((requirement.file, object_identifier(requirement))):
            objects[ref] = identifier
        object_of(ref, snapshot.name_of(number), REQUIREMENTS, {})
    source_files = {file for file, _ in sources}
    for link in snapshot.links:
        latest = link.standing and link.standing.latest
        # A relation that a ReqIF source states is in the file already.
        if link.status is not Status.REJECTED and not link.is_mark and link.stated_in not in source_files:
            row = link_row(snapshot, link)
            groups = [end.group for end in latest.ends] if latest else [REQUIREMENTS, ELEMENTS]
            upper = object_of(link.upper, row.requirement, groups[0], {_TEXT: row.wording})
            lower = object_of(link.lower, row.element, groups[1], {_NAME: row.name, "Kind": row.kind})
            writer.relation(
                lower, upper, link.type, {name.capitalize(): getattr(row, name) for name in _OF_A_LINK}
            )


def _values(artifact: Artifact, group: str) -> dict[str, str]:
    values = {_NAME: artifact.caption or artifact.name, _TEXT: artifact.text}
    if group != REQUIREMENTS:
        return values | {"Kind": artifact.kind}
    values["File"] = artifact.file
    attributes: dict[str, str] = {}
    for name, value in (*artifact.attributes, *further_parts(artifact)):
        name = f"{name} (attribute)" if name in (_ID, "Kind", *values) else name
        attributes[name] = f"{attributes[name]}; {value}" if name in attributes else value
    return values | attributes


class _Writer:
    def __init__(self, content: Content) -> None:
        self._content, self._sections, self._identity = content, content.sections, content.identity
        self._members: dict[str, list[str]] = {}
        self._types: dict[str, Element] = {}
        self._definitions: set[str] = set()
        datatypes = self._sections["DATATYPES"]
        string = self._identity("eltor-string", "String") | {"MAX-LENGTH": LONGEST_STRING}
        add(datatypes, "DATATYPE-DEFINITION-STRING", string)
        add(datatypes, "DATATYPE-DEFINITION-XHTML", self._identity("eltor-xhtml", "XHTML"))

    def object(self, group: str, values: Mapping[str, str]) -> str:
        type = "Requirement" if group == REQUIREMENTS else "Element"
        identifier = self._content.new_identifier(type, values[_ID])
        node = add(self._sections["SPEC-OBJECTS"], "SPEC-OBJECT", self._identity(identifier))
        self._describe(node, f"eltor-{type}", type, values)
        self._members.setdefault(group, []).append(identifier)
        return identifier

    def relation(self, source: str, target: str, type: str, values: Mapping[str, str]) -> None:
        identity = self._identity(self._content.new_identifier(source, target))
        node = add(self._sections["SPEC-RELATIONS"], "SPEC-RELATION", identity)
        add(node, "TARGET/SPEC-OBJECT-REF", text=target)
        add(node, "SOURCE/SPEC-OBJECT-REF", text=source)
        self._describe(
            node, "eltor-Link" + ("" if type == DEFAULT_TYPE else f"-{digest([type])}"), type, values
        )

    def document(self, title: str) -> bytes:
        for group, members in self._members.items():
            self._specification(_SPECIFICATIONS.get(group, group.capitalize()), members)
        self._content.prune()
        root, now = Element("REQ-IF", _NAMESPACES), self._content.now
        header = add(
            root, "THE-HEADER/REQ-IF-HEADER", {"IDENTIFIER": self._content.new_identifier(title, now)}
        )
        add(header, "CREATION-TIME", text=now)
        add(header, "REQ-IF-TOOL-ID", text="eltor")
        add(header, "REQ-IF-VERSION", text="1.0")
        add(header, "SOURCE-TOOL-ID", text="eltor")
        add(header, "TITLE", text=title)
        add(root, "CORE-CONTENT/REQ-IF-CONTENT").extend(self._sections.values())
        return document_bytes(root, verbatim=("THE-VALUE", "THE-ORIGINAL-VALUE"))

    def _specification(self, name: str, objects: Iterable[str]) -> None:
        identity = self._identity(self._content.new_identifier(name), name)
        node = add(self._sections["SPECIFICATIONS"], "SPECIFICATION", identity)
        self._describe(node, "eltor-Document", "Document", {})
        children = add(node, "CHILDREN")
        for identifier in objects:
            entry = add(children, "SPEC-HIERARCHY", self._identity(f"{identifier}-entry"))
            add(entry, "OBJECT/SPEC-OBJECT-REF", text=identifier)

    def _describe(self, node: Element, type: str, type_name: str, values: Mapping[str, str]) -> None:
        """Gives it its type and its values, and defines whichever of those is new."""
        if type not in self._types:
            definition = add(
                self._sections["SPEC-TYPES"], f"{node.tag}-TYPE", self._identity(type, type_name)
            )
            self._types[type] = add(definition, "SPEC-ATTRIBUTES")
        add(node, f"TYPE/{node.tag}-TYPE-REF", text=type)
        holder = add(node, "VALUES")
        for name, value in values.items():
            sort = "XHTML" if name == _TEXT else "STRING"
            is_plain = sort == "STRING" and re.fullmatch(r"[\w.]+", name, re.ASCII)
            identifier = f"{type}-{name if is_plain else digest([name])}"
            if identifier not in self._definitions:
                self._definitions.add(identifier)
                definition = add(
                    self._types[type], f"ATTRIBUTE-DEFINITION-{sort}", self._identity(identifier, name)
                )
                add(definition, f"TYPE/DATATYPE-DEFINITION-{sort}-REF", text=f"eltor-{sort.lower()}")
            if value:
                entry = add(holder, f"ATTRIBUTE-VALUE-{sort}", {} if name == _TEXT else {"THE-VALUE": value})
                add(entry, f"DEFINITION/ATTRIBUTE-DEFINITION-{sort}-REF", text=identifier)
                if name == _TEXT:
                    _add_paragraphs(add(entry, "THE-VALUE/xhtml:div"), value.splitlines())


def _add_paragraphs(block: Element, lines: Sequence[str]) -> None:
    for line in filter(str.strip, lines):
        add(block, "xhtml:p", text=line)
