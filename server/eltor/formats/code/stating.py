"""From the tags of a file to the links that they state."""

from collections.abc import Iterator, Sequence

from eltor.core.stated import Mention, StatedLink
from eltor.formats.code import kinds
from eltor.formats.code.tags import Tag
from eltor.formats.code.tokens import Extent
from eltor.formats.code.units import FILE, Owners, Unit
from eltor.formats.positions import LineIndex


class TagLinks:
    """Gives each tag to the artifacts that it is about."""

    def __init__(self, units: Sequence[Unit], owners: Owners) -> None:
        self._units = units
        self._owners = owners
        self._with_tests: set[int] = set()
        for index in reversed(range(len(units))):
            if index in self._with_tests or units[index].main.kind == kinds.TEST:
                self._with_tests |= {index, units[index].parent}

    def links(self, file: str, tags: Sequence[Tag], positions: LineIndex) -> list[StatedLink]:
        """One for each requirement, artifact and type; an explicit tag outranks a plain id."""
        links: dict[tuple[str, int, str], StatedLink] = {}
        for tag, index in sorted(self._targets(tags), key=lambda pair: not pair[0].is_explicit):
            verifies = self._is_test(index) if tag.verifies is None else tag.verifies
            type = "verifies" if verifies else "realises"
            if known := links.get((tag.id, index, type)):
                links[tag.id, index, type] = known._replace(role=f"{known.role} {tag.role}".strip())
            else:
                lower, span = Mention(self._units[index].id, file), positions.span(*tag.extent)
                links[tag.id, index, type] = StatedLink(
                    Mention(tag.id), lower, type, file, span, not tag.is_explicit, tag.role
                )
        return sorted(links.values(), key=lambda link: link.span)

    def _is_test(self, index: int) -> bool:
        """A Rust file with its unit tests at the end is still code."""
        if index == FILE and any(unit.parent == FILE and unit.id == "tests" for unit in self._units):
            return False
        return index in self._with_tests

    def _targets(self, tags: Sequence[Tag]) -> Iterator[tuple[Tag, int]]:
        opened: dict[str, list[Tag]] = {}
        for tag in tags:
            owner = self._owners.at(tag.extent[0])
            if tag.scope == "range_start":
                opened.setdefault(tag.id, []).append(tag)
            elif tag.scope == "range_end" and opened.get(tag.id):
                first = opened[tag.id].pop()
                yield from ((first, index) for index in self._in_range((first.extent[0], tag.extent[0])))
            elif tag.scope == "file":
                yield tag, FILE
            elif tag.scope == "class":
                yield (
                    tag,
                    next((i for i in self._upwards(owner) if self._units[i].main.kind == kinds.TYPE), owner),
                )
            else:
                yield tag, owner
        yield from ((tag, self._owners.at(tag.extent[0])) for tags in opened.values() for tag in tags)

    def _in_range(self, extent: Extent) -> list[int]:
        """The outermost artifacts that it holds whole, or else the innermost that holds it."""
        start, end = extent
        near = dict.fromkeys(self._owners.between(start, end))
        held = [
            i
            for i in near
            if any(start < one.extent[0] and one.extent[1] < end for one in self._units[i].definitions)
        ]
        if outermost := [index for index in held if self._units[index].parent not in held]:
            return outermost
        around = (
            index
            for index in self._upwards(self._owners.at(start))
            if any(one.extent[0] <= start for one in self._units[index].definitions)
        )
        return [next(around)]

    def _upwards(self, index: int) -> Iterator[int]:
        while index != FILE:
            yield index
            index = self._units[index].parent
        yield FILE
