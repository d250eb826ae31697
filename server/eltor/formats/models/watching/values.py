"""An element's own data, in one spelling however a tool saved it."""

import re
from collections.abc import Sequence
from decimal import MAX_PREC, Context, Decimal
from functools import cached_property, partial
from unicodedata import normalize

from eltor.core.artifact import Artifact
from eltor.core.grouping import grouped
from eltor.core.model import NO_PARENT
from eltor.formats.models.dialects import GENERIC, UML
from eltor.formats.models.resolving.metamodel import Feature, MetaClass
from eltor.formats.models.resolving.resource import Resource
from eltor.formats.models.watching.extensions import extension_values
from eltor.formats.models.watching.languages import LANGUAGES, rule_for

DOCUMENTATION = "documentation"
GENERATED_ID = re.compile(r"(?<![\w-])(?=[\w-]*\d)[\w-]{16,}")

_ID_FEATURES = ("id", "ID", "uuid", "UUID", "guid", "GUID")
_DATE = re.compile(r"\d{1,4}[-./]\d\d?[-./]\d|\d{10}|\d\d:\d\d:\d\d")
_NUMBER = re.compile(r"[-+]?\d{1,99}(\.\d*)?([eE][-+]?\d{1,3})?")
_VERSION_IN_URL = re.compile(r"(?<=/)\d[\d.]*(?:/|(?=#))")
_SHARED_LIBRARY = re.compile(r"\S*(?:/Ecore|PrimitiveTypes[\w.]*|/(?i:uml\.xm[il]))#")


def on_one_line(text: str) -> str:
    return " ".join((text if text.isascii() else normalize("NFC", text)).split())


def size(text: str) -> int:
    """Spaces do not count, as wrapping a line after a hyphen adds one."""
    return len(text) - text.count(" ")


def abridged(text: str, most: int) -> str:
    start = re.match(f"(?: *[^ ]){{{most}}}(?=.)", text, re.DOTALL) if size(text) > most else None
    return f"{start[0]}..." if start else text


class FileValues:
    """For the elements of one file. Methods take indexes into the graph."""

    def __init__(self, resource: Resource, classes: Sequence[MetaClass]) -> None:
        self.resource = resource
        self.dialect = resource.model.dialect
        self.rule = partial(rule_for, LANGUAGES[self.dialect])
        self.classes = classes

    def type_of(self, index: int, element: Artifact) -> str:
        """The same whether or not the file writes a type that the language implies."""
        model, own = self.resource.model, index - self.resource.offset
        written = model.types[own].rpartition(":")[2]
        if model.dialect is GENERIC:
            if not self.classes:
                return written
            parent = model.parents[own]
            holder = (
                self.declared(self.resource.offset + parent, element.role) if parent != NO_PARENT else None
            )
            return "" if holder and holder.type_name == written else written
        if model.dialect is UML and element.kind == element.role:
            implied = element.role.removeprefix("owned")
            return implied[:1].upper() + implied[1:]
        return element.kind

    def declared(self, index: int, feature: str) -> Feature | None:
        return self.classes[index - self.resource.offset].features.get(feature) if self.classes else None

    def is_ordered(self, index: int, kind: str, feature: str) -> bool:
        declared = self.declared(index, feature)
        return declared.is_ordered if declared else self.rule(kind, feature).is_ordered

    def attributes(self, index: int, element: Artifact, kind: str) -> list[tuple[str, str]]:
        """Without defaults and book-keeping. A reference that leaves the workspace has its whole address."""
        found, outside = [], self.resource.outside
        for feature, value in element.attributes:
            rule = self.rule(kind, feature)
            default = rule.default
            if feature in outside and (addresses := outside[feature].get(index)):
                value = " ".join(map(_without_version, addresses))
            elif feature in _ID_FEATURES and GENERATED_ID.fullmatch(value):
                continue
            if self.classes and (declared := self.declared(index, feature)):
                default = declared.default
                if declared.is_number and default is not None:
                    value, default = _as_number(value), _as_number(default)
            if value != default and not (
                rule.is_bookkeeping or (rule.may_be_save_time and _DATE.search(value))
            ):
                found.append((feature, value))
        return found

    def defaults(self, index: int, element: Artifact) -> list[tuple[str, str, str]]:
        """Class, feature and value of what it has by its metamodel, whether or not the file repeats it."""
        own = self.classes[index - self.resource.offset]
        written = dict(self.attributes(index, element, self.type_of(index, element))) if own.defaults else {}
        return [(own.name, name, value) for name, value in own.defaults.items() if name not in written]

    @cached_property
    def has_defaults(self) -> bool:
        return any(one.defaults for one in set(self.classes))

    def others(self, index: int, element: Artifact, kind: str) -> list[tuple[str, str]]:
        """What the graph leaves out or simplifies: marked-up documentation, and all that tools add."""
        found, own = [], index - self.resource.offset
        for feature, value in self._others.get(own, ()):
            if not self.rule(kind, feature).is_bookkeeping and (feature, value) != ("name", element.name):
                found.append((feature, value))
        for excerpt in self._excerpts.get(own, ()):
            found += extension_values(excerpt)
        return found

    @cached_property
    def _others(self) -> dict[int, list[tuple[str, str]]]:
        model = self.resource.model
        columns = [(DOCUMENTATION, model.features.get(name)) for name in model.dialect.documentation_features]
        if model.dialect.name_features[0] != "name":
            columns.append(("name", model.features.get("name")))
        return grouped(
            (owner, (feature, value))
            for feature, column in (*columns, *model.foreign)
            for owner, value in column or ()
        )

    @cached_property
    def _excerpts(self) -> dict[int, list[bytes]]:
        return grouped(self.resource.model.excerpts)


def _without_version(address: str) -> str:
    """A new release of a tool or standard moves its libraries, but `String` stays `String`."""
    if library := _SHARED_LIBRARY.match(address):
        return address[library.end() :].lstrip("/")
    return _VERSION_IN_URL.sub("", address) if address.startswith("http") else address


def _as_number(value: str) -> str:
    """EMF saves 80 as 80.0 and 1.50 as 1.5."""
    return f"{Decimal(value).normalize(Context(prec=MAX_PREC)):f}" if _NUMBER.fullmatch(value) else value
