"""All the models of a workspace as one graph. An element is known by its index in `elements`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

from eltor.core.artifact import Artifact
from eltor.core.grouping import grouped

NO_PARENT = -1


class Reference(NamedTuple):
    """From one element to another, by their indexes."""

    source: int
    feature: str
    target: int


@dataclass(frozen=True, eq=False)
class ModelGraph:
    """Compared by identity: whatever is derived from a graph stays valid while the object is the same."""

    elements: Sequence[Artifact] = ()
    """File by file, in document order, so that a container precedes its contents."""
    parents: Sequence[int] = ()
    references: Sequence[Reference] = ()
    linkable: Sequence[int] = ()
    """The elements that may be suggested, ascending."""

    @cached_property
    def index_of(self) -> dict[str, int]:
        return {element.uri: index for index, element in enumerate(self.elements)}

    @cached_property
    def children(self) -> dict[int, list[int]]:
        return grouped(zip(self.parents, count()))

    def ancestors(self, element: int) -> list[int]:
        """Nearest first."""
        found = []
        while (element := self.parents[element]) != NO_PARENT:
            found.append(element)
        return found

    def label(self, element: int) -> str:
        """After the name of its container where others have the same: `Door.open`, `Valve.open`."""
        own = self.elements[element]
        if own.caption or (own.name and own.name not in self.shared_names):
            return own.label
        container = next(filter(None, (self.elements[outer].name for outer in self.ancestors(element))), "")
        return " ".join(".".join(filter(None, [container, own.name or own.kind])).split())

    @cached_property
    def shared_names(self) -> set[str]:
        uses = Counter(element.name for element in self.elements)
        return {name for name, times in uses.items() if times > 1}

    def qualified_name(self, element: int) -> str:
        names = [self.elements[container].name for container in reversed(self.ancestors(element))]
        return ".".join([*filter(None, names), self.elements[element].label])
