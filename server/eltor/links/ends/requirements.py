"""The index of the requirements, which is made anew after each keystroke in a document."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import compress, count
from operator import is_not

from eltor.core.artifact import Artifact, Part
from eltor.core.end import REQUIREMENTS, STATEMENT
from eltor.core.grouping import grouped, regrouped
from eltor.core.model import NO_PARENT, ModelGraph
from eltor.core.strings.wording import canonical
from eltor.formats.reader import Contents
from eltor.links.ends.fingerprints import fingerprint
from eltor.links.ends.index import ArtifactIndex
from eltor.links.ends.naming import IdNames

_MOST_EDITED = 50
"""With more, patching an index takes longer than making it."""


class _Requirements(Contents):
    def parts(self, index: int, unwatched: Collection[str] = ()) -> tuple[Part, ...]:
        requirement = self.graph.elements[index]
        return (Part(STATEMENT, requirement.text), *requirement.parts)


class RequirementsIndex(ArtifactIndex):
    """Takes over from an earlier one what an edit has left as it was."""

    names: IdNames

    def __init__(
        self,
        requirements: Sequence[Artifact],
        unwatched: frozenset[str],
        tolerated: frozenset[tuple[str, str]],
        earlier: "RequirementsIndex | None" = None,
    ) -> None:
        """`earlier` only saves time."""
        self.artifacts, self.unwatched, self._tolerated = requirements, unwatched, tolerated
        edited = self.edited_since(earlier) if earlier else None
        names = earlier.names if earlier and edited is not None else IdNames(requirements, tolerated)
        graph = ModelGraph(requirements, [NO_PARENT] * len(requirements))
        super().__init__(REQUIREMENTS, _Requirements(graph), unwatched, names)
        self._by_wording: dict[str, list[int]] | None = None
        if earlier and edited is not None and earlier._by_wording is not None:
            moves = ((at, {earlier._wording(at)}, {self._wording(at)}) for at in edited)
            self._by_wording = regrouped(earlier._by_wording, moves)

    def edited_since(self, earlier: "RequirementsIndex") -> set[int] | None:
        """None if many were, or if requirements came, went, moved or changed their ids."""
        before, now = earlier.artifacts, self.artifacts
        if (len(before), earlier.unwatched, earlier._tolerated) != (
            len(now),
            self.unwatched,
            self._tolerated,
        ):
            return None
        edited = set()
        for at in compress(count(), map(is_not, before, now)):
            old, new = before[at], now[at]
            if old.id != new.id or old.file != new.file:
                return None
            if (
                old.text != new.text
                or old.name != new.name
                or old.parts != new.parts
                or old.retired != new.retired
            ):
                edited.add(at)
        return edited if len(edited) <= _MOST_EDITED else None

    def fingerprint(self, at: int, version: int = 2) -> str:
        if version == 1:
            return super().fingerprint(at, version)
        return _fingerprint(self.artifacts[at].text, self.artifacts[at].parts)

    def with_wording(self, wording: str) -> Sequence[int]:
        if self._by_wording is None:
            self._by_wording = grouped((self._wording(at), at) for at in range(len(self.artifacts)))
        return self._by_wording.get(canonical(wording), ())

    def _wording(self, at: int) -> str:
        return canonical(self.artifacts[at].wording)


# Every new requirement in a document asks again about all the others.
@lru_cache(maxsize=1 << 16)
def _fingerprint(text: str, parts: tuple[Part, ...]) -> str:
    return fingerprint((Part(STATEMENT, text), *parts))
