"""Which elements may be suggested."""

from collections.abc import Collection, Iterable
from itertools import compress

from eltor.core.artifact import Artifact
from eltor.formats.models.annotations import STEREOTYPE
from eltor.formats.models.dialects import GENERIC, UML
from eltor.formats.models.resource import Resource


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


def by_default(resource: Resource, elements: Iterable[Artifact]) -> list[int]:
    """`elements` are the resource's own."""
    dialect, parents = resource.model.dialect, resource.model.parents
    is_described = [element.name or element.text for element in elements]
    if dialect is GENERIC:
        # Some metamodels name nothing, or only the model as a whole.
        return list(compress(resource.indexes, is_described)) if any(is_described[1:]) else resource.indexes
    kinds = resource.kinds
    auxiliary: set[int] = set()
    if not dialect.auxiliary.isdisjoint(kinds):
        for index, (kind, parent) in enumerate(zip(kinds, parents, strict=True)):
            if kind in dialect.auxiliary or parent in auxiliary:
                auxiliary.add(index)
    return [
        resource.indexes[index]
        for index, kind in enumerate(kinds)
        if kind in dialect.linkable
        and (is_described[index] or dialect.links_unnamed)
        and index not in auxiliary
    ]
