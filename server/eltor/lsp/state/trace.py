"""What the editor shows of one upper end: its links, its suggestions and the state that they amount to."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from eltor.core.end import Ref
from eltor.core.level import Need
from eltor.core.link import DERIVES, TYPES, Link, Status
from eltor.core.record import DEFAULT_TYPE
from eltor.core.state import State
from eltor.core.strings.phrases import percent
from eltor.core.strings.wording import digest
from eltor.core.suggestion import CANDIDATES_SHOWN, Fragment, Member, Suggestion
from eltor.lsp.connection.markup import listed
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.layout import Layout

_LEAST_CANDIDATE = 0.01


@dataclass(frozen=True)
class Target:
    """An upper end as it was shown. Commands carry it to the editor and back."""

    root: str
    requirement: str
    stamp: str = ""
    """Changes with all that is watched of it, and with whatever it needs or is linked to."""


def target_of(folder: Folder, layout: Layout, upper: Ref | None) -> Target:
    if upper is None:
        return Target(folder.uri, "", layout.groups_stamp)
    lowers = [link.lower for link in layout.snapshot.link_state.below(upper) if link.lower and link.detail]
    content = [
        *map(layout.level_stamp, layout.levels.needs(upper)),
        *(
            layout.artifacts[ref].name + layout.artifacts.index(ref.group).fingerprint(ref.number)
            for ref in (upper, *lowers)
        ),
    ]
    return Target(folder.uri, layout.artifacts.name_of(upper), digest(content))


class Offer(NamedTuple):
    """The latest search for one need, less what was linked or rejected since."""

    level: str
    suggestion: Suggestion
    is_open: bool
    """Whether no link meets the need."""
    to: str
    """Such as " to code", where the settings declare levels."""

    @property
    def alternatives(self) -> Sequence[Fragment]:
        """The few that are worth the room, while there is no link."""
        return self.suggestion.alternatives[:3] if self.is_open else ()

    @property
    def others(self) -> Sequence[Member]:
        """The likeliest artifacts besides the best fragment, while there is no link."""
        best = {member.ref for member in self.suggestion.best.members} if self.suggestion.best else ()
        shown = self.suggestion.candidates[:CANDIDATES_SHOWN] if self.is_open else ()
        return [m for m in shown if m.ref not in best and (m.confidence >= _LEAST_CANDIDATE or not best)]


class TraceView:
    """Of one upper end in one layout."""

    def __init__(self, folder: Folder, layout: Layout, ref: Ref) -> None:
        from eltor.workspace import state_of

        self.folder, self.layout, self.ref = folder, layout, ref
        self.name = layout.artifacts.name_of(ref)
        self.artifact = layout.artifacts[ref]
        self._decided = layout.snapshot.link_state.below(ref)
        self.links = [link for link in self._decided if link.status is not Status.REJECTED]
        """With the mark of needing no link."""
        self.state = state_of(layout.snapshot, ref)
        self.unmet = layout.snapshot.chain.unmet(ref)

    @property
    def target(self) -> Target:
        return target_of(self.folder, self.layout, self.ref)

    @property
    def needs(self) -> list[Need]:
        """Those that a search can answer, the unmet ones first."""
        levels, is_excused = self.layout.levels, self.layout.snapshot.chain.is_excused
        wanted = dict.fromkeys([*self.unmet, *levels.needs(self.ref)])
        return [
            Need(self.ref, level)
            for level in wanted
            if self.layout.has_members(level) and not is_excused(self.ref, level) and not self.is_repeated
        ]

    @cached_property
    def offers(self) -> list[Offer]:
        decided = {link.lower for link in self._decided}
        found = ((need.level, self.folder.suggestions.latest(self.layout, need)) for need in self.needs)
        return [
            Offer(
                level,
                _undecided(suggestion, decided),
                level in self.unmet and self.state is State.UNTRACED,
                self.to(level),
            )
            for level, suggestion in found
            if suggestion
        ]

    @property
    def proposal(self) -> Offer | None:
        """What the lens shows as suggested, and a key or a row's button accepts."""
        return next((offer for offer in self.offers if offer.is_open and offer.suggestion.best), None)

    @property
    def proposed(self) -> tuple[str, ...]:
        best = self.proposal.suggestion.best if self.proposal else None
        return tuple(sorted(self.ids_in(best))) if best else ()

    @property
    def rejections(self) -> list[Link]:
        return [link for link in self._decided if link.status is Status.REJECTED]

    @property
    def unconfirmed(self) -> list[Link]:
        """The suspect links, or else those that were accepted in bulk."""
        suspect = [
            link for link in self._decided if link.detail and link.status in (Status.SUSPECT, Status.REJECTED)
        ]
        return suspect or [
            link for link in self.links if link.status is Status.ACCEPTED and not link.reviewed
        ]

    @property
    def approvable(self) -> list[Link]:
        from eltor.workspace import may_approve

        return [link for link in self.links if may_approve(self.layout.snapshot, link, self.folder.user)]

    @property
    def is_repeated(self) -> bool:
        return self.layout.ref_of(self.name) is None

    @property
    def results(self) -> str:
        from eltor.workspace import results_note

        return results_note(self.layout.snapshot, self.ref)

    @property
    def headline(self) -> str:
        label = self.layout.link_label
        if self.is_repeated:
            return "Cannot be linked: the id is repeated"
        if self.state in (State.BROKEN, State.SUSPECT, State.UNCHECKED):
            troubled = [link for link in self.links if link.status == self.state.value] or self.rejections
            return f"{self.state.capitalize()} link: {listed(map(label, troubled))}"
        if self.artifact.retired:
            return f"Retired: {self.artifact.retired}"
        if self.state is not State.UNTRACED:
            linked = [link for link in self.links if not link.is_mark]
            return f"✓ Linked: {listed(map(label, linked))}" if linked else "Needs no link"
        if (offer := self.proposal) and (best := offer.suggestion.best):
            level = offer.to.replace(" to ", " in ", 1)
            return f"Suggested{level} ({percent(best.confidence)}): {self.names_in(best)}"
        lacking = f"Not linked{self.to(' or '.join(self.unmet))}"
        if not any(map(self.layout.has_members, self.unmet)):
            causes = (f"{problem.file}: {problem.message}" for problem in self.layout.obstacles)
            return f"{lacking}: {next(causes, 'there is nothing to link')}"
        return f"{lacking}: no likely element" if any(offer.is_open for offer in self.offers) else lacking

    def to(self, level: str) -> str:
        return f" to {level}" if self.layout.levels.are_declared else ""

    def ids_in(self, fragment: Fragment) -> list[str]:
        return [self.layout.artifacts.name_of(member.ref) for member in fragment.members]

    def names_in(self, fragment: Fragment, best: Fragment | None = None) -> str:
        """What sets an alternative apart from the best fragment comes first."""
        shared = {member.ref for member in best.members} if best else set()
        return listed(
            map(
                self.layout.label,
                sorted((member.ref for member in fragment.members), key=shared.__contains__),
            )
        )


def _undecided(suggestion: Suggestion, decided: Collection[Ref | None]) -> Suggestion:
    members = chain(suggestion.candidates, *(fragment.members for fragment in suggestion.fragments))
    gone = {member.element for member in members if member.ref in decided} if decided else ()
    return suggestion.without(gone) if gone else suggestion


def verb_of(links: Sequence[Link]) -> str:
    """What a lower end does for the upper ends of its links."""
    type = next((link.type for link in links if link.covers), links[0].type)
    return {DERIVES: "derives from"}.get(type, type if type in TYPES or not links[0].covers else DEFAULT_TYPE)
