"""What the workspace's Ecore files say about an instance.

pyecore gets its classes from our own graph and never sees a file, so it fetches nothing. It gets no
operations either, which it would compile.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from eltor.core.model import NO_PARENT, ModelGraph
from eltor.formats.models.parsing.file import ModelFile

# pyecore walks every path up the hierarchy, and their number can double with each level.
_MAX_INHERITANCE_PATHS = 10_000
_NUMBERS = ("EInt", "ELong", "EShort", "EByte", "EFloat", "EDouble")


class Feature(NamedTuple):
    is_reference: bool
    is_many: bool
    type: int | None
    """An element of the metamodels' graph."""
    keys: tuple[str, ...]
    """The attributes that name an element in this containment, instead of its index."""
    type_name: str
    is_ordered: bool
    default: str | None
    """The value that EMF does not write; None where every value is written."""

    @property
    def is_number(self) -> bool:
        return self.type_name.removesuffix("Object") in _NUMBERS


@dataclass(eq=False)
class MetaClass:
    name: str = ""
    features: dict[str, Feature] = field(default_factory=dict)
    """With the inherited ones."""
    id_feature: str = ""
    defaults: dict[str, str] = field(default_factory=dict)
    """Those that the metamodel spells out, and the first literals of enumerations."""


UNKNOWN = MetaClass()


class Metamodels:
    def __init__(self, graph: ModelGraph) -> None:
        self._graph = graph
        self._targets: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
        for source, feature, target in graph.references:
            self._targets[source, feature].append(target)
        self._classes: dict[int, MetaClass] = {}
        self._eclasses: dict[int, Any] = {}
        self._inheritance_paths: dict[int, int] = {}
        self._declarations: dict[Any, int] = {}

    def classes(self, model: ModelFile, packages: dict[str, int]) -> list[MetaClass]:
        """The class of each element of an instance. `packages` gives the EPackage for a prefix."""
        known: dict[object, MetaClass] = {}
        classes: list[MetaClass] = []
        for written, role, parent in zip(model.types, model.roles, model.parents, strict=True):
            container = UNKNOWN if parent == NO_PARENT else classes[parent]
            key = written or (container, role)
            found = known.get(key)
            if found is None:
                prefix, _, name = written.rpartition(":")
                if written:
                    element = self._classifier(packages.get(prefix), name)
                else:
                    element = feature.type if (feature := container.features.get(role)) else None
                found = known[key] = UNKNOWN if element is None else self._class(element)
            classes.append(found)
        return classes

    def _classifier(self, package: int | None, name: str) -> int | None:
        members = self._graph.children.get(package, ()) if package is not None else ()
        return next((member for member in members if self._graph.elements[member].name == name), None)

    def _class(self, element: int) -> MetaClass:
        if element not in self._classes:
            try:
                self._classes[element] = self._interpret(element)
            except Exception:  # pyecore raises anything at all over a broken metamodel.
                self._classes[element] = UNKNOWN
        return self._classes[element]

    def _interpret(self, element: int) -> MetaClass:
        elements = self._graph.elements
        if elements[element].kind != "EClass":
            return UNKNOWN
        found = MetaClass(elements[element].name)
        for feature in self._eclass(element).eAllStructuralFeatures():
            declaration = self._declarations[feature]
            settings = dict(elements[declaration].attributes)
            type = next(iter(self._targets[declaration, "eType"]), None)
            type_name = settings.get("eType", "") if type is None else elements[type].name
            is_always_written = feature.many or settings.get("unsettable") == "true"
            default = settings.get("defaultValueLiteral", self._default(type, type_name))
            found.features.setdefault(
                feature.name,
                Feature(
                    feature.is_reference,
                    feature.many,
                    type,
                    tuple(elements[key].name for key in self._targets[declaration, "eKeys"]),
                    type_name,
                    settings.get("ordered") != "false",
                    None if is_always_written else default,
                ),
            )
            implied = (
                default if type is not None and elements[type].kind == "EEnum" and not feature.many else None
            )
            if literal := settings.get("defaultValueLiteral") or implied:
                found.defaults.setdefault(feature.name, literal)
            if feature.is_attribute and feature.iD:
                found.id_feature = found.id_feature or feature.name
        return found

    def _default(self, type: int | None, name: str) -> str | None:
        elements = self._graph.elements
        for child in self._graph.children.get(type, ()) if type is not None else ():
            if elements[child].role == "eLiterals":
                return dict(elements[child].attributes).get("literal", elements[child].name)
        return "false" if name == "EBoolean" else "0" if name in _NUMBERS else None

    def _eclass(self, element: int) -> Any:
        from pyecore.ecore import EAttribute, EClass, EReference

        if element in self._eclasses:
            return self._eclasses[element]
        elements = self._graph.elements
        # A class that is entered but not finished is on a cycle, which is cut there.
        self._inheritance_paths[element] = 1
        eclass = EClass(elements[element].name)
        for supertype in self._targets[element, "eSuperTypes"]:
            if supertype in self._eclasses or supertype not in self._inheritance_paths:
                inherited = self._eclass(supertype)
                if self._inheritance_paths[supertype] < _MAX_INHERITANCE_PATHS:
                    eclass.eSuperTypes.append(inherited)
                    self._inheritance_paths[element] += self._inheritance_paths[supertype]
        for child in self._graph.children.get(element, ()):
            declaration = elements[child]
            if declaration.role == "eStructuralFeatures":
                settings = dict(declaration.attributes)
                upper = 1 if settings.get("upperBound", "1") in ("0", "1") else -1
                if declaration.kind == "EReference":
                    feature = EReference(declaration.name, upper=upper)
                else:
                    feature = EAttribute(declaration.name, upper=upper, iD=settings.get("iD") == "true")
                eclass.eStructuralFeatures.append(feature)
                self._declarations[feature] = child
        self._eclasses[element] = eclass
        return eclass
