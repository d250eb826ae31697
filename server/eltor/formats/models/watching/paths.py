"""Ways to say which element is meant that outlast a re-save."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from unicodedata import normalize

from eltor.core.model import NO_PARENT
from eltor.core.strings.wording import canonical, digest
from eltor.formats.models.watching.index import ModelIndex
from eltor.formats.models.watching.values import abridged, on_one_line, size

# Exports that number their elements give a number to another element the next time.
_COUNTED_ID = re.compile(r"(?i)(id)?_?\d{1,9}")


class NamePaths:
    """Says which element is meant by the names that lead to it, so that new ids change nothing."""

    def __init__(self, index: ModelIndex, unwatched: frozenset[str]) -> None:
        self._index = index
        self._graph = index.graph
        self._tree = index.tree
        self._unwatched = unwatched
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

    def _distinction(self, index: int) -> str:
        """The values that tell an element from its namesakes."""
        element, kind = self._graph.elements[index], self._index.type_of(index)
        values = self._index.file_of(index).attributes(index, element, kind)
        shown = (
            f"{name}={value}" for name, value in values if value and name.casefold() not in self._unwatched
        )
        text = on_one_line(" ".join(["" if kind == element.role else kind, *shown]))
        return text if size(text) <= 55 else f"{abridged(text, 35)}{digest([canonical(text)])}"

    @cached_property
    def _roots(self) -> dict[str, list[int]]:
        roots: dict[str, list[int]] = {}
        for root in self._graph.children.get(NO_PARENT, ()):
            roots.setdefault(self._graph.elements[root].file, []).append(root)
        return roots


class IdPaths(NamePaths):
    """Says which element is meant by its id where it has one, so that renaming or moving it changes nothing."""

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
        return Counter(fragment for resource in self._index.resources for fragment in resource.fragments)
