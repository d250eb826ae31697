"""Each hop as a project for the ranker: its upper artifacts are the requirements, and its lower level the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Lock
from weakref import WeakKeyDictionary

from eltor.core.end import CODE, REQUIREMENTS, Ref
from eltor.core.level import Hop
from eltor.core.project import Project
from eltor.core.suggestion import Fragment, Member, Suggestion
from eltor.links.chain.evidence import evidence_of
from eltor.workspace.loading.snapshot import Snapshot
from eltor.workspace.suggesting import graphs
from eltor.workspace.suggesting.graphs import LevelGraph


@dataclass(frozen=True, eq=False)
class _Lowers:
    """A level's graph, and which artifact of one snapshot each of its elements is."""

    whole: LevelGraph
    starts: Mapping[str, int]
    """Of each group that is there with all its artifacts, ascending."""
    requirements: Mapping[Ref, int]

    def number(self, ref: Ref) -> int | None:
        return self.starts[ref.group] + ref.number if ref.group in self.starts else self.requirements.get(ref)

    def ref(self, number: int) -> Ref:
        if number in self._by_number:
            return self._by_number[number]
        return next(
            Ref(group, number - start)
            for group, start in reversed(list(self.starts.items()))
            if start <= number
        )

    @cached_property
    def _by_number(self) -> dict[int, Ref]:
        return {number: ref for ref, number in self.requirements.items()}


class HopProject:
    """For one snapshot. The ranker knows artifacts by their numbers in `project`."""

    def __init__(self, snapshot: Snapshot, hop: Hop, lowers: _Lowers) -> None:
        levels, settings = snapshot.levels, snapshot.settings
        # Retired requirements too, as they are part of the context of their neighbours.
        every = (Ref(REQUIREMENTS, number) for number in range(len(snapshot.requirements)))
        self.uppers: Sequence[Ref] = [ref for ref in every if levels.of(ref) == hop.upper] or levels.subjects(
            hop.upper
        )
        self._numbers = {ref: number for number, ref in enumerate(self.uppers)}
        self._lowers = lowers

        def in_level(ref: Ref) -> int | None:
            return lowers.number(ref) if levels.of(ref) == hop.lower else None

        artifacts = tuple(map(snapshot.artifacts.__getitem__, self.uppers))
        files = {artifact.file for artifact in artifacts}
        self.project = Project(
            artifacts,
            lowers.whole.graph,
            evidence_of(
                snapshot.links, lambda ref: self._numbers.get(levels.subject_of(ref)), in_level, hop.lower
            ),
            settings.language,
            settings.glossary,
            "\n".join(document.prose for document in snapshot.documents if document.file in files),
            lowers.whole.body,
        )

    @property
    def is_empty(self) -> bool:
        return not (self.uppers and self.project.graph.linkable)

    def upper_number(self, ref: Ref) -> int | None:
        return self._numbers.get(ref)

    def lower_number(self, ref: Ref) -> int | None:
        return self._lowers.number(ref)

    def in_snapshot(self, suggestion: Suggestion) -> Suggestion:
        """With its members numbered as the snapshot does."""

        def members(found: Sequence[Member]) -> tuple[Member, ...]:
            refs = (self._lowers.ref(member.element) for member in found)
            return tuple(
                replace(m, group=ref.group, element=ref.number) for m, ref in zip(found, refs, strict=True)
            )

        return Suggestion(
            suggestion.best and Fragment(members(suggestion.best.members)),
            tuple(Fragment(members(fragment.members)) for fragment in suggestion.alternatives),
            members(suggestion.candidates),
        )


class HopProjects:
    """A level's graph stays the same object while its own artifacts do, so the ranker keeps its indexes."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._projects: WeakKeyDictionary[Snapshot, dict[Hop, HopProject]] = WeakKeyDictionary()
        self._graphs: dict[str, tuple[object, Sequence[LevelGraph], LevelGraph]] = {}
        """By level: what it was made from, each group's share, and their union."""

    def of(self, snapshot: Snapshot, hop: Hop) -> HopProject:
        with self._lock:
            known = self._projects.setdefault(snapshot, {})
            if hop not in known:
                known[hop] = HopProject(snapshot, hop, self._lowers(snapshot, hop.lower))
            return known[hop]

    def _lowers(self, snapshot: Snapshot, level: str) -> _Lowers:
        members = {group: snapshot.levels.members(level, group) for group in snapshot.artifacts.groups}
        members = {group: refs for group, refs in members.items() if refs}
        requirements = [snapshot.artifacts[ref] for ref in members.get(REQUIREMENTS, ())]
        others = {
            group: [ref.number for ref in refs] for group, refs in members.items() if group != REQUIREMENTS
        }
        if CODE in others:
            others[CODE] = _code_targets(snapshot, level, others[CODE])
        tags = (
            {link.upper.id for link in snapshot.stated.placed.values() if link.is_tentative}
            if CODE in others
            else set()
        )
        inputs = (
            [(r.file, r.id, r.name, r.text, r.attributes, r.headings, r.parent) for r in requirements],
            [(snapshot.groups[group].index.graph, numbers) for group, numbers in others.items()],
            tags,
        )
        if level not in self._graphs or self._graphs[level][0] != inputs:
            shares = [graphs.requirement_graph(requirements)] if requirements else []
            shares += [
                graphs.code_graph(snapshot.contents[CODE], numbers, tags)
                if group == CODE
                else graphs.model_graph(snapshot.groups[group].index.graph, numbers)
                for group, numbers in others.items()
            ]
            self._graphs[level] = inputs, shares, graphs.union(shares)
        _, kept, whole = self._graphs[level]
        starts = dict(zip(members, graphs.offsets_of(kept), strict=True))
        starts.pop(REQUIREMENTS, None)
        return _Lowers(
            whole, starts, dict(zip(members.get(REQUIREMENTS, ()), whole.graph.linkable, strict=False))
        )


def _code_targets(snapshot: Snapshot, level: str, members: Sequence[int]) -> list[int]:
    """Files or what they hold, as most of the level's links do. Mixed, a file's own functions crowd it out."""
    graph, levels = snapshot.groups[CODE].index.graph, snapshot.levels
    ends = (link.lower for link in snapshot.links if link.traces and link.lower and link.lower.group == CODE)
    is_symbol = [bool(graph.elements[ref.number].id) for ref in ends if levels.of(ref) == level]
    if not (2 * sum(is_symbol) > len(is_symbol) if is_symbol else levels.is_of_tests(level)):
        return [number for number in members if not graph.elements[number].id]
    return [number for number in members if graph.elements[number].id or number not in graph.children]
