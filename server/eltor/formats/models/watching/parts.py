"""An element's facts as named parts, short enough to be stored and read side by side."""

from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from itertools import accumulate, groupby
from operator import itemgetter

from eltor.core.artifact import Part
from eltor.core.model import NO_PARENT
from eltor.formats.models.watching.facts import Fact, Facts, hashed
from eltor.formats.models.watching.index import ModelIndex
from eltor.formats.models.watching.inherited import INHERITED, Inherited
from eltor.formats.models.watching.values import DOCUMENTATION, abridged, size

CONTAINER = "container"
TYPE = "element type"

_MAX_VALUE = 8000
_MAX_LIST = 1100


class Parts:
    """Computed on demand and kept, for one graph."""

    def __init__(self, index: ModelIndex, left_out: Set[int]) -> None:
        self._left_out = left_out
        self._index = index
        self._facts: dict[tuple[frozenset[str], bool], tuple[Facts, Inherited]] = {}
        self._known: dict[tuple[Facts, int], tuple[Part, ...]] = {}

    def of(self, element: int, unwatched: Collection[str] = (), *, by_id: bool = False) -> tuple[Part, ...]:
        names = frozenset(map(str.casefold, unwatched))
        if (names, by_id) not in self._facts:
            index = self._index.without_metamodels() if by_id else self._index
            facts = Facts(index, names, self._left_out, by_id=by_id)
            self._facts[names, by_id] = facts, Inherited(facts)
        facts, inherited = self._facts[names, by_id]
        if (facts, element) not in self._known:
            parts = [
                *self._parts(facts, element),
                *as_parts(inherited.of(element) + self._defaults(element, names)),
            ]
            self._known[facts, element] = tuple(part for part in parts if part.name.casefold() not in names)
        return self._known[facts, element]

    def _defaults(self, element: int, unwatched: frozenset[str]) -> list[Fact]:
        """Of the element and its contents. They count where ids do too, as the file itself does not show them."""
        index, found = self._index, set()
        for one in (pending := [element] if index.file_of(element).has_defaults else []):
            pending += index.tree.children(one)
            if index.file_of(one).has_defaults:
                found.update(index.file_of(one).defaults(one, index.graph.elements[one]))
        return [
            Fact(INHERITED, f"{owner}.{name}: {value}")
            for owner, name, value in sorted(found)
            if name.casefold() not in unwatched
        ]

    def _parts(self, facts: Facts, element: int) -> list[Part]:
        tree, kind = facts.index.tree, facts.index.type_of(element)
        parts = [Part(TYPE, kind)] if kind else []
        if tree.parent(element) != NO_PARENT:
            parts.append(Part(CONTAINER, f"{facts.paths.container(element)} ({tree.role(element)})".lstrip()))
        own = as_parts(facts.of(element))
        return parts + [
            part._replace(name=f"{part.name} (value)") if part.name in (CONTAINER, TYPE, INHERITED) else part
            for part in own
        ]


def as_parts(facts: Iterable[Fact]) -> Iterator[Part]:
    """`facts` are in the order of their names."""
    return (_part(name, list(group)) for name, group in groupby(facts, key=itemgetter(0)))


def _part(name: str, facts: Sequence[Fact]) -> Part:
    if len(facts) == 1 and size(facts[0].text) <= _MAX_VALUE:
        return Part(name, facts[0].text, facts[0].digest)
    lines = [fact.text for fact in facts]
    most = _MAX_VALUE if len(lines) == 1 or name == DOCUMENTATION else _MAX_LIST
    if sum(map(size, lines)) <= most:
        return Part(name, "\n".join(lines), hashed(facts) if any(fact.digest for fact in facts) else "")
    if most == _MAX_LIST:
        # The names alone, without what each holds.
        lines = [line.partition(" {")[0] for line in lines]
    fitting = max(1, sum(total <= most for total in accumulate(map(size, lines))))
    shown = [abridged(line, most) for line in lines[:fitting]]
    if fitting < len(lines):
        shown.append(f"and {len(lines) - fitting:,} more")
    return Part(name, "\n".join(shown), hashed(facts))
