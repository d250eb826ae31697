"""All the artifacts of a snapshot, whatever their group."""

from collections.abc import Iterable, Mapping

from eltor.core.artifact import Artifact
from eltor.core.end import REQUIREMENTS, End, Ref, Side
from eltor.core.source import EltorError
from eltor.links.ends.index import ArtifactIndex
from eltor.links.ends.locating import Locator
from eltor.links.ends.naming import UnknownNameError, repetition
from eltor.links.ends.remembering import RememberedFingerprints
from eltor.links.ends.requirements import RequirementsIndex
from eltor.links.ends.successors import Successors

Pair = tuple[Ref | None, Ref | None]
"""An upper and a lower end. A mark of needing no link has only one."""

Edits = Mapping[str, set[int]]
"""By each group that changed, the artifacts that may differ."""

_NAMES_IN_A_MESSAGE = 5


class Group:
    """An index with all that has been worked out from it."""

    def __init__(self, index: ArtifactIndex, cache_key: str = "") -> None:
        self.index = index
        self.remembered = RememberedFingerprints(index, cache_key)
        self.locator = Locator(index)
        self.successors = Successors(self.locator)
        self.unchanged: dict[End, Ref] = {}
        """The stored ends that were judged and found as they were."""
        self.members: tuple[object, dict[str, list[Ref]]] | None = None
        """By level, after the rules that they were sorted by."""


class Catalogue:
    """Finds artifacts by `Ref` and by name."""

    def __init__(
        self,
        requirements: RequirementsIndex,
        others: Mapping[str, Group],
        has_levels: bool,
        earlier: "Catalogue | None" = None,
    ) -> None:
        """Without levels, the requirements are the upper ends and all else the lower.

        `earlier` only saves time, and is not kept.
        """
        self.requirements, self.others, self._has_levels = requirements, others, has_levels
        self.groups = {REQUIREMENTS: Group(requirements), **others}
        if earlier and (edited := requirements.edited_since(earlier.requirements)) is not None:
            self.groups[REQUIREMENTS].successors.take_over(earlier.groups[REQUIREMENTS].successors, edited)

    def __getitem__(self, ref: Ref) -> Artifact:
        return self.groups[ref.group].index.artifacts[ref.number]

    def index(self, group: str) -> ArtifactIndex:
        return self.groups[group].index

    def name_of(self, ref: Ref) -> str:
        return self.groups[ref.group].index.names.of(ref.number)

    def describe(self, ref: Ref) -> End:
        return self.groups[ref.group].locator.describe(ref.number)

    def is_unchanged(self, ref: Ref, end: End) -> bool:
        return ref.group == end.group and self.groups[ref.group].index.is_unchanged(ref.number, end)

    def locate(self, end: End) -> Ref | None:
        """The likeliest holder, if its id is repeated."""
        group = self.groups.get(end.group)
        found = group.locator.locate(end).found if group else ()
        return Ref(end.group, group.locator.among(end, found)) if group and found else None

    def edited_since(self, earlier: "Catalogue") -> Edits | None:
        """None if more changed than the content of a few requirements, and of models."""
        found = {REQUIREMENTS: self.requirements.edited_since(earlier.requirements)}
        for key, group in self.others.items():
            if group is not earlier.others[key]:
                affected = group.index.affected_since(earlier.index(key))
                found[key] = None if affected is None else set(affected)
        edits = {key: numbers for key, numbers in found.items() if numbers is not None}
        return edits if len(edits) == len(found) else None

    def find(self, name: str, side: Side, group: str = "") -> Ref:
        """Raises `EltorError` unless exactly one artifact that may be at that side has the name."""
        fitting = (
            key for key in self.groups if self._has_levels or (key == REQUIREMENTS) == (side is Side.UPPER)
        )
        indexes = [self.index(key) for key in ([group] if group else fitting)]
        for index in indexes:
            if len(found := index.names.lookup(name)) == 1:
                return Ref(index.group, found[0])
            names = list(dict.fromkeys(map(index.names.of, found)))
            if len(names) > 1:
                raise EltorError(f"several requirements have the id {name}; write {' or '.join(names)}")
            if found:
                raise EltorError(repetition(index.artifacts, found))
        others = (index for index in indexes if index.group != REQUIREMENTS and name and "#" not in name)
        refs = [Ref(index.group, at) for index in others for at in index.named(name)]
        if len(refs) == 1:
            return refs[0]
        if refs:
            choices = " or ".join(map(self.name_of, refs[:_NAMES_IN_A_MESSAGE]))
            raise EltorError(f"{len(refs)} elements go by {name}; write {choices}")
        raise UnknownNameError(
            f"no {side} is named {name}", lambda: _first(index.names.hint(name) for index in indexes)
        )


def _first(hints: Iterable[str]) -> str:
    return next(filter(None, hints), "")
