"""The artifacts of one group, with what is watched of each."""

import re
from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Protocol
from unicodedata import normalize

from eltor.core.artifact import Artifact, Part
from eltor.core.end import End
from eltor.core.model import NO_PARENT, ModelGraph
from eltor.core.strings.wording import digest
from eltor.formats.models import CONTAINER, ModelSet
from eltor.links.ends.fingerprints import fingerprint, same_text, without
from eltor.links.ends.naming import UriNames
from eltor.links.ends.version1 import Version1

_NOTHING: frozenset[str] = frozenset()
_outline = attrgetter("uri", "name", "kind", "retired")


class Watchable(Protocol):
    """What readers give: `formats.reader.Contents`, or a `ModelSet`."""

    @property
    def graph(self) -> ModelGraph: ...

    def find(self, uri: str) -> int | None: ...

    def parts(self, index: int, unwatched: frozenset[str] = ...) -> Sequence[Part]: ...

    def fingerprint_by_id(self, index: int, unwatched: frozenset[str] = ...) -> str: ...


class ArtifactIndex:
    """It lasts as long as its group's files stay the same, so an edit elsewhere redoes none of its work."""

    def __init__(
        self,
        group: str,
        source: Watchable,
        unwatched: frozenset[str],
        names: UriNames | None = None,
        file_digests: Mapping[str, str] | None = None,
    ) -> None:
        """`unwatched` has case-folded names of parts. `file_digests` are those of the models and metamodels."""
        self._file_digests = file_digests or {}
        self.group = group
        self.graph = source.graph
        self.artifacts = source.graph.elements
        self.names = names or UriNames(self.artifacts, source.find)
        self.unwatched = unwatched
        self.source = source
        self.fingerprints: dict[int, str] = {}
        """Those of format 2 that are known so far."""
        self._contents: dict[int, str] = {}

    def parts(self, at: int, version: int = 2) -> Sequence[Part]:
        return self._version1.parts(at) if version == 1 else self._placeless(at, self.source.parts(at))

    def fingerprint(self, at: int, version: int = 2) -> str:
        if version == 1:
            return self._version1.fingerprint(at)
        if at not in self.fingerprints:
            self.fingerprints[at] = fingerprint(self.parts(at))
        return self.fingerprints[at]

    def content(self, at: int) -> str:
        """Its fingerprint wherever it stands."""
        if at not in self._contents:
            self._contents[at] = fingerprint(without(self.parts(at), [CONTAINER]))
        return self._contents[at]

    def is_unchanged(self, at: int, end: End) -> bool:
        artifact = self.artifacts[at]
        same_name = same_text(artifact.name, end.name) or (end.version == 1 and self._version1.covers_name)
        return same_name and same_sort(artifact, end) and self._has_parts(at, end, self.unwatched)

    def untouched(self, end: End) -> int | None:
        """Its element, if no byte of the files that can say something about it has changed. That takes no parts."""
        if not (self._file_digests and end.equivalents):
            return None
        found = self.names.in_file(end.file, end.id)
        return found[0] if found and self._bytes_fingerprint(found[0]) in end.equivalents else None

    def is_same_as(self, at: int, other: "ArtifactIndex", there: int) -> bool:
        """A quick sign that an artifact is just as one of another snapshot. Without it, it may still be."""
        own = self.artifacts[at]
        if _outline(own) != _outline(other.artifacts[there]):
            return False
        if self._inputs and self._inputs[own.file] == other._inputs.get(own.file):
            return True
        return self.fingerprint(at) == other.fingerprint(there)

    def affected_since(self, earlier: "ArtifactIndex") -> list[int] | None:
        """The elements about which a changed file can say something. None if all may differ, or be numbered anew."""
        if not (isinstance(self.source, ModelSet) and isinstance(earlier.source, ModelSet) and self._inputs):
            return None
        now, before = (
            {file: resource.indexes for file, resource in source.resources.items()}
            for source in (self.source, earlier.source)
        )
        if now != before or self.unwatched != earlier.unwatched:
            return None
        return [at for file, own in now.items() if self._inputs[file] != earlier._inputs[file] for at in own]

    def has_content(self, at: int, end: End) -> bool:
        """Whether nothing differs but its name and its container."""
        return self._has_parts(at, end, self.unwatched | {CONTAINER})

    def describe(self, at: int) -> End:
        """Without what tells it from other artifacts, which `Locator.describe` adds."""
        artifact, parts = self.artifacts[at], tuple(self.parts(at))
        own = self.fingerprints[at] = fingerprint(parts)
        return End(
            self.group,
            normalize("NFC", artifact.file),
            artifact.id,
            artifact.name,
            artifact.kind,
            own,
            parts,
            tuple(sorted({*self._equivalents(at), self._bytes_fingerprint(at)} - {own, ""})),
            artifact.role,
            self.path(at),
            self.neighbours(at),
        )

    def path(self, at: int) -> tuple[str, ...]:
        return tuple([self.artifacts[outer].name for outer in reversed(self.graph.ancestors(at))])

    def named(self, name: str) -> list[int]:
        """Those with this id, else those whose name it is, with any of their containers' before it."""
        if found := self.names.with_id.get(name):
            return found
        *outer, own = re.split(r"::|\.", name)
        holders = (at for at, artifact in enumerate(self.artifacts) if artifact.name == own)
        return [
            at for at in holders if not outer or list(filter(None, self.path(at)))[-len(outer) :] == outer
        ]

    def neighbours(self, at: int) -> tuple[str, ...]:
        """Empty if none of them has a name."""
        parents, names = self.graph.parents, []
        for inner in (at, parents[at]):
            is_contained = inner != NO_PARENT and parents[inner] != NO_PARENT
            siblings = self.graph.children[parents[inner]] if is_contained else []
            rank = bisect_left(siblings, inner)
            for other in (rank - 1, rank + 1):
                names.append(self.artifacts[siblings[other]].name if 0 <= other < len(siblings) else "")
        return tuple(names) if any(names) else ()

    def _placeless(self, at: int, parts: Sequence[Part]) -> Sequence[Part]:
        """An id that is a path says where its artifact stands, and `PathLocator` judges a change of that."""
        artifact = self.artifacts[at]
        if not artifact.id.startswith("/"):
            return parts
        return [Part(CONTAINER, artifact.role) if part.name == CONTAINER else part for part in parts]

    def _has_parts(self, at: int, end: End, ignored: Collection[str]) -> bool:
        if self.fingerprint(at, end.version) == end.fingerprint:
            return True
        if end.version == 1:
            return False
        if not self._equivalents(at).isdisjoint((end.fingerprint, *end.equivalents)):
            return True
        # A line that was merged or edited by hand may lack its parts.
        return fingerprint(end.parts) == end.fingerprint and (
            fingerprint(without(end.parts, ignored)) == fingerprint(without(self.parts(at), ignored))
        )

    def _equivalents(self, at: int) -> set[str]:
        found = {self.source.fingerprint_by_id(at, unwatched) for unwatched in {_NOTHING, self.unwatched}}
        if self.unwatched:
            parts = self._placeless(at, self.source.parts(at, self.unwatched))
            found.add(fingerprint(without(parts, self.unwatched)))
        return found - {""}

    def _bytes_fingerprint(self, at: int) -> str:
        artifact = self.artifacts[at]
        return digest([self._inputs[artifact.file], artifact.uri]) if self._inputs else ""

    @cached_property
    def _inputs(self) -> Mapping[str, str]:
        """For each model, a digest of the files that can say something about its elements."""
        if not (self._file_digests and isinstance(self.source, ModelSet)):
            return {}
        connected = self.source.connected_files
        metamodels = self._file_digests.keys() - connected
        digests = {
            key: digest(sorted(f"{file}\t{self._file_digests[file]}" for file in files | metamodels))
            for key, files in {id(files): files for files in connected.values()}.items()
        }
        return {file: digests[id(files)] for file, files in connected.items()}

    @cached_property
    def _version1(self) -> Version1:
        return Version1(self.graph, self.source if isinstance(self.source, ModelSet) else None)


def same_sort(artifact: Artifact, end: End) -> bool:
    """The kind alone also changes when a metamodel comes or goes, and the role alone with a move."""
    return artifact.kind == end.kind or artifact.role == end.role
