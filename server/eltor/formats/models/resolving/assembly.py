"""Elements and references from the columns of their files."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, repeat
from typing import NamedTuple

from eltor.core.artifact import Artifact
from eltor.core.grouping import grouped
from eltor.core.model import NO_PARENT, Reference
from eltor.formats.models.dialects import UML, Dialect
from eltor.formats.models.parsing.file import FeatureColumn, ModelFile
from eltor.formats.models.prose import plain_text
from eltor.formats.models.resolving.references import ReferenceResolver
from eltor.formats.models.resolving.resource import Resource, resource_of

_LATER_DEFAULTS = Artifact("", "", "")[Artifact._fields.index("id_span") + 1 :]


class ResolvedFile(NamedTuple):
    """One file's share of the graph, before annotations and captions."""

    resource: Resource
    references: list[Reference]
    values: dict[str, FeatureColumn]
    """What is left of each feature without its references."""
    elements: list[Artifact]
    is_self_contained: bool
    """Whether no other file had a say in it."""


class Assembly:
    """The graph while it can still be changed."""

    def __init__(
        self, resources: Sequence[Resource], earlier: Mapping[ModelFile, ResolvedFile] | None = None
    ) -> None:
        """`earlier` has files that were resolved with the same metamodels, and only saves time."""
        self.resources = resources
        self.files: dict[ModelFile, ResolvedFile] = {}
        self.elements: list[Artifact] = []
        self.parents: list[int] = []
        self.references: list[Reference] = []
        self._children: dict[int, list[int]] = {}
        self._written: dict[tuple[Resource, str], dict[int, str]] = {}
        resolver = ReferenceResolver(resources)
        for resource in resources:
            file = (earlier or {}).get(resource.model)
            if not (file and file.is_self_contained and file.resource.offset == resource.offset):
                file = _resolved(resource, resolver, file)
            self.files[resource.model] = file
            self.elements += file.elements
            self.parents += resource.parents
            self.references += file.references

    def of_kinds(
        self, dialect: Dialect, is_wanted: Callable[[str], object]
    ) -> Iterator[tuple[int, Artifact]]:
        for resource in self.resources:
            if resource.model.dialect is dialect and (kinds := set(filter(is_wanted, resource.all_kinds))):
                for index in compress(resource.indexes, map(kinds.__contains__, resource.kinds)):
                    yield index, self.elements[index]

    def in_roles(self, dialect: Dialect, roles: Container[str]) -> Iterator[tuple[int, Artifact]]:
        for resource in self.resources:
            if resource.model.dialect is dialect:
                for index in compress(resource.indexes, map(roles.__contains__, resource.model.roles)):
                    yield index, self.elements[index]

    def having(self, dialect: Dialect, feature: str) -> Iterator[int]:
        """The elements for which their file writes this feature."""
        for resource in self.resources:
            if resource.model.dialect is dialect and feature in resource.model.features:
                yield from map(resource.indexes.__getitem__, resource.model.features[feature].owners)

    def written(self, index: int, feature: str) -> str:
        """The value as the file has it, even where the graph took it for a name or made plain text of it."""
        resource = self.resource_of(index)
        if (resource, feature) not in self._written:
            self._written[resource, feature] = resource.model.values(feature)
        return self._written[resource, feature].get(index - resource.offset, "")

    def containers(self, index: int) -> Iterator[int]:
        """Nearest first."""
        while (index := self.parents[index]) != NO_PARENT:
            yield index

    def targets(self, source: int, feature: str) -> list[int]:
        return [
            reference.target for reference in self.outgoing.get(source, ()) if reference.feature == feature
        ]

    @cached_property
    def outgoing(self) -> dict[int, list[Reference]]:
        """The references as the files write them, by source."""
        return grouped((reference.source, reference) for reference in self.references)

    def children(self, index: int) -> list[int]:
        """Contents follow their container, so this reads only the element's own share of the graph."""
        if index not in self._children:
            found = self._children[index] = []
            for inner in range(index + 1, len(self.parents)):
                if (parent := self.parents[inner]) < index:
                    break
                if parent == index:
                    found.append(inner)
        return self._children[index]

    @cached_property
    def applications(self) -> dict[int, list[int]]:
        """The applications of stereotypes, by the element that they extend."""
        features = {
            name for each in self.resources for name in each.model.features if name.startswith("base_")
        }
        pairs = (
            (target, index)
            for index in sorted({index for feature in features for index in self.having(UML, feature)})
            for _, feature, target in self.outgoing.get(index, ())
            if feature in features
        )
        return grouped(dict.fromkeys(pairs))

    @cached_property
    def referenced(self) -> set[int]:
        return {reference.target for reference in self.references}

    @cached_property
    def used_by_container(self) -> set[int]:
        """Such as the constraint that a transition owns and names as its guard."""
        return {target for source, _, target in self.references if self.parents[target] == source}

    def resource_of(self, index: int) -> Resource:
        return resource_of(self.resources, index)


def _resolved(resource: Resource, resolver: ReferenceResolver, earlier: ResolvedFile | None) -> ResolvedFile:
    model, references, values = resource.model, [], {}
    # By name of feature, so that the order in which a tool writes them changes nothing.
    for feature in sorted(model.features.keys() - {"name", *model.dialect.documentation_features}):
        found, values[feature] = resolver.split(resource, feature)
        references += found
    elements = earlier.elements if earlier and earlier.values == values else _elements(resource, values)
    return ResolvedFile(resource, references, values, elements, resource not in resolver.looked_elsewhere)


def _elements(resource: Resource, values: Mapping[str, FeatureColumn]) -> list[Artifact]:
    model = resource.model
    documentation = [""] * len(model.ids)
    for feature in model.dialect.documentation_features:
        for owner, value in model.features.get(feature, ()):
            text = plain_text(value)
            documentation[owner] = f"{earlier}\n{text}" if (earlier := documentation[owner]) else text
    attributes: list[tuple[tuple[str, str], ...]] = [()] * len(model.ids)
    for feature, column in values.items():
        data = _without_names(column, resource.names) if feature in resource.name_features else column
        for owner, pair in zip(data.owners, _pairs(feature, data), strict=True):
            attributes[owner] += pair
    rows = zip(
        repeat(model.file),
        resource.fragments,
        resource.kinds,
        resource.names,
        documentation,
        attributes,
        model.roles,
        model.spans,
        model.spans,
        *map(repeat, _LATER_DEFAULTS),
    )
    # Without the keyword handling of `Artifact(...)`, this takes a quarter of the time.
    return list(map(tuple.__new__, repeat(Artifact), rows))


def _without_names(column: FeatureColumn, names: Sequence[str]) -> FeatureColumn:
    others = FeatureColumn()
    for owner, value in column:
        if value != names[owner]:
            others.add(owner, value)
    return others


def _pairs(feature: str, column: FeatureColumn) -> Iterator[tuple[tuple[str, str]]]:
    if column.is_repetitive:
        return map({value: ((feature, value),) for value in set(column.values)}.__getitem__, column.values)
    return zip(zip(repeat(feature), column.values))
