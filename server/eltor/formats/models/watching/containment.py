"""Containment across files."""

import re
from collections.abc import Sequence

from eltor.core.model import NO_PARENT, ModelGraph
from eltor.formats.models.dialects import GENERIC
from eltor.formats.models.resolving.resource import Resource, resource_of

_CONTAINMENT = re.compile(
    r"owned\w+|packagedElement|nestedClassifier|region|subvertex|eSubpackages|eClassifiers"
)


class Containment:
    """The graph's containment, with each Capella fragment and Papyrus submodel in its place."""

    def __init__(self, graph: ModelGraph, resources: Sequence[Resource]) -> None:
        self._graph = graph
        self._holders: dict[int, tuple[int, str]] = {}
        self._adopted: dict[int, list[int]] = {}
        if len(resources) > 1:
            self._join_files(resources)

    def parent(self, index: int) -> int:
        return self._holders[index][0] if index in self._holders else self._graph.parents[index]

    def role(self, index: int) -> str:
        return self._holders[index][1] if index in self._holders else self._graph.elements[index].role

    def children(self, index: int) -> Sequence[int]:
        own = self._graph.children.get(index, ())
        return [*own, *self._adopted[index]] if index in self._adopted else own

    def holds(self, source: int, feature: str, target: int) -> bool:
        return self._holders.get(target) == (source, feature)

    def line(self, index: int) -> list[int]:
        """From the element's root down to the element."""
        parents, holders, found = self._graph.parents, self._holders, []
        while index != NO_PARENT:
            found.append(index)
            index = holders[index][0] if index in holders else parents[index]
        return found[::-1]

    def _join_files(self, resources: Sequence[Resource]) -> None:
        elements, parents = self._graph.elements, self._graph.parents
        to_roots = [
            (source, feature, target)
            for source, feature, target in self._graph.references
            if parents[target] == NO_PARENT and elements[source].file != elements[target].file
        ]
        roles = {role for resource in resources for role in set(resource.model.roles)} if to_roots else ()
        for source, feature, target in to_roots:
            is_generic = resource_of(resources, source).model.dialect is GENERIC
            is_containment = feature in roles if is_generic else _CONTAINMENT.fullmatch(feature)
            if is_containment and target not in self._holders and self.line(source)[0] != target:
                self._holders[target] = source, feature
                self._adopted.setdefault(source, []).append(target)
