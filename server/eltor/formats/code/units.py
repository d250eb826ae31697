"""Definitions grouped into artifacts, with their ids."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eltor.core.grouping import grouped
from eltor.core.model import NO_PARENT
from eltor.formats.code import kinds
from eltor.formats.code.languages.definition import NO_ARTIFACTS, Definition
from eltor.formats.code.tokens import Extent

FILE = 0
"""The index of the file among its artifacts."""
_CONTAINERS = (kinds.TYPE, kinds.MODULE)


class Unit(NamedTuple):
    """An artifact in the making. A prototype and its body are one, and so are the variants under `#if`."""

    id: str
    parent: int
    definitions: list[Definition]

    @property
    def main(self) -> Definition:
        return min(self.definitions, key=lambda one: one.is_declaration)


def units_of(definitions: Sequence[Definition], length: int, ignores_case: bool) -> list[Unit]:
    """The file first, and each container before its contents."""
    units = [Unit("", NO_PARENT, [Definition(kinds.FILE, ("",), (0, length), (0, 0))])]
    spell = str.lower if ignores_case else str
    holders: dict[str, list[int]] = {}
    named = (
        (spell(".".join(one.path)), one)
        for one in definitions
        if one.kind not in NO_ARTIFACTS and all(one.path)
    )
    for name, namesakes in grouped(named).items():
        overloads = grouped(
            (None if one.kind in _CONTAINERS else spell(one.signature), one) for one in namesakes
        )
        for signature, same in overloads.items():
            path = same[0].path
            id = ".".join(path)
            if signature is not None and len(overloads) > 1:
                parameters, *qualifiers = same[0].signature.split(";")
                id = f"{id}({parameters}){''.join(qualifiers)}"
            parent = _holder(units, holders.get(spell(".".join(path[:-1])), ()), same[0].extent[0])
            holders.setdefault(name, []).append(len(units))
            units.append(Unit(id, parent, same))
    return units


def _holder(units: Sequence[Unit], namesakes: Sequence[int], offset: int) -> int:
    """A member may be defined outside its class, but a nested function only inside its own."""
    for index in namesakes:
        for one in units[index].definitions:
            if one.kind in _CONTAINERS or one.extent[0] <= offset < one.extent[1]:
                return index
    return FILE


class Owners:
    """Which artifact each stretch of a text lies directly in."""

    def __init__(self, extents: Sequence[Sequence[Extent]]) -> None:
        """`extents` has those of each artifact."""
        self._starts, self._owners = [0], [FILE]
        enclosing: list[tuple[int, int]] = []
        ordered = sorted((start, -end, owner) for owner, own in enumerate(extents) for start, end in own)
        for start, negative_end, owner in [*ordered, (extents[FILE][0][1] + 1, 0, FILE)]:
            while enclosing and enclosing[-1][0] <= start:
                self._add(enclosing.pop()[0], enclosing[-1][1] if enclosing else FILE)
            enclosing.append((-negative_end, owner))
            self._add(start, owner)

    def at(self, offset: int) -> int:
        return self._owners[bisect_right(self._starts, offset) - 1]

    def between(self, start: int, end: int) -> list[int]:
        return self._owners[bisect_right(self._starts, start) - 1 : bisect_right(self._starts, end)]

    def __iter__(self) -> Iterator[tuple[int, Extent]]:
        return zip(self._owners, zip(self._starts, self._starts[1:], strict=False), strict=False)

    def _add(self, start: int, owner: int) -> None:
        self._starts.append(max(start, self._starts[-1]))
        self._owners.append(owner)
