"""Describing an artifact so that it can be found again, and finding it. It moves only on proof of identity."""

import re
from collections.abc import Sequence
from functools import cached_property

from eltor.core.end import End, Place
from eltor.core.model import NO_PARENT
from eltor.links.ends.index import ArtifactIndex, same_sort
from eltor.links.ends.positions import Location, PathLocator
from eltor.links.ends.requirements import RequirementsIndex

_ARCHIVE = re.compile(
    r"(?<![a-z])(?:archiv(?:e[sd]?|io|o)?|attic|back-?ups?|bak|old|copy|kopie|copie|obsolete|deprecated|superseded"
    r"|legacy|retired|previous|history|baselines?|trash)(?![a-z])"
)


class Locator:
    """For one index, and kept with it."""

    def __init__(self, index: ArtifactIndex) -> None:
        self.index = index
        self._located: dict[End, Location] = {}
        self._described: dict[int, End] = {}
        self._copies: dict[tuple[str, str], bool] = {}

    def describe(self, at: int) -> End:
        if at not in self._described:
            self._described[at] = self._describe(at)
        return self._described[at]

    def locate(self, end: End) -> Location:
        """Changed or not."""
        if self._is_path(end.id):
            if end not in self._located:
                self._located[end] = self._positions.locate(end)
            return self._located[end]
        return Location(
            self.index.names.in_file(end.file, end.id) or self._elsewhere(end) or self._revised(end)
        )

    def among(self, end: End, holders: Sequence[int]) -> int:
        """Which of the holders of a repeated id it is: by its content, else by its rank."""
        if len(holders) == 1:
            return holders[0]
        ranked = holders[min(end.place.rank if end.place else 0, len(holders) - 1)]
        return next((at for at in (ranked, *holders) if self.index.is_unchanged(at, end)), ranked)

    def is_in_a_copy(self, at: int, end: End) -> bool:
        """Whether it stands in an archived or duplicated file, which the end's own was not."""
        file, home = self.index.artifacts[at].file, self.index.names.on_disk(end.file)
        if (file, home) not in self._copies:
            is_archived = set(_ARCHIVE.findall(file.casefold())) - set(_ARCHIVE.findall(home.casefold()))
            self._copies[file, home] = file != home and (bool(is_archived) or self._is_duplicate(file, home))
        return self._copies[file, home]

    def _describe(self, at: int) -> End:
        index = self.index
        end, own = index.describe(at), index.artifacts[at]
        elsewhere = [
            other for other in index.names.with_id[own.id] if index.artifacts[other].file != own.file
        ]
        if isinstance(index, RequirementsIndex):
            holders = index.names.in_file(own.file, own.id)
            place = Place(len(holders), len(holders), holders.index(at)) if len(holders) > 1 else None
            return end._replace(
                place=place, shared=bool(elsewhere), repeated=len(index.with_wording(own.wording)) > 1
            )
        alike = (other for other in elsewhere if self._outline(other) == self._outline(at))
        end = end._replace(
            shared=bool(elsewhere), repeated=any(index.has_content(other, end) for other in alike)
        )
        if not self._is_path(own.id):
            return end
        parent = index.graph.parents[at]
        is_nested = parent != NO_PARENT and index.graph.parents[parent] != NO_PARENT
        return end._replace(
            place=self._positions.place(at, end), container=index.content(parent) if is_nested else ""
        )

    def _outline(self, at: int) -> object:
        """What a copy of it would have too, and is quicker to compare than its content. A file's may have any name."""
        artifact = self.index.artifacts[at]
        return artifact.name if artifact.id else (artifact.text, len(self.index.graph.children.get(at, ())))

    def _elsewhere(self, end: End) -> list[int]:
        index = self.index
        found = [] if end.shared and end.repeated else index.names.with_id.get(end.id, [])
        if not isinstance(index, RequirementsIndex):
            # Short ids recur from model to model.
            found = [
                at
                for at in found
                if same_sort(index.artifacts[at], end)
                and (index.artifacts[at].name == end.name if end.name else index.has_content(at, end))
            ]
        if end.shared or len(found) > 1:
            found = [at for at in found if index.is_unchanged(at, end)]
        if len(found) != 1 or self.is_in_a_copy(found[0], end):
            return []
        return index.names.in_file(index.artifacts[found[0]].file, end.id)

    def _revised(self, end: End) -> list[int]:
        """A new revision in its id leaves it the same requirement."""
        index = self.index
        found = index.names.other_revisions(end.id) if isinstance(index, RequirementsIndex) else []
        return (
            found
            if len(found) == 1 and index.artifacts[found[0]].file == index.names.on_disk(end.file)
            else []
        )

    def _is_duplicate(self, file: str, home: str) -> bool:
        """Whether it repeats an artifact that is still at home, or mostly those of any other file."""
        artifacts, names, repeated = self.index.artifacts, self.index.names, 0
        own = [artifacts[at] for at in names.with_file[file] if artifacts[at].id.strip("/")]
        for artifact in own:
            namesakes = (artifacts[at] for at in names.with_id[artifact.id])
            files = {other.file for other in namesakes if other.wording == artifact.wording} - {file}
            if home in files and not self._is_path(artifact.id):
                return True
            repeated += bool(files)
        return 2 * repeated >= len(own) > 0

    def _is_path(self, id: str) -> bool:
        return id.startswith("/") and not isinstance(self.index, RequirementsIndex)

    @cached_property
    def _positions(self) -> PathLocator:
        return PathLocator(self.index)
