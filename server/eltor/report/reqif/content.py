"""The sections of a ReqIF file, starting with all that the workspace's own ReqIF files hold.

A tool updates an object that it finds by its identifier, in a specification that it finds likewise, and may delete
what that specification no longer has. So a source goes back whole, mended only where the schema demands it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import PurePosixPath
from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element, tostring

from eltor.core.strings.wording import digest
from eltor.report.markup import add
from eltor.workspace import ReqifTree

_SECTIONS = (
    "DATATYPES",
    "SPEC-TYPES",
    "SPEC-OBJECTS",
    "SPEC-RELATIONS",
    "SPECIFICATIONS",
    "SPEC-RELATION-GROUPS",
)
LONGEST_STRING = "1000000"
_RANGE = {"MIN": "-2147483648", "MAX": "2147483647"}
_REQUIRED = {
    "DATATYPE-DEFINITION-STRING": {"MAX-LENGTH": LONGEST_STRING},
    "DATATYPE-DEFINITION-INTEGER": _RANGE,
    "DATATYPE-DEFINITION-REAL": _RANGE | {"ACCURACY": "10"},
    "ATTRIBUTE-DEFINITION-ENUMERATION": {"MULTI-VALUED": "false"},
    "ATTRIBUTE-VALUE-STRING": {"THE-VALUE": ""},
    "EMBEDDED-VALUE": {"OTHER-CONTENT": ""},
}
"""What some tools leave out, against the schema."""
_VALUES = {
    "ATTRIBUTE-VALUE-DATE": re.compile(r"\d{4}-\d\d-\d\dT.+"),
    "ATTRIBUTE-VALUE-INTEGER": re.compile(r"[-+]?\d+"),
    "ATTRIBUTE-VALUE-REAL": re.compile(r"[-+]?(?:[\d.]+(?:[eE][-+]?\d+)?|INF)|NaN"),
    "ATTRIBUTE-VALUE-BOOLEAN": re.compile("true|false|1|0"),
}
_OPTIONAL = re.compile(r"ATTRIBUTE-VALUE-.*|SPEC-RELATION|RELATION-GROUP|(?:ENUM-VALUE|SPEC-RELATION)-REF")
"""What can be left out, where it refers to nothing, without a requirement being lost."""
_TEXTS = ("THE-VALUE", "THE-ORIGINAL-VALUE")


class Content:
    """Each identifier occurs once."""

    def __init__(self, now: str) -> None:
        self.now = now
        self.sections = {tag: Element(tag) for tag in _SECTIONS}
        self.attachments: dict[str, bytes] = {}
        self.identifiers: dict[tuple[str, str], str] = {}
        """Of each source object, by its file and its identifier there."""
        self.left_out: Counter[str] = Counter()
        self.renamed: Counter[str] = Counter()
        """By source file, the objects whose identifier another file uses for something else."""
        self._taken: set[str] = set()
        self._items: dict[str, str] = {}
        self._files: dict[Element, str] = {}

    def new_identifier(self, *names: str) -> str:
        """The same from export to export."""
        identifier = f"eltor-{digest(names)}"
        while identifier in self._taken:
            identifier = f"eltor-{digest([identifier])}"
        self._taken.add(identifier)
        return identifier

    def identity(self, identifier: str, name: str = "") -> dict[str, str]:
        """The XML attributes of something that eltor adds."""
        self._taken.add(identifier)
        return {"IDENTIFIER": identifier, "LAST-CHANGE": self.now} | ({"LONG-NAME": name} if name else {})

    def take(self, file: str, tree: ReqifTree) -> None:
        renames: dict[str, str] = {}
        own: set[str] = set()
        created = (tree.root.findtext("THE-HEADER/*/CREATION-TIME") or "").strip()
        for tag, section in self.sections.items():
            for item in tree.root.iterfind(f"CORE-CONTENT/*/{tag}/*"):
                # What an earlier export made, and a tool has handed back, is made anew.
                if (identifier := item.get("IDENTIFIER", "")).startswith("eltor-"):
                    continue
                self._mend(item, tree, created if _VALUES["ATTRIBUTE-VALUE-DATE"].fullmatch(created) else "")
                _redirect(item, renames)
                # Two exports of one tool repeat its types, and may repeat objects.
                if (known := self._items.get(identifier)) is None or known != _gist(item):
                    self._items.setdefault(identifier, _gist(item))
                    self._claim(item, file, own, renames)
                    section.append(item)
                    self._files[item] = file
                if tag == "SPEC-OBJECTS":
                    self.identifiers.setdefault((file, identifier), item.get("IDENTIFIER", ""))
                    self.renamed[file] += identifier in renames

    def prune(self) -> None:
        """Once all is added, since a relation may lead from one source to another."""
        for section in self.sections.values():
            kept = []
            for item in section:
                file = self._files.get(item)
                if file is None or self._is_sound(item, file) or not _OPTIONAL.fullmatch(item.tag):
                    kept.append(item)
                else:
                    self._taken.discard(item.get("IDENTIFIER", ""))
                    self.left_out[file] += 1
            section[:] = kept

    def _is_sound(self, node: Element, file: str) -> bool:
        if node.tag.endswith("-REF"):
            return (node.text or "").strip() in self._taken
        if node.tag in _VALUES and not _VALUES[node.tag].fullmatch(node.get("THE-VALUE", "").strip()):
            return False
        if node.tag in _TEXTS:
            return True
        is_sound, kept = True, []
        for child in node:
            if self._is_sound(child, file):
                kept.append(child)
            elif child.tag == "SPEC-HIERARCHY" or _OPTIONAL.fullmatch(child.tag):
                kept += child.iterfind("CHILDREN/*")
                self.left_out[file] += 1
            else:
                kept.append(child)
                is_sound = False
        node[:] = kept
        return is_sound

    def _claim(self, item: Element, file: str, own: set[str], renames: dict[str, str]) -> None:
        has_renamed = False
        for node in item.iter():
            if (identifier := node.get("IDENTIFIER")) and node.tag != "ALTERNATIVE-ID":
                if identifier in self._taken:
                    node.set("IDENTIFIER", self.new_identifier(file, identifier))
                    # Within one file, a reference means the first holder.
                    if identifier not in own:
                        renames[identifier], has_renamed = node.attrib["IDENTIFIER"], True
                self._taken.add(identifier)
                own.add(identifier)
        if has_renamed:
            _redirect(item, renames)

    def _mend(self, item: Element, tree: ReqifTree, created: str) -> None:
        for node in _outside_texts(item):
            node.attrib = _REQUIRED.get(node.tag, {}) | _unprefixed(node.attrib)
            if "IDENTIFIER" in node.attrib and node.tag != "ALTERNATIVE-ID":
                node.attrib.setdefault("LAST-CHANGE", created or self.now)
            if node.tag == "SPECIFIED-VALUES":
                for key, choice in enumerate(node):
                    if choice.find("PROPERTIES") is None:
                        add(choice, "PROPERTIES/EMBEDDED-VALUE", {"KEY": str(key)})
            if node.tag in _TEXTS:
                self._mend_text(node, tree)

    def _mend_text(self, value: Element, tree: ReqifTree) -> None:
        loose = (value.text or "") + "".join(child.tail or "" for child in value)
        if loose.strip() or [child.tag for child in value] not in (["div"], ["p"]):
            block = Element("div")
            block.text, block[:] = value.text, [*value]
            value.text, value[:] = None, [block]
        for node in value[0].iter():
            if node.tag == "object" and (target := node.get("data")):
                node.set("data", self._attached(target, tree))
            node.tag, node.attrib = f"xhtml:{node.tag}", _unprefixed(node.attrib)

    def _attached(self, target: str, tree: ReqifTree) -> str:
        """Where the archive has it: at its own path, unless that is taken or leads out of the archive."""
        for name in dict.fromkeys([target, unquote(target).replace("\\", "/")]):
            if (data := tree.attachment(name)) is not None:
                is_safe = not re.search(r"^/|\\|:|(?:^|/)\.\.(?:/|$)", name)
                if is_safe and self.attachments.setdefault(name, data) == data:
                    return target
                name = f"files/{sha256(data).hexdigest()[:16]}{PurePosixPath(name).suffix}"
                self.attachments[name] = data
                return quote(name)
        return target


def _outside_texts(item: Element) -> Iterator[Element]:
    stack = [item]
    while stack:
        yield (node := stack.pop())
        stack += [] if node.tag in _TEXTS else node


def _unprefixed(attributes: Mapping[str, str]) -> dict[str, str]:
    """A tool's own namespaces are not declared here."""
    return {
        name: value
        for name, value in attributes.items()
        if name != "xmlns" and (":" not in name or name.startswith("xml:"))
    }


def _redirect(item: Element, renames: Mapping[str, str]) -> None:
    for node in item.iter() if renames else ():
        if node.tag.endswith("-REF"):
            node.text = renames.get((node.text or "").strip(), node.text)


def _gist(item: Element) -> str:
    return digest(re.sub(r' LAST-CHANGE="[^"]*"', "", tostring(item, "unicode")).replace(">", "> ").split())
