"""Naming requirements, describing them for the link file, and finding them again."""

from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from itertools import compress, count
from operator import is_not

from eltor.core.artifact import Artifact
from eltor.core.grouping import grouped, regrouped
from eltor.core.link import RequirementEnd
from eltor.core.source import Code, EltorError, Problem
from eltor.links.fingerprints import wording_fingerprint

_MOST_REWORDED = 50
"""With more, patching an index takes longer than making it."""


class RequirementIndex:
    names: Sequence[str]
    """Each one's id, or `file#id` where two documents use the same one."""
    index_of: Mapping[str, int]
    """By name, without the ids that a document repeats."""
    _by_id: dict[str, list[int]]
    _by_wording: dict[str, list[int]] | None = None

    def __init__(self, requirements: Sequence[Artifact], earlier: "RequirementIndex | None" = None) -> None:
        """`earlier` only saves time."""
        self.requirements = requirements
        if earlier is None or (reworded := self.reworded_since(earlier)) is None:
            self._by_id = grouped((requirement.id, index) for index, requirement in enumerate(requirements))
            self._name_all()
            return
        self._by_id, self.names, self.index_of = earlier._by_id, earlier.names, earlier.index_of
        if earlier._by_wording is not None:
            moves = ((at, {earlier._plain_wording(at)}, {self._plain_wording(at)}) for at in reworded)
            self._by_wording = regrouped(earlier._by_wording, moves)

    def reworded_since(self, earlier: "RequirementIndex") -> set[int] | None:
        """None if many were, or if requirements came, went, moved or changed their ids."""
        before, now = earlier.requirements, self.requirements
        if len(before) != len(now):
            return None
        reworded = set()
        for index in compress(count(), map(is_not, before, now)):
            old, new = before[index], now[index]
            if old.id != new.id or old.file != new.file:
                return None
            if old.text != new.text or old.name != new.name:
                reworded.add(index)
        return reworded if len(reworded) <= _MOST_REWORDED else None

    def name_of(self, index: int) -> str:
        return self.names[index]

    def find(self, name: str) -> int:
        """Raises `EltorError` unless exactly one requirement has that name."""
        found = self._by_id.get(name) or self._qualified(name)
        if not found:
            near = get_close_matches(name, self._by_id, n=1, cutoff=0.75)
            raise EltorError(
                f"no requirement is named {name}" + (f"; the nearest is {near[0]}" if near else "")
            )
        if len(found) == 1:
            return found[0]
        names = list(dict.fromkeys(map(self.name_of, found)))
        if len(names) > 1:
            raise EltorError(f"several documents use the id {name}; write {' or '.join(names)}")
        raise EltorError(self.repetition(found))

    def namesakes_in_file(self, id: str, file: str) -> list[int]:
        return [index for index in self._by_id.get(id, ()) if self.requirements[index].file == file]

    def repetition(self, namesakes: Sequence[int]) -> str:
        first = self.requirements[namesakes[0]]
        lines = ", ".join(str(self.requirements[index].id_span.line + 1) for index in namesakes[:10])
        more = f" and {len(namesakes) - 10} more" if len(namesakes) > 10 else ""
        return f"the id {first.id} is repeated in {first.file}, at lines {lines}{more}; give each its own"

    def duplicates(self) -> list[Problem]:
        if len(self.index_of) == len(self.requirements):
            return []
        places: dict[tuple[str, str], list[int]] = {}
        for id, namesakes in self._by_id.items():
            for index in namesakes if len(namesakes) > 1 else ():
                places.setdefault((self.requirements[index].file, id), []).append(index)
        return [
            Problem(Code.DUPLICATE_ID, file, self.repetition(namesakes), self.requirements[index].id_span)
            for (file, _), namesakes in places.items()
            if len(namesakes) > 1
            for index in namesakes
        ]

    def fingerprint(self, index: int) -> str:
        return wording_fingerprint(self.requirements[index].wording)

    def describe(self, index: int) -> RequirementEnd:
        requirement = self.requirements[index]
        return RequirementEnd(
            requirement.id,
            requirement.file,
            self.fingerprint(index),
            requirement.wording,
            self._is_shared(index),
            len(self.with_wording(requirement.wording)) > 1,
        )

    def locate(self, end: RequirementEnd, file_is_damaged: bool) -> list[int]:
        """What the stored end is today: one requirement, none, or all that repeat its id in one file."""
        if at_home := self.namesakes_in_file(end.id, end.file):
            return at_home
        elsewhere = self._by_id.get(end.id, [])
        if end.shared and end.repeated:
            return []
        if end.shared or file_is_damaged or len(elsewhere) > 1:
            # The id alone proves nothing here.
            elsewhere = [index for index in elsewhere if self.fingerprint(index) == end.fingerprint]
        if len(elsewhere) != 1:
            return []
        return self.namesakes_in_file(end.id, self.requirements[elsewhere[0]].file)

    def with_wording(self, wording: str) -> Sequence[int]:
        if self._by_wording is None:
            self._by_wording = grouped((self._plain_wording(at), at) for at in range(len(self.requirements)))
        return self._by_wording.get(" ".join(wording.split()), ())

    def _plain_wording(self, index: int) -> str:
        return " ".join(self.requirements[index].wording.split())

    def _name_all(self) -> None:
        names = [requirement.id for requirement in self.requirements]
        for namesakes in self._by_id.values():
            if len(namesakes) > 1 and self._is_shared(namesakes[0]):
                for index in namesakes:
                    names[index] = f"{self.requirements[index].file}#{names[index]}"
        uses = Counter(names)
        self.names = names
        self.index_of = {name: index for index, name in enumerate(names) if uses[name] == 1}

    def _is_shared(self, index: int) -> bool:
        namesakes = self._by_id[self.requirements[index].id]
        return self.requirements[namesakes[0]].file != self.requirements[namesakes[-1]].file

    def _qualified(self, name: str) -> list[int]:
        # Both a file name and an id may hold the separator.
        cuts = [at for at, character in enumerate(name) if character == "#"]
        return [
            i for at in cuts for i in self.namesakes_in_file(name[at + 1 :], name[:at].replace("\\", "/"))
        ]
