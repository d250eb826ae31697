"""Containment across files, and ways to say which element is meant that outlast a re-save."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from unicodedata import normalize

from eltor.core.model import NO_PARENT, ModelGraph
from eltor.formats.models.dialects import GENERIC
from eltor.formats.models.resolving.resource import Resource, resource_of
from eltor.formats.models.watching.values import on_one_line

# Exports that number their elements give a number to another element the next time.
_COUNTED_ID = re.compile(r"(?i)(id)?_?\d{1,9}")
_CONTAINMENT = re.compile(
    r"owned\w+|packagedElement|nestedClassifier|region|subvertex|eSubpackages|eClassifiers"
)


class Tree:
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
        roles = {role for resource in resources for role in set(resource.model.roles)}
        for source, feature, target in self._graph.references:
            if parents[target] != NO_PARENT or elements[source].file == elements[target].file:
                continue
            is_generic = resource_of(resources, source).model.dialect is GENERIC
            is_containment = feature in roles if is_generic else _CONTAINMENT.fullmatch(feature)
            if is_containment and target not in self._holders and self.line(source)[0] != target:
                self._holders[target] = source, feature
                self._adopted.setdefault(source, []).append(target)


class NamePaths:
    """Says which element is meant by the names that lead to it, so that new ids change nothing."""

    def __init__(self, graph: ModelGraph, tree: Tree, distinction: Callable[[int], str]) -> None:
        """`distinction` gives the values that tell an element from a namesake."""
        self._graph = graph
        self._tree = tree
        self._distinction = distinction
        self._steps: dict[int, str] = {}
        self._paths: dict[int, str] = {}
        self._names: dict[int, Counter[str]] = {}

    def container(self, index: int) -> str:
        container = self._tree.parent(index)
        if container not in self._paths:
            line = self._tree.line(container)
            # The first root is the model itself, which is renamed with its file.
            is_first = self._roots[self._graph.elements[line[0]].file][0] == line[0]
            self._paths[container] = "::".join(map(self._step, line[is_first:]))
        return self._paths[container]

    def target(self, source: int, target: int) -> str:
        """From the nearest container of both, so that the path never holds the name of one of those."""
        here, there = self._tree.line(source), self._tree.line(target)
        shared = 0
        while shared < min(len(here), len(there)) and here[shared] == there[shared]:
            shared += 1
        if shared == len(there):
            levels = len(here) - shared
            return ("(itself)", "(its container)", f"({levels} levels up)")[min(levels, 2)]
        path = "::".join(map(self._step, there[shared:]))
        if shared:
            name = self._name(there[shared])
            return "../" * sum(name in self._names_in(scope) for scope in here[shared:]) + path
        files = [self._graph.elements[line[0]].file for line in (here, there)]
        if files[0] == files[1]:
            return f"::{path}"
        relative = posixpath.relpath(f"/{files[1]}", f"/{posixpath.dirname(files[0])}")
        return f"{path} in {normalize('NFC', relative)}"

    def _name(self, index: int) -> str:
        element = self._graph.elements[index]
        # Capella gives each component a part of the same name.
        return f"{element.name} (part)" if element.kind == "Part" else element.name or self._tree.role(index)

    def _names_in(self, container: int) -> Counter[str]:
        if container not in self._names:
            self._names[container] = Counter(map(self._name, self._tree.children(container)))
        return self._names[container]

    def _step(self, index: int) -> str:
        if index in self._steps:
            return self._steps[index]
        elements, container = self._graph.elements, self._tree.parent(index)
        if container == NO_PARENT:
            siblings: Sequence[int] = self._roots[elements[index].file]
            names = Counter(map(self._name, siblings))
        else:
            siblings, names = self._tree.children(container), self._names_in(container)
        if container != NO_PARENT and elements[index].name and names[name := self._name(index)] == 1:
            self._steps[index] = on_one_line(name)
            return self._steps[index]
        seen: Counter[str] = Counter()
        for sibling in siblings:
            step = on_one_line(name := self._name(sibling))
            if names[name] > 1 or not elements[sibling].name:
                step += f"({values})" if (values := self._distinction(sibling)) else ""
                seen[step] += 1
                step += f" {seen[step]}" if seen[step] > 1 else ""
            self._steps[sibling] = step
        return self._steps[index]

    @cached_property
    def _roots(self) -> dict[str, list[int]]:
        roots: dict[str, list[int]] = {}
        for root in self._graph.children.get(NO_PARENT, ()):
            roots.setdefault(self._graph.elements[root].file, []).append(root)
        return roots


class IdPaths(NamePaths):
    """Says which element is meant by its id where it has one, so that renaming or moving it changes nothing."""

    def __init__(
        self, graph: ModelGraph, tree: Tree, distinction: Callable[[int], str], resources: Sequence[Resource]
    ) -> None:
        super().__init__(graph, tree, distinction)
        self._resources = resources

    def container(self, index: int) -> str:
        return self._identity(self._tree.parent(index))

    def target(self, source: int, target: int) -> str:
        element = self._graph.elements[target]
        is_elsewhere = element.file != self._graph.elements[source].file
        # A copy of a file has the same ids.
        is_ambiguous = is_elsewhere and self._uses[element.id] > 1
        return self._identity(target) + (f" in {normalize('NFC', element.file)}" if is_ambiguous else "")

    def _identity(self, index: int) -> str:
        steps = []
        for step in reversed(self._tree.line(index)):
            fragment = self._graph.elements[step].id
            if not fragment.startswith("/") and not _COUNTED_ID.fullmatch(fragment):
                steps.append(f"#{fragment}")
                break
            steps.append("" if fragment == "/" else self._step(step))
        return "/".join(reversed(steps))

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(fragment for resource in self._resources for fragment in resource.fragments)
