"""Naming model elements, describing them for the link file, and finding them again."""

from bisect import bisect_left
from functools import cached_property

from eltor.core.artifact import Artifact
from eltor.core.grouping import grouped
from eltor.core.link import ElementEnd, Place
from eltor.core.model import NO_PARENT
from eltor.core.source import EltorError
from eltor.formats.models import ModelSet
from eltor.links.fingerprints import ElementFingerprints, canonical, is_positional

_FEATURE_LENGTH = 200
_NAMES_IN_A_HINT = 5

_Path = tuple[str, ...]


class ElementIndex:
    """One for each graph, so that what it has worked out outlives every edit of a document."""

    def __init__(self, models: ModelSet) -> None:
        self.graph = models.graph
        self._find = models.find
        self.fingerprints = ElementFingerprints(models)
        self._located: dict[ElementEnd, int | None] = {}
        self._by_path: dict[tuple[str, str, str], dict[_Path, list[int]]] = {}

    def find(self, uri: str) -> int:
        """Raises `EltorError` unless an element has that URI."""
        file, separator, fragment = uri.rpartition("#")
        file = file.replace("\\", "/").removeprefix("./")
        for spelling in (uri, f"{file}{separator}{fragment}"):
            if (index := self._find(spelling)) is not None:
                return index
        name = fragment.rpartition("/")[2].casefold()
        near = [
            e.uri for e in self.graph.elements if e.id == fragment or (name and e.name.casefold() == name)
        ]
        hint = f"; did you mean {' or '.join(near[:_NAMES_IN_A_HINT])}?" if near else ""
        raise EltorError(f"no element is named {uri}{hint}")

    def path(self, index: int) -> _Path:
        return tuple([self.graph.elements[outer].name for outer in reversed(self.graph.ancestors(index))])

    def features(self, index: int) -> tuple[tuple[str, str], ...]:
        elements = self.graph.elements
        element = elements[index]
        pairs = [("documentation", element.text)] if element.text else []
        pairs += element.attributes
        related = [(feature, target) for _, feature, target in self.fingerprints.outgoing.get(index, ())]
        related += [(elements[child].role, child) for child in self.graph.children.get(index, ())]
        pairs += [(feature, elements[other].name or elements[other].kind) for feature, other in related]
        values = grouped((feature, " ".join(value.split())) for feature, value in sorted(pairs))
        return tuple((feature, ", ".join(texts)[:_FEATURE_LENGTH]) for feature, texts in values.items())

    def neighbours(self, index: int) -> tuple[str, ...]:
        """Empty if none of them has a name."""
        names = []
        for inner in (index, self.graph.parents[index]):
            is_contained = inner != NO_PARENT and self.graph.parents[inner] != NO_PARENT
            siblings = self.graph.children[self.graph.parents[inner]] if is_contained else []
            at = bisect_left(siblings, inner)
            for other in (at - 1, at + 1):
                names.append(self.graph.elements[siblings[other]].name if 0 <= other < len(siblings) else "")
        return tuple(names) if any(names) else ()

    def describe(self, index: int) -> ElementEnd:
        element = self.graph.elements[index]
        end = ElementEnd(
            element.uri,
            self.fingerprints[index],
            element.kind,
            element.name,
            element.role,
            self.path(index),
            self.features(index),
            self.neighbours(index),
        )
        if not element.id.startswith("/"):
            return end
        namesakes = self._namesakes(end)
        if len(namesakes) == 1 and not is_positional(element.id):
            return end
        twins = [other for other in namesakes if self.fingerprints[other] == end.fingerprint]
        return end._replace(
            place=Place(len(namesakes), len(twins), twins.index(index), self._container(index))
        )

    def is_unchanged(self, index: int, end: ElementEnd) -> bool:
        element = self.graph.elements[index]
        same_name = element.name == end.name or canonical(element.name) == canonical(end.name)
        return same_name and same_sort(element, end) and self.fingerprints[index] == end.fingerprint

    def locate(self, end: ElementEnd) -> int | None:
        """What the stored end is today, changed or not. None where that would be a guess."""
        if end not in self._located:
            self._located[end] = self._by_position(end) if end.fragment.startswith("/") else self._by_id(end)
        return self._located[end]

    def _by_id(self, end: ElementEnd) -> int | None:
        if (index := self._find(end.uri)) is not None:
            return index
        # Short ids recur from model to model, so the id alone proves nothing.
        moved = [
            index
            for index in self._with_fragment.get(end.fragment, ())
            if same_sort(element := self.graph.elements[index], end)
            and (element.name == end.name if end.name else self.fingerprints[index] == end.fingerprint)
        ]
        return moved[0] if len(moved) == 1 else None

    def _by_position(self, end: ElementEnd) -> int | None:
        at_uri = self._find(end.uri)
        if end.place is None and (at_uri is None or self.is_unchanged(at_uri, end)):
            return at_uri
        namesakes = self._namesakes(end)
        if end.place is None and len(namesakes) <= 1:
            return at_uri
        place = end.place or Place()
        twins = [index for index in namesakes if self.fingerprints[index] == end.fingerprint]
        if len(namesakes) == place.namesakes and len(twins) != place.twins:
            # Nothing came or went, so this is an edit.
            if len(namesakes) == 1:
                return namesakes[0]
            return at_uri if at_uri in namesakes else None
        if len(twins) == place.twins == 1:
            return twins[0]
        housed = [index for index in twins if place.container and self._container(index) == place.container]
        if len(housed) == 1:
            return housed[0]
        return twins[place.rank] if len(twins) == place.twins > place.rank >= 0 else None

    def _namesakes(self, end: ElementEnd) -> list[int]:
        """The elements of the end's file that have its role, name and path."""
        key = (end.file, end.role, end.name)
        if key not in self._by_path:
            self._by_path[key] = grouped(
                (_telling(self.path(index), self.graph.elements[index].id), index)
                for index in self._with_name.get(key, ())
            )
        return self._by_path[key].get(_telling(end.path, end.fragment), [])

    def _container(self, index: int) -> str:
        unnamed = None
        for outer in self.graph.ancestors(index)[:-1]:
            if self.graph.elements[outer].name:
                break
            unnamed = outer
        return "" if unnamed is None else self.fingerprints[unnamed]

    @cached_property
    def _with_name(self) -> dict[tuple[str, str, str], list[int]]:
        return grouped(
            ((element.file, element.role, element.name), index)
            for index, element in enumerate(self.graph.elements)
        )

    @cached_property
    def _with_fragment(self) -> dict[str, list[int]]:
        return grouped((element.id, index) for index, element in enumerate(self.graph.elements))


def same_sort(element: Artifact, end: ElementEnd) -> bool:
    """The kind alone also changes when a metamodel comes or goes, and the role alone with a move."""
    return element.kind == end.kind or element.role == end.role


def _telling(path: _Path, fragment: str) -> _Path:
    """The name of a file's only root tells no element from another, and may change freely."""
    return path[1:] if fragment.startswith("//") else path
