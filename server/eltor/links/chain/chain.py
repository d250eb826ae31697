"""Which needs are met, one level down and all the way, and what has no requirement above it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from eltor.core.end import CODE, REQUIREMENTS, Ref
from eltor.core.grouping import grouped
from eltor.core.level import Hop, Need
from eltor.core.link import Link
from eltor.core.model import NO_PARENT
from eltor.formats.code import CodeContents
from eltor.links.chain.coverage import Coverage
from eltor.links.ends.naming import item_type
from eltor.links.state import LinkState


class _Needing(NamedTuple):
    """The artifacts that need one level. Each is in one of the sets."""

    met: set[Ref]
    excused: set[Ref]
    unmet: set[Ref]


class Chain:
    """For one snapshot. A suspect link counts, as its own finding fails the check."""

    def __init__(self, state: LinkState) -> None:
        self._state, self._levels, self._artifacts = state, state.judge.levels, state.artifacts

    def prepare(self) -> None:
        """Makes the first `unmet` as quick as any other."""
        _ = self._needing

    def meeting(self, ref: Ref, level: str) -> list[Link]:
        """The links that count towards an artifact's need for a level."""
        return [
            link
            for link in self._covering.get(ref, ())
            if link.lower and self._levels.of(link.lower) == level
        ]

    def unmet(self, ref: Ref) -> tuple[str, ...]:
        """The levels that it needs a link to, and has none."""
        return tuple(level for level in self._levels.asked(ref) if ref in self._needing[level].unmet)

    def is_excused(self, ref: Ref, level: str) -> bool:
        """Whether it has no link to a level that it needs, and is marked as needing none."""
        return level in self._needing and ref in self._needing[level].excused

    def is_complete(self, ref: Ref) -> bool:
        """Whether its needs are met, and those of all that meets them."""
        return self._levels.subject_of(ref) not in self._incomplete

    def unmet_needs(self) -> list[Need]:
        """From the top level down, and within one in the order of the files."""
        lacking = {ref for needing in self._needing.values() for ref in needing.unmet}
        ordered = sorted(lacking, key=lambda ref: (self._levels.names.index(self._levels.of(ref)), ref))
        return [Need(ref, level) for ref in ordered for level in self.unmet(ref)]

    def lacking_types(self, ref: Ref, level: str) -> list[str]:
        """The types of item that its `Needs` names, and that nothing below it has."""
        lacking = set(self._levels.asked(ref).get(level, ()))
        for link in self._covering.get(ref, ()):
            assert link.lower
            stated = self._state.judge.stated.get((link.upper, link.lower))
            types = (item_type(self._artifacts[link.lower].id) or (stated.role if stated else "")).split()
            # A link that was made by hand says nothing of types.
            if not types and self._levels.of(link.lower) == level:
                return []
            lacking.difference_update(types)
        return sorted(lacking)

    def coverage(self, hop: Hop, among: Iterable[Ref] | None = None) -> Coverage:
        subjects = set(self._levels.subjects(hop.upper))
        subjects = subjects if among is None else subjects.intersection(among)
        met, excused, unmet = (refs & subjects for refs in self._needing[hop.lower])
        stopping = {
            ref
            for ref in met & self._incomplete
            if not all(self.is_complete(link.lower) for link in self.meeting(ref, hop.lower) if link.lower)
        }
        return Coverage(len(met), len(unmet), len(excused), len(met) - len(stopping))

    def overall(self, among: Iterable[Ref] | None = None) -> Coverage:
        """Of the requirements that need anything. One is traced when none of its needs is unmet."""
        every = (ref for level in self._levels.names for ref in self._levels.members(level, REQUIREMENTS))
        counted = set(every if among is None else among)
        met, excused, unmet = (
            counted & set().union(*(needing[at] for needing in self._needing.values())) for at in range(3)
        )
        traced = met - unmet
        return Coverage(len(traced), len(unmet), len(excused - met - unmet), len(traced - self._incomplete))

    def descendants(self, ref: Ref) -> list[Ref]:
        """All that links of any type lead down to, nearest first."""
        return _reached(ref, lambda upper: (link.lower for link in self._state.below(upper) if link.traces))

    def ancestors(self, ref: Ref) -> list[Ref]:
        return _reached(ref, lambda lower: (link.upper for link in self._state.above(lower) if link.traces))

    def is_orphan(self, ref: Ref) -> bool:
        """Whether its level is needed, and neither a link nor a justification says why it exists.

        The link of a container serves for its contents, and that of any content for its container.
        """
        if self._levels.of(ref) not in self._needed or self._artifacts[ref].retired:
            return False
        outer = self._artifacts.index(ref.group).graph.ancestors(ref.number)
        return ref not in self._holding_explained and self._explained.isdisjoint(
            (ref.group, at) for at in outer
        )

    def orphans(self, level: str) -> list[Ref]:
        """Without those inside another."""
        found = dict.fromkeys(filter(self.is_orphan, self._levels.members(level)))
        return [
            ref
            for ref in found
            if not any(
                (ref.group, at) in found
                for at in self._artifacts.index(ref.group).graph.ancestors(ref.number)
            )
        ]

    def justification(self, ref: Ref) -> str:
        """Why it needs no requirement above it. Empty if nothing says so."""
        mark = self._state.between(None, ref)
        return mark.standing.decided.why if mark and mark.standing else self._self_justified.get(ref, "")

    @cached_property
    def _covering(self) -> Mapping[Ref, Sequence[Link]]:
        subject_of = self._levels.subject_of
        return grouped(
            (subject_of(link.upper), link) for link in self._state.links if link.upper and link.covers
        )

    @cached_property
    def _needing(self) -> Mapping[str, _Needing]:
        """By the level that is needed."""
        levels, own = self._levels, self._levels.own_needs
        reaching = grouped(
            (levels.of(link.lower), ref)
            for ref, links in self._covering.items()
            for link in links
            if link.lower
        )
        marks = [
            (link.upper, link.excused) for link in self._state.links if link.upper and not link.lower_name
        ]
        found = {}
        for lower in dict.fromkeys(hop.lower for hop in levels.hops):
            uppers = (name for name in levels.names if lower in levels[name].needs)
            usual = {ref for name in uppers for ref in levels.subjects(name)}.difference(own)
            asking = {ref for ref, asked in own.items() if lower in asked}
            met = usual.intersection(reaching.get(lower, ()))
            met.update(ref for ref in asking if not self.lacking_types(ref, lower))
            lacking = (usual | asking) - met
            excused = lacking.intersection(ref for ref, names in marks if not names or lower in names)
            found[lower] = _Needing(met, excused, lacking - excused)
        return found

    @cached_property
    def _incomplete(self) -> set[Ref]:
        found = {ref for needing in self._needing.values() for ref in needing.unmet}
        if len(self._levels.hops) < 2:
            return found
        resting = grouped(
            (self._levels.subject_of(link.lower), ref)
            for ref, links in self._covering.items()
            for link in links
            if link.lower and self._levels.of(link.lower) in self._levels.asked(ref)
        )
        for ref in (pending := list(found)):
            new = set(resting.get(ref, ())) - found
            found |= new
            pending += new
        return found

    @cached_property
    def _needed(self) -> set[str]:
        levels = self._levels
        return {hop.lower for hop in levels.hops} | {
            name for name in levels.names if not levels[name].allow_orphans
        }

    @cached_property
    def _self_justified(self) -> Mapping[Ref, str]:
        """By LOBSTER's comment, or by the attribute with which Doorstop and DO-178 mark a derived requirement."""
        found = {
            Ref(REQUIREMENTS, at): "it is marked as derived"
            for at, requirement in enumerate(self._artifacts.requirements.artifacts)
            for name, value in requirement.attributes
            if name.lower() == "derived" and value.lower() in ("true", "yes")
        }
        if isinstance(code := self._artifacts.index(CODE).source, CodeContents):
            found |= {Ref(CODE, at): why or "its comment excludes it" for at, why in code.exclusions.items()}
        return found

    @cached_property
    def _explained(self) -> set[Ref]:
        """A link between two elements of one level, such as an allocation, leads to no requirement."""
        levels = self._levels
        linked = {
            link.lower
            for link in self._state.links
            if link.lower
            and (
                not link.upper_name
                or (
                    link.upper
                    and link.traces
                    and (link.upper.group == REQUIREMENTS or levels.of(link.upper) != levels.of(link.lower))
                )
            )
        }
        return linked.union(self._self_justified)

    @cached_property
    def _holding_explained(self) -> set[Ref]:
        found = set(self._explained)
        for group, at in self._explained:
            parents = self._artifacts.index(group).graph.parents
            while (at := parents[at]) != NO_PARENT and (group, at) not in found:
                found.add(Ref(group, at))
        return found


def _reached(start: Ref, step: Callable[[Ref], Iterable[Ref | None]]) -> list[Ref]:
    found, seen = [start], {start}
    for ref in found:
        for other in step(ref):
            if other and other not in seen:
                seen.add(other)
                found.append(other)
    return found[1:]
