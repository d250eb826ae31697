"""Where the missing end of a broken link may have gone."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from heapq import nlargest
from typing import NamedTuple

from eltor.core.artifact import Part
from eltor.core.end import REQUIREMENTS, End
from eltor.core.grouping import grouped, regrouped
from eltor.core.model import NO_PARENT
from eltor.formats.models import CONTAINER
from eltor.links.ends.fingerprints import same_text, without
from eltor.links.ends.index import same_sort
from eltor.links.ends.locating import Locator
from eltor.links.ends.version1 import is_positional

_OFFERED = 3
_COMPARED = 40
_LEAST_LIKENESS = 0.5
_CERTAIN_LIKENESS = 0.8
_DOUBTFUL_LIKENESS = 0.79
_CERTAIN_LEAD = 0.1
# A clue that this many candidates share points at none of them.
_COMMON = 500


class Match(NamedTuple):
    """An artifact that a missing end may have become. `Successor` explains the fields."""

    at: int
    likeness: float
    certain: bool
    proven: bool


class Successors:
    """For one index. Clues shortlist the candidates, so that a thousand broken links do not each look at all."""

    def __init__(self, locator: Locator) -> None:
        self._locator, self._index = locator, locator.index
        self._by_wording = locator.index.group == REQUIREMENTS
        self._holders: dict[object, list[int]] | None = None
        self._found: dict[End, Sequence[Match]] = {}
        self._siblings: dict[int, Counter[str]] = {}

    def take_over(self, earlier: "Successors", edited: Iterable[int]) -> None:
        """From those of an index that differs only in these artifacts."""
        if earlier._holders is not None:
            moves = ((at, earlier._clues_of(at), self._clues_of(at)) for at in edited)
            self._holders = regrouped(earlier._holders, moves)

    def of(self, end: End) -> Sequence[Match]:
        """The likeliest first."""
        if end not in self._found:
            likeness = self._likeness_of_wording if self._by_wording else self._likeness_in_graph
            rated = sorted(((likeness(end, at), -at) for at in self._shortlist(end)), reverse=True)[:_OFFERED]
            least = max(_CERTAIN_LIKENESS, rated[1][0] + _CERTAIN_LEAD if rated[1:] else 0)
            self._found[end] = [
                Match(-at, value, value >= least, value >= least and self._is_proven(end, -at))
                for value, at in rated
                if value >= _LEAST_LIKENESS
            ]
        return self._found[end]

    def _shortlist(self, end: End) -> list[int]:
        if self._holders is None:
            everyone = range(len(self._index.artifacts))
            self._holders = grouped((clue, at) for at in everyone for clue in self._clues_of(at))
        text = next((part.text for part in end.parts if part.name == "documentation"), "")
        votes: dict[int, float] = {}
        clues = self._clues(end.id, end.name, end.wording if self._by_wording else text, end.path[-1:])
        for clue in clues if end.id else {*clues, end.fingerprint}:
            holders = self._holders.get(clue, ())
            for at in holders if len(holders) <= _COMMON else ():
                votes[at] = votes.get(at, 0) + 1 / len(holders)
        shortlist = nlargest(_COMPARED, votes, key=lambda at: (round(votes[at], 9), -at))
        return list(dict.fromkeys([*shortlist, *self._between_neighbours(end, self._holders)]))

    def _between_neighbours(self, end: End, holders: dict[object, list[int]]) -> Iterable[int]:
        """A renamed artifact with many siblings has no other clue."""
        parents, children = self._index.graph.parents, self._index.graph.children
        for name, step in zip(end.neighbours, (1, -1), strict=False):
            for neighbour in holders.get((end.path[-1:], name), ())[:_OFFERED] if name else ():
                siblings = children[parents[neighbour]]
                rank = bisect_left(siblings, neighbour) + step
                yield from siblings[max(rank, 0) : rank + 1]

    def _clues_of(self, at: int) -> set[object]:
        artifact, parent = self._index.artifacts[at], self._index.graph.parents[at]
        container = () if parent == NO_PARENT else (self._index.artifacts[parent].name,)
        clues = self._clues(
            artifact.id, artifact.name, artifact.wording if self._by_wording else artifact.text, container
        )
        # A renamed file has nothing left but its content.
        return clues if artifact.id else {*clues, self._index.fingerprint(at)}

    def _clues(self, id: str, name: str, text: str, container: tuple[str, ...]) -> set[object]:
        if self._by_wording:
            words = _words(text)
            return {("id", id), tuple(words), *words}
        return {("id", id), ("name", name), ("text", text[:80]), container, (container, name)}

    def _likeness_of_wording(self, end: End, at: int) -> float:
        found = self._index.artifacts[at]
        if found.retired or len(self._index.names.in_file(found.file, found.id)) > 1:
            return 0
        if same_text(found.wording, end.wording):
            return _DOUBTFUL_LIKENESS if end.repeated or self._locator.is_in_a_copy(at, end) else 1
        # Sibling requirements often differ by one word, so only the same wording is certain.
        return _DOUBTFUL_LIKENESS * SequenceMatcher(None, _words(end.wording), _words(found.wording)).ratio()

    def _likeness_in_graph(self, end: End, at: int) -> float:
        index, found = self._index, self._index.artifacts[at]
        if not same_sort(found, end):
            return 0
        same_content, facts = index.has_content(at, end), _facts(end.parts)
        content = 1 if same_content else 0.9 * _overlap(facts, _facts(index.parts(at, end.version)))
        name = SequenceMatcher(None, end.name.casefold(), found.name.casefold()).ratio()
        path = SequenceMatcher(None, end.path, index.path(at)).ratio()
        if found.id == end.id and not is_positional(end.id):
            path = 1
        # Half the attributes of a model are a bare string: little content proves little.
        weight = min(0.55, 0.15 + 0.08 * len(facts))
        name_weight = (1 - weight) * (0.6 if end.name else 0)
        likeness = weight * content + name_weight * name + (1 - weight - name_weight) * path
        return (
            0.9 + 0.1 * likeness
            if same_content and self._took_its_place(end, at)
            else min(likeness, _DOUBTFUL_LIKENESS)
        )

    def _took_its_place(self, end: End, at: int) -> bool:
        """Equal content is not enough: what was deleted may have had a twin all along."""
        index, found = self._index, self._index.artifacts[at]
        same_name, same_path, home = (
            found.name == end.name,
            index.path(at) == end.path,
            index.names.on_disk(end.file),
        )
        if found.file != home:
            is_moved = (
                home not in index.names.with_file
                and not end.repeated
                and not self._locator.is_in_a_copy(at, end)
            )
            return (
                is_moved
                # A file's name is where it is.
                and (same_name or not end.id)
                and (same_path or found.id == end.id)
                and (bool(end.name) or found.id == end.id)
            )
        if same_name and same_path:
            return bool(end.name) and (end.place is None or end.place.namesakes == 1)
        if index.neighbours(at) == end.neighbours:
            return same_path or (same_name and bool(end.neighbours))
        return same_name and bool(end.name) and len(index.graph.children.get(at, ())) > 1

    def _is_proven(self, end: End, at: int) -> bool:
        """Of a certain successor. A bare attribute that replaced another is just as alike as one that was renamed."""
        index, found = self._index, self._index.artifacts[at]
        if self._by_wording or self._is_distinctive(at):
            return True
        if found.name != end.name:
            return False
        parent = index.graph.parents[at]
        is_housed_alike = (
            bool(end.container) and parent != NO_PARENT and index.content(parent) == end.container
        )
        return index.path(at)[1:] == end.path[1:] or (is_housed_alike and self._is_distinctive(parent))

    def _is_distinctive(self, at: int) -> bool:
        """Whether it has content that someone wrote for it, which none of its siblings shares."""
        index = self._index
        has_own = any(part.is_source for part in index.parts(at)) or bool(index.artifacts[at].text)
        if not (has_own or any(index.artifacts[child].name for child in index.graph.children.get(at, ()))):
            return False
        parent = index.graph.parents[at]
        if parent not in self._siblings:
            self._siblings[parent] = Counter(map(index.content, index.graph.children[parent]))
        return self._siblings[parent][index.content(at)] == 1


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _facts(parts: Iterable[Part]) -> set[tuple[str, str]]:
    return {
        (part.name, word)
        for part in without(parts, [CONTAINER, "element type"])
        for word in _words(part.text)
    }


def _overlap(first: set[tuple[str, str]], second: set[tuple[str, str]]) -> float:
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 1
