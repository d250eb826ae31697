"""All the models of a workspace as one graph. An element is known by its index in `elements`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

from eltor.core.grouping import grouped
from eltor.core.source import FILE_START, Span

NO_PARENT = -1


class Element(NamedTuple):
    """A tuple, because a model has up to hundreds of thousands and tuples are the quickest to make."""

    file: str
    fragment: str
    """EMF's URI fragment: `//Door/open`, `THE-ID` or `//@regions.3`."""
    kind: str
    """The type without its prefix, else the XML tag."""
    name: str = ""
    documentation: str = ""
    attributes: tuple[tuple[str, str], ...] = ()
    """Feature and value of all other data; neither ids nor references that resolve."""
    role: str = ""
    """The feature of the container that holds this element."""
    span: Span = FILE_START
    """The start tag."""

    @property
    def uri(self) -> str:
        return f"{self.file}#{self.fragment}"

    @property
    def label(self) -> str:
        """On one line, as diagram tools break names to fit their boxes."""
        return " ".join(self.name.split()) or self.fragment


class Reference(NamedTuple):
    source: int
    feature: str
    target: int


@dataclass(frozen=True, eq=False)
class ModelGraph:
    """Compared by identity: whatever is derived from a graph stays valid while the object is the same."""

    elements: Sequence[Element] = ()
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

    def qualified_name(self, element: int) -> str:
        names = [self.elements[container].name for container in reversed(self.ancestors(element))]
        return ".".join([*filter(None, names), self.elements[element].label])
