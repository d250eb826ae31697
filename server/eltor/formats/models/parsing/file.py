"""One model file as it is written, before any other file gives it meaning."""

from array import array
from collections.abc import Iterator, Mapping, MutableSequence, Sequence
from dataclasses import dataclass, field

from eltor.core.source import Problem, Span
from eltor.formats.models.dialects import GENERIC, Dialect


class FeatureColumn:
    """All the values of one feature. What a feature means is decided once, not for each element."""

    __slots__ = ("owners", "values")

    def __init__(self) -> None:
        self.owners: MutableSequence[int] = []
        self.values: list[str] = []

    def __iter__(self) -> Iterator[tuple[int, str]]:
        return zip(self.owners, self.values, strict=True)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FeatureColumn) and (self.owners, self.values) == (other.owners, other.values)

    def add(self, owner: int, value: str) -> None:
        self.owners.append(owner)
        self.values.append(value)

    def compact(self) -> "FeatureColumn":
        """Keep equal values once, and owners as machine integers."""
        self.owners = array("i", self.owners)
        if self.is_repetitive:
            self.values = list(map(dict(zip(self.values, self.values, strict=True)).__getitem__, self.values))
        return self

    @property
    def is_repetitive(self) -> bool:
        sample = self.values[:2000]
        return 2 * len(set(sample)) < len(sample)


@dataclass(frozen=True, eq=False)
class ModelFile:
    """The sequences have an entry for each element, in document order. An unreadable file has none."""

    file: str
    problems: tuple[Problem, ...] = ()
    dialect: Dialect = GENERIC
    is_text: bool = True
    """Whether the spans are positions that a text editor can show."""
    namespaces: Mapping[str, str] = field(default_factory=dict)
    """By prefix."""
    schema_locations: Mapping[str, str] = field(default_factory=dict)
    """The address of a metamodel, by its namespace."""
    roles: Sequence[str] = ()
    """The tag without its prefix; empty for a root."""
    types: Sequence[str] = ()
    """With its prefix; empty where the file leaves the type to the metamodel."""
    ids: Sequence[str] = ()
    parents: Sequence[int] = ()
    spans: Sequence[Span] = ()
    features: Mapping[str, FeatureColumn] = field(default_factory=dict)
    """An element is in a column at most once: the values of a repeated child are joined by line breaks."""
    pointers: frozenset[str] = frozenset()
    """The features written with `href` or `xmi:idref`, which are references for certain."""
    foreign: Sequence[tuple[str, FeatureColumn]] = ()
    """Values outside the language, by name: attributes of other namespaces, and text between tags."""
    excerpts: Sequence[tuple[int, bytes]] = ()
    """The XML of tool extensions, each with the element that it is about. Only watching parses it."""

    @property
    def why_empty(self) -> str:
        """For a readable file without elements."""
        return "" if self.roles or self.problems else "it holds only diagram layout or tool settings"

    def values(self, feature: str) -> dict[int, str]:
        return dict(self.features.get(feature, ()))


def local_name(name: str) -> str:
    return name.rpartition(":")[2]
