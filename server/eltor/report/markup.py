"""Writing XML that holds users' text."""

import io
import re
import zipfile
from collections.abc import Container, Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_safe(text: str) -> str:
    """XML has no way to write some characters, not even escaped."""
    return _NOT_IN_XML.sub("\ufffd", text)


def add(parent: Element, path: str, attributes: Mapping[str, str] | None = None, text: str = "") -> Element:
    """A new element for each tag of the path, one inside the other. The last gets the content."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.attrib = {name: xml_safe(value) for name, value in (attributes or {}).items()}
    parent.text = xml_safe(text) or None
    return parent


def document_bytes(root: Element, verbatim: Container[str] = ()) -> bytes:
    """Indented, except inside the tags `verbatim`, where a space between two tags is text."""
    contents = [(node, [*node]) for node in root.iter() if node.tag in verbatim]
    for node, _ in contents:
        del node[:]
    indent(root)
    for node, children in contents:
        node.extend(children)
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode").encode() + b"\n"


def archive_bytes(members: Mapping[str, bytes]) -> bytes:
    """A zip file. The first member is not packed, so that the file's first bytes show that eltor wrote it."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for number, (name, content) in enumerate(members.items()):
            archive.writestr(name, content, zipfile.ZIP_DEFLATED if number else zipfile.ZIP_STORED)
    return data.getvalue()
