"""All the models of a workspace as one graph. An element is known by its index in `elements`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from operator import attrgetter, is_not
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

    @cached_property
    def outgoing(self) -> dict[int, list[Reference]]:
        return grouped(zip(map(attrgetter("source"), self.references), self.references, strict=True))

    @cached_property
    def incoming(self) -> dict[int, list[Reference]]:
        return grouped(zip(map(attrgetter("target"), self.references), self.references, strict=True))

    @cached_property
    def name_counts(self) -> dict[str, int]:
        return Counter(map(attrgetter("name"), self.elements))

    def take_over(self, earlier: "ModelGraph") -> None:
        """What an edit has left of the work on an earlier graph."""
        known, own = vars(earlier), vars(self)
        for source, derived in (("parents", ["children"]), ("references", ["outgoing", "incoming"])):
            if known[source] == own[source]:
                own.update({name: known[name] for name in derived if name in known})
        if "name_counts" in known and len(self.elements) == len(earlier.elements):
            counts = own["name_counts"] = dict.copy(earlier.name_counts)
            for at in compress(count(), map(is_not, earlier.elements, self.elements)):
                if (old := earlier.elements[at].name) != (new := self.elements[at].name):
                    counts[new] = counts.get(new, 0) + 1
                    counts[old] -= 1

    def ancestors(self, element: int) -> list[int]:
        """Nearest first."""
        found = []
        while (element := self.parents[element]) != NO_PARENT:
            found.append(element)
        return found

    def label(self, element: int) -> str:
        """After the name of its container where others have the same: `Door.open`, `Valve.open`."""
        own = self.elements[element]
        if own.caption or (own.name and self.name_counts[own.name] == 1):
            return own.label
        container = next(filter(None, (self.elements[outer].name for outer in self.ancestors(element))), "")
        return " ".join(".".join(filter(None, [container, own.name or own.kind])).split())

    def qualified_name(self, element: int) -> str:
        names = [self.elements[container].name for container in reversed(self.ancestors(element))]
        return ".".join([*filter(None, names), self.elements[element].label])
