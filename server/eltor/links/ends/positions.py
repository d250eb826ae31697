"""Finding an artifact again whose id is a path, such as `//Door/open` or `//@regions.3`."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from eltor.core.end import End, Place
from eltor.core.grouping import grouped
from eltor.core.strings.wording import digest
from eltor.links.ends.index import ArtifactIndex
from eltor.links.ends.version1 import is_positional

_Path = tuple[str, ...]
_SHORT = 8
_IN_DOUBT = "it has no id, and so much changed around it that this may be a neighbour"
_SWAPPED = "it has no id, and either it changed places with a neighbour or their values were swapped"


class Location(NamedTuple):
    """What a stored end is today."""

    found: Sequence[int] = ()
    """One artifact, none, or all that repeat its id in one file."""
    doubt: str = ""
    """Why it may be another artifact, although it looks the same."""


class _Namesakes:
    """The artifacts of one file that have the same role, name and path, in their order."""

    def __init__(self, index: ArtifactIndex, members: Sequence[int], version: int) -> None:
        self.members = members
        self._index, self._version = index, version
        self._fingerprints = [index.fingerprint(at, version) for at in members]
        self.together = digest(sorted(self._fingerprints))[:_SHORT]
        self.twins = grouped(zip(self._fingerprints, members, strict=True))

    def __contains__(self, at: int | None) -> bool:
        rank = bisect_left(self.members, at or 0)
        return self.members[rank : rank + 1] == [at]

    def beside(self, at: int) -> tuple[str, str]:
        rank = bisect_left(self.members, at)
        before = self._fingerprints[rank - 1] if rank else ""
        return before[:_SHORT], "".join(self._fingerprints[rank + 1 : rank + 2])[:_SHORT]

    def are_swapped(self, end: End) -> bool:
        """Whether they are as many as they were, and one with other content stands where the end did."""
        place = end.place or Place()
        is_same_count = 0 < place.ordinal <= place.namesakes == len(self.members)
        return is_same_count and self._fingerprints[place.ordinal - 1] != end.fingerprint

    def container(self, at: int) -> str:
        unnamed = None
        for outer in self._index.graph.ancestors(at)[:-1]:
            if self._index.artifacts[outer].name:
                break
            unnamed = outer
        return "" if unnamed is None else self._index.fingerprint(unnamed, self._version)

    @cached_property
    def housed(self) -> dict[tuple[str, str], list[int]]:
        """By fingerprint and container."""
        pairs = zip(self._fingerprints, self.members, strict=True)
        return grouped(((fingerprint, self.container(at)), at) for fingerprint, at in pairs)


class PathLocator:
    """For one index."""

    def __init__(self, index: ArtifactIndex) -> None:
        self._index = index
        self._by_path: dict[tuple[str, str, str], dict[_Path, list[int]]] = {}
        self._namesakes: dict[tuple[int, int], _Namesakes] = {}

    def place(self, at: int, end: End) -> Place | None:
        """None where the path of names says all."""
        members = self._members(end)
        if len(members) == 1 and not is_positional(end.id):
            return None
        namesakes = self._of(members, end.version)
        twins, container = namesakes.twins[end.fingerprint], namesakes.container(at)
        place = Place(len(members), len(twins), bisect_left(twins, at), container)
        if len(members) == 1:
            return place
        before, after = namesakes.beside(at)
        cohabiting = len(namesakes.housed[end.fingerprint, container]) - 1 if container else 0
        ordinal = bisect_left(members, at) + 1 if is_positional(end.id) else 0
        return place._replace(
            cohabiting=cohabiting, together=namesakes.together, before=before, after=after, ordinal=ordinal
        )

    def locate(self, end: End) -> Location:
        """Nothing where that would be a guess."""
        at_uri = self._index.names.in_file(end.file, end.id)
        if end.place is None and (not at_uri or self._index.is_unchanged(at_uri[0], end)):
            return Location(at_uri)
        members = self._members(end)
        if not members or (end.place is None and len(members) == 1):
            return Location(at_uri if end.place is None else ())
        namesakes, place = self._of(members, end.version), end.place or Place()
        twins = namesakes.twins.get(end.fingerprint, [])
        if len(members) == place.namesakes and len(twins) != place.twins:
            # Nothing came or went, so this is an edit.
            return Location(members if len(members) == 1 else [at for at in at_uri if at in namesakes])
        was_alone = not place.cohabiting and (end.version > 1 or len(twins) >= place.twins)
        housed = namesakes.housed.get((end.fingerprint, place.container), []) if place.container else []
        if was_alone and len(housed) == 1:
            return Location(housed, _SWAPPED * namesakes.are_swapped(end))
        if not len(twins) == place.twins > place.rank >= 0:
            return Location()
        at = twins[place.rank]
        is_in_place = [at] == at_uri and (place.twins == 1 or namesakes.container(at) == place.container)
        doubt = "" if is_in_place else self._doubt(end, namesakes, at)
        return Location([at], doubt or _SWAPPED * namesakes.are_swapped(end))

    def _doubt(self, end: End, namesakes: _Namesakes, at: int) -> str:
        """After `80, 120` became `60, 80`, both may have been edited. Insertions and deletions
        leave signs that edits do not."""
        place = end.place
        if place is None or end.version == 1 or (end.name and place.namesakes == len(namesakes.members) == 1):
            return ""
        if place.container:
            return "" if namesakes.container(at) == place.container else _IN_DOUBT
        if len(namesakes.members) == place.namesakes:
            return "" if place.together in ("", namesakes.together) else _IN_DOUBT
        before, after = namesakes.beside(at)
        return "" if before == place.before or after == place.after else _IN_DOUBT

    def _of(self, members: list[int], version: int) -> _Namesakes:
        if (members[0], version) not in self._namesakes:
            self._namesakes[members[0], version] = _Namesakes(self._index, members, version)
        return self._namesakes[members[0], version]

    def _members(self, end: End) -> list[int]:
        index = self._index
        key = (index.names.on_disk(end.file), end.role, end.name)
        if key not in self._by_path:
            self._by_path[key] = grouped(
                (_telling(index.path(at), index.artifacts[at].id), at) for at in self._with_name.get(key, ())
            )
        return self._by_path[key].get(_telling(end.path, end.id), [])

    @cached_property
    def _with_name(self) -> dict[tuple[str, str, str], list[int]]:
        return grouped(((a.file, a.role, a.name), at) for at, a in enumerate(self._index.artifacts))


def _telling(path: _Path, id: str) -> _Path:
    """The name of a file's only root tells no artifact from another, and may change freely."""
    return path[1:] if id.startswith("//") else path
