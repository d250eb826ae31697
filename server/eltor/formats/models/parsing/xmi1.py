"""XMI 1.1 and 1.2, which Enterprise Architect still exports by default.

There a tag names a type, and a wrapper around it names the feature. This scan hands both on as XMI 2 would.
"""

from eltor.core.model import NO_PARENT
from eltor.formats.limits import MAX_NESTING
from eltor.formats.models.dialects import UML
from eltor.formats.models.parsing.file import local_name
from eltor.formats.models.parsing.scan import Attributes, Scan
from eltor.formats.unreadable import UnreadableError

_SKIPPED = frozenset({"XMI.header", "XMI.extension", "XMI.extensions", "XMI.difference", "Diagram"})
_UML2_KINDS = {
    "Attribute": "Property",
    "SimpleState": "State",
    "CompositeState": "State",
    "ActionState": "Action",
    "ClassifierRole": "InstanceSpecification",
}
_TAGGED_FEATURES = {
    "documentation": "documentation",
    "description": "documentation",
    **{name: name for name in ("alias", "stereotype", "id", "text")},
}
_TAGGED_TYPES = frozenset({("ea_stype", "Requirement"), ("ea_type", "Realisation")})


def is_xmi1(data: bytes) -> bool:
    return b" xmi.version" in b" ".join(data[:4096].replace(b"\0", b"").split())


class Xmi1Scan(Scan):
    def __init__(self) -> None:
        super().__init__()
        self.dialect = UML
        self.id_key, self.idref_key = "xmi.id", "xmi.idref"
        self.wrappers: dict[int, str] = {}
        """The feature that the last wrapper named, by its depth."""

    def _start(self, tag: str, attributes: Attributes) -> None:
        name = local_name(tag)
        if attributes.get("xmi.version") == "1.0":
            raise UnreadableError("the file is XMI 1.0; export the model as XMI 1.1 or later")
        if name in _SKIPPED or attributes.get("name") == "EARootClass":
            self._skip()
        elif name == "TaggedValue":
            self._take_tagged_value(attributes.get("tag", ""), attributes.get("value", ""))
            self._skip(attributes.get("modelElement") or self.open[-1])
        elif name == "XMI" or "." in name:
            if len(self.open) > MAX_NESTING:
                self.xml.refuse_nesting()
            self.open.append(self.open[-1])
            self.wrappers[len(self.open)] = name.rpartition(".")[2]
            self.leaf = None
        else:
            attributes["xsi:type"] = _UML2_KINDS.get(name, name)
            super()._start(self.wrappers.get(len(self.open), name), attributes)

    def _take_tagged_value(self, tag: str, value: str) -> None:
        feature = "stereotype" if (tag, value) in _TAGGED_TYPES else _TAGGED_FEATURES.get(tag)
        if feature and self.open[-1] != NO_PARENT:
            self.child_values[feature].add(self.open[-1], value)
