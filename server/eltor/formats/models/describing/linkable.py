"""Which elements may be suggested."""

from collections.abc import Collection, Iterable
from itertools import compress, count
from operator import attrgetter

from eltor.core.artifact import Artifact
from eltor.formats.models.describing.annotations import STEREOTYPE
from eltor.formats.models.dialects import GENERIC, UML, Dialect
from eltor.formats.models.resolving.assembly import Assembly
from eltor.formats.models.resolving.resource import Resource


def of_kinds(resource: Resource, elements: Iterable[Artifact], kinds: Collection[str]) -> list[int]:
    """`elements` are the resource's own. A kind is a type, the tag of an untyped element, or a stereotype."""
    model, wanted = resource.model, set(kinds)
    found = set(compress(resource.indexes, map(wanted.__contains__, resource.kinds)))
    if not wanted.isdisjoint(model.roles):
        tags = enumerate(zip(model.roles, model.types, strict=True), resource.offset)
        found.update(index for index, (role, written) in tags if role in wanted and not written)
    if model.dialect is UML:
        for index, element in zip(resource.indexes, elements, strict=True):
            if not wanted.isdisjoint(dict(element.attributes).get(STEREOTYPE, "").splitlines()):
                found.add(index)
        # The application of a stereotype has the stereotype as its type, but no meaning of its own.
        bases = (column for feature, column in model.features.items() if feature.startswith("base_"))
        found -= {resource.indexes[owner] for column in bases for owner in column.owners}
    return sorted(found)


def by_default(resource: Resource, assembly: Assembly) -> list[int]:
    dialect, kinds = resource.model.dialect, resource.kinds
    elements = assembly.elements[resource.offset : resource.offset + len(kinds)]
    is_described = [element.name or element.text for element in elements]
    if dialect is GENERIC and not any(is_described[1:]):
        # Some metamodels name nothing, or only the model as a whole.
        return resource.indexes
    for index in compress(count(), map(attrgetter("caption"), elements)):
        if _stands_alone(resource.offset + index, dialect, assembly):
            is_described[index] = elements[index].caption
    if dialect is GENERIC:
        return list(compress(resource.indexes, is_described))
    auxiliary: set[int] = set()
    if not dialect.auxiliary.isdisjoint(kinds):
        for index, (kind, parent) in enumerate(zip(kinds, resource.model.parents, strict=True)):
            if kind in dialect.auxiliary or parent in auxiliary:
                auxiliary.add(index)
    return [
        resource.indexes[index]
        for index, kind in enumerate(kinds)
        if kind in dialect.linkable
        and (is_described[index] or dialect.links_unnamed)
        and index not in auxiliary
    ]


def _stands_alone(index: int, dialect: Dialect, assembly: Assembly) -> bool:
    """Whether an element without a name is worth a link of its own, rather than a detail of another."""
    element = assembly.elements[index]
    if element.role in ("guard", "effect", "invariant"):
        return False
    if element.kind == "Constraint" and index in assembly.used_by_container:
        return False
    if element.kind in ("ControlFlow", "ObjectFlow"):
        # A flow without a guard only orders its ends.
        return element.caption.endswith("]")
    if dialect is GENERIC:
        if "→" in element.caption:
            return "transition" in element.kind.lower() or ": " in element.caption
        # An action that no flow leads to is the effect of whatever holds it.
        return index in assembly.referenced
    return "BindingConnector" not in dict(element.attributes).get(STEREOTYPE, "")
