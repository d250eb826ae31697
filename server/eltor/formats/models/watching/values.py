"""An element's own data, in one spelling however a tool saved it."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from unicodedata import normalize

from eltor.core.artifact import Artifact
from eltor.core.grouping import grouped
from eltor.core.model import NO_PARENT
from eltor.formats.models.dialects import GENERIC, UML
from eltor.formats.models.resolving.metamodel import Feature, MetaClass
from eltor.formats.models.resolving.resource import Resource
from eltor.formats.models.watching.extensions import extension_values
from eltor.formats.models.watching.languages import LANGUAGES, matches

DOCUMENTATION = "documentation"
GENERATED_ID = re.compile(r"(?<![\w-])(?=[\w-]*\d)[\w-]{16,}")

_ID_FEATURES = ("id", "ID", "uuid", "UUID", "guid", "GUID")
_SAVE_TIME = re.compile(
    r"(?i)(last_?)?((date_?)?(modified|saved|changed|created|generated|exported)|modification|creation)"
    r"_?(date|time|on|at)?|timestamp"
)
_DATE = re.compile(r"\d{1,4}[-./]\d\d?[-./]\d|\d{10}|\d\d:\d\d:\d\d")
_NUMBER = re.compile(r"[-+]?\d{1,99}(\.\d*)?([eE][-+]?\d{1,3})?")
_VERSION_IN_URL = re.compile(r"(?<=/)\d[\d.]*(?:/|(?=#))")
_SHARED_LIBRARY = re.compile(r"\S*(?:/Ecore|PrimitiveTypes[\w.]*|/(?i:uml\.xm[il]))#")


def on_one_line(text: str) -> str:
    return " ".join((text if text.isascii() else normalize("NFC", text)).split())


class FileValues:
    """For the elements of one file. Methods take indexes into the graph."""

    def __init__(self, resource: Resource, classes: list[MetaClass]) -> None:
        self.resource = resource
        self.language = LANGUAGES[resource.model.dialect]
        self.classes = classes

    def type_of(self, index: int, element: Artifact) -> str:
        """The same whether or not the file writes a type that the language implies."""
        model, own = self.resource.model, index - self.resource.offset
        written = model.types[own].rpartition(":")[2]
        if model.dialect is GENERIC:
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
        return declared.is_ordered if declared else matches(self.language.ordered, kind, feature)

    def attributes(self, index: int, element: Artifact, kind: str) -> Iterator[tuple[str, str]]:
        """Without defaults and book-keeping. A reference that leaves the workspace has its whole address."""
        language, outside = self.language, self.resource.outside
        for feature, value in element.attributes:
            if feature in outside and (addresses := outside[feature].get(index)):
                value = " ".join(map(_without_version, addresses))
            elif feature in _ID_FEATURES and GENERATED_ID.fullmatch(value):
                continue
            default = language.defaults.get(f"{kind}_{feature}") or language.defaults.get(feature)
            if declared := self.declared(index, feature):
                default = declared.default
                if declared.is_number and default is not None:
                    value, default = _as_number(value), _as_number(default)
            if value != default and not self._is_bookkeeping(kind, feature, value):
                yield feature, value

    def others(self, index: int, element: Artifact, kind: str) -> Iterator[tuple[str, str]]:
        """What the graph leaves out or simplifies: marked-up documentation, and all that tools add."""
        own = index - self.resource.offset
        for feature, value in self._others.get(own, ()):
            if not self._is_bookkeeping(kind, feature, value) and (feature, value) != ("name", element.name):
                yield feature, value
        for excerpt in self._excerpts.get(own, ()):
            yield from extension_values(excerpt)

    def _is_bookkeeping(self, kind: str, feature: str, value: str) -> bool:
        return matches(self.language.bookkeeping, kind, feature) or bool(
            _DATE.search(value) and _SAVE_TIME.fullmatch(feature)
        )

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
    return (
        f"{Decimal(value):f}".rstrip("0").rstrip(".") or "0"
        if "." in value and _NUMBER.fullmatch(value)
        else value
    )
