"""An element's facts as named parts, short enough to be stored and read side by side."""

from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from itertools import accumulate, groupby
from operator import itemgetter

from eltor.core.artifact import Part
from eltor.core.model import NO_PARENT
from eltor.formats.models.watching.facts import Fact, Facts, hashed
from eltor.formats.models.watching.index import ModelIndex

CONTAINER = "container"
TYPE = "element type"

_MAX_TEXT = 1200


class Parts:
    """Computed on demand and kept, for one graph."""

    def __init__(self, index: ModelIndex, left_out: Set[int]) -> None:
        self._left_out = left_out
        self._index = index
        self._facts: dict[tuple[frozenset[str], bool], Facts] = {}
        self._known: dict[tuple[Facts, int], tuple[Part, ...]] = {}

    def of(self, element: int, unwatched: Collection[str] = (), *, by_id: bool = False) -> tuple[Part, ...]:
        names = frozenset(map(str.casefold, unwatched))
        if (names, by_id) not in self._facts:
            index = self._index.without_metamodels() if by_id else self._index
            self._facts[names, by_id] = Facts(index, names, self._left_out, by_id=by_id)
        facts = self._facts[names, by_id]
        if (facts, element) not in self._known:
            parts = self._parts(facts, element)
            self._known[facts, element] = tuple(part for part in parts if part.name.casefold() not in names)
        return self._known[facts, element]

    def _parts(self, facts: Facts, element: int) -> list[Part]:
        tree, kind = facts.index.tree, facts.index.type_of(element)
        parts = [Part(TYPE, kind)] if kind else []
        if tree.parent(element) != NO_PARENT:
            parts.append(Part(CONTAINER, f"{facts.paths.container(element)} ({tree.role(element)})".lstrip()))
        own = as_parts(facts.of(element))
        return parts + [
            part._replace(name=f"{part.name} (value)") if part.name in (CONTAINER, TYPE) else part
            for part in own
        ]


def as_parts(facts: Iterable[Fact]) -> Iterator[Part]:
    """`facts` are in the order of their names."""
    return (_part(name, list(group)) for name, group in groupby(facts, key=itemgetter(0)))


def _part(name: str, facts: Sequence[Fact]) -> Part:
    if len(facts) == 1 and len(facts[0].text) <= _MAX_TEXT:
        return Part(name, facts[0].text, facts[0].digest)
    lines = [fact.text for fact in facts]
    text = "\n".join(lines)
    if len(text) <= _MAX_TEXT and not any(fact.digest for fact in facts):
        return Part(name, text)
    if len(text) > _MAX_TEXT:
        if len(lines) > 1:
            lines = [line.partition(" {")[0] for line in lines]
        fitting = max(1, sum(size <= _MAX_TEXT for size in accumulate(len(line) + 1 for line in lines)))
        text = "\n".join(lines[:fitting])
        text = text if len(text) <= _MAX_TEXT else f"{text[:_MAX_TEXT]}…"
        text += f"\nand {len(lines) - fitting:,} more" if fitting < len(lines) else ""
    return Part(name, text, hashed(facts))
