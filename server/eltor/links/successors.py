"""Where the missing end of a broken link may have gone."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from heapq import nlargest

from eltor.core.grouping import grouped, regrouped
from eltor.core.link import ElementEnd, RequirementEnd
from eltor.links.elements import ElementIndex, same_sort
from eltor.links.fingerprints import is_positional
from eltor.links.requirements import RequirementIndex

Candidates = Sequence[tuple[float, int]]
"""Likeness from 0 to 1 and index, the likeliest first."""

_OFFERED = 3
_COMPARED = 40
_LEAST_LIKENESS = 0.5
_CERTAIN_LIKENESS = 0.8
_DOUBTFUL_LIKENESS = 0.79
_CERTAIN_LEAD = 0.1
# A clue that this many candidates share points at none of them.
_COMMON = 500


def is_certain(candidates: Candidates) -> bool:
    runner_up = candidates[1][0] if len(candidates) > 1 else 0.0
    return candidates[0][0] >= max(_CERTAIN_LIKENESS, runner_up + _CERTAIN_LEAD)


class _Clues:
    """An inverted index, so that a thousand broken links do not each look at every candidate."""

    def __init__(self, holders: dict[object, list[int]]) -> None:
        self.holders = holders

    @classmethod
    def of(cls, clues: Iterable[Iterable[object]]) -> "_Clues":
        return cls(grouped((clue, index) for index, held in enumerate(clues) for clue in held))

    def best(self, clues: Iterable[object], likeness: Callable[[int], float]) -> Candidates:
        votes: dict[int, float] = {}
        for clue in clues:
            holders = self.holders.get(clue, ())
            for index in holders if len(holders) <= _COMMON else ():
                votes[index] = votes.get(index, 0) + 1 / len(holders)
        shortlist = nlargest(_COMPARED, votes, key=lambda index: (round(votes[index], 9), -index))
        rated = sorted(
            ((likeness(index), index) for index in shortlist), key=lambda pair: (-pair[0], pair[1])
        )
        return [pair for pair in rated[:_OFFERED] if pair[0] >= _LEAST_LIKENESS]


class RequirementSuccessors:
    def __init__(self, index: RequirementIndex) -> None:
        self._index = index
        self._clues: _Clues | None = None
        self._found: dict[RequirementEnd, Candidates] = {}

    def after(self, index: RequirementIndex, reworded: Iterable[int]) -> "RequirementSuccessors":
        """For an index that differs only in those wordings."""
        later = RequirementSuccessors(index)
        if self._clues:
            moves = ((at, self._clues_of(at), later._clues_of(at)) for at in reworded)
            later._clues = _Clues(regrouped(self._clues.holders, moves))
        return later

    def of(self, end: RequirementEnd) -> Candidates:
        if end not in self._found:
            self._clues = self._clues or _Clues.of(map(self._clues_of, range(len(self._index.requirements))))
            clues = _requirement_clues(end.id, end.fingerprint, end.text)
            self._found[end] = self._clues.best(clues, lambda index: self._likeness(end, index))
        return self._found[end]

    def _likeness(self, end: RequirementEnd, index: int) -> float:
        requirement = self._index.requirements[index]
        if len(self._index.namesakes_in_file(requirement.id, requirement.file)) > 1:
            return 0
        if self._index.fingerprint(index) == end.fingerprint:
            return _DOUBTFUL_LIKENESS if end.repeated else 1
        # Sibling requirements often differ by one word, so only the same wording is certain.
        return (
            _DOUBTFUL_LIKENESS * SequenceMatcher(None, _words(end.text), _words(requirement.wording)).ratio()
        )

    def _clues_of(self, index: int) -> set[object]:
        requirement = self._index.requirements[index]
        return _requirement_clues(requirement.id, self._index.fingerprint(index), requirement.wording)


class ElementSuccessors:
    def __init__(self, index: ElementIndex) -> None:
        self._index = index
        self._found: dict[ElementEnd, Candidates] = {}

    def of(self, end: ElementEnd) -> Candidates:
        if end not in self._found:
            clues = _element_clues(end.fragment, end.fingerprint, end.name, end.path[-1] if end.path else "")
            self._found[end] = self._clues.best(clues, lambda index: self._likeness(end, index))
        return self._found[end]

    def _likeness(self, end: ElementEnd, index: int) -> float:
        element = self._index.graph.elements[index]
        if not same_sort(element, end):
            return 0
        same_content = self._index.fingerprints[index] == end.fingerprint
        content = (
            1 if same_content else 0.9 * _overlap(_facts(end.features), _facts(self._index.features(index)))
        )
        name = SequenceMatcher(None, end.name.casefold(), element.name.casefold()).ratio()
        path = SequenceMatcher(None, end.path, self._index.path(index)).ratio()
        if element.id == end.fragment and not is_positional(end.fragment):
            path = 1
        # Half the attributes of a model are a bare string: little content proves little.
        weight = min(0.55, 0.15 + 0.08 * len(_facts(end.features)))
        name_weight = (1 - weight) * (0.6 if end.name else 0)
        likeness = weight * content + name_weight * name + (1 - weight - name_weight) * path
        if same_content and self._is_proven(end, index):
            return 0.9 + 0.1 * likeness
        return min(likeness, _DOUBTFUL_LIKENESS)

    def _is_proven(self, end: ElementEnd, index: int) -> bool:
        """Equal content is not enough: what was deleted may have had a twin all along."""
        now = self._index.describe(index)
        if now.file != end.file:
            return (
                end.file not in self._files
                and (now.name, now.path) == (end.name, end.path)
                and (bool(end.name) or now.fragment == end.fragment)
            )
        same_name, same_path = now.name == end.name, now.path == end.path
        if same_name and same_path:
            return bool(end.name) and (end.place is None or end.place.namesakes == 1)
        if now.neighbours == end.neighbours:
            return same_path or (same_name and bool(end.neighbours))
        is_unique = len(self._clues.best([("fingerprint", end.fingerprint)], lambda index: 1)) == 1
        return (
            same_name and bool(end.name) and is_unique and len(self._index.graph.children.get(index, ())) > 1
        )

    @cached_property
    def _files(self) -> set[str]:
        return {element.file for element in self._index.graph.elements}

    @cached_property
    def _clues(self) -> _Clues:
        elements, parents = self._index.graph.elements, self._index.graph.parents
        return _Clues.of(
            _element_clues(
                element.id,
                self._index.fingerprints[index],
                element.name,
                elements[parents[index]].name if parents[index] >= 0 else "",
            )
            for index, element in enumerate(elements)
        )


def _requirement_clues(id: str, fingerprint: str, wording: str) -> set[object]:
    return {("fingerprint", fingerprint), ("id", id), *_words(wording)}


def _element_clues(fragment: str, fingerprint: str, name: str, container: str) -> list[object]:
    return [
        ("fragment", fragment),
        ("fingerprint", fingerprint),
        ("name", name),
        ("in", container),
        (container, name, ""),
    ]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _facts(features: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    return {(feature, word) for feature, value in features for word in _words(value)}


def _overlap(first: set[tuple[str, str]], second: set[tuple[str, str]]) -> float:
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 1
