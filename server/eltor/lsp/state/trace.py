"""What the editor shows of one requirement: its links, its suggestions and the state that they amount to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from eltor.core.link import Link, Status
from eltor.core.suggestion import Fragment, Member, Suggestion
from eltor.core.wording import digest
from eltor.lsp.connection.markup import listed, percent
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.layout import Layout, element_ref


class State(StrEnum):
    """The group under which a view lists a requirement."""

    BROKEN = "broken"
    SUSPECT = "suspect"
    SUGGESTED = "suggested"
    UNTRACED = "untraced"
    LINKED = "linked"
    NEEDS_NO_LINK = "needs-no-link"


@dataclass(frozen=True)
class Target:
    """A requirement as it was shown. Commands carry it to the editor and back."""

    root: str
    requirement: str
    stamp: str = ""
    """Changes with all that is watched of the requirement, and with any model."""


def target_of(folder: Folder, layout: Layout, requirement: int | None) -> Target:
    if requirement is None:
        return Target(folder.uri, "", layout.groups_stamp)
    content = digest(
        [layout.requirements[requirement].name, layout.artifacts.requirements.fingerprint(requirement)]
    )
    return Target(folder.uri, layout.names[requirement], layout.groups_stamp + content)


class TraceView:
    """Of one requirement in one layout."""

    def __init__(self, folder: Folder, layout: Layout, index: int) -> None:
        self.folder = folder
        self.layout = layout
        self.index = index
        self.name = layout.names[index]
        self.requirement = layout.requirements[index]
        self._decided = layout.snapshot.links_of(index)
        self.links = [link for link in self._decided if link.status is not Status.REJECTED]
        """With the mark of needing no link."""
        self.suggestion: Suggestion | None = folder.suggestions.of(
            self.name, layout.snapshot.decided_elements(index) if self._decided else ()
        )
        self.state = self._state()

    @property
    def target(self) -> Target:
        return target_of(self.folder, self.layout, self.index)

    @property
    def rejections(self) -> list[Link]:
        return [link for link in self._decided if link.status is Status.REJECTED]

    @property
    def is_repeated(self) -> bool:
        return self.name not in self.layout.index_of

    @property
    def best(self) -> Fragment | None:
        return self.suggestion.best if self.suggestion and self.state is not State.NEEDS_NO_LINK else None

    @property
    def fragments(self) -> Sequence[Fragment]:
        return self.suggestion.fragments if self.suggestion and self.state is not State.NEEDS_NO_LINK else ()

    @property
    def alternatives(self) -> Sequence[Fragment]:
        """The few that are worth the room, while there is no link."""
        return self.suggestion.alternatives[:3] if self.suggestion and not self.links else ()

    @property
    def candidates(self) -> Sequence[Member]:
        """The likeliest elements one by one, while there is no link."""
        return self.suggestion.candidates if self.suggestion and not self.links else ()

    @property
    def headline(self) -> str:
        if self.is_repeated:
            return "Cannot be linked: the id is repeated"
        if self.state in (State.BROKEN, State.SUSPECT):
            troubled = (link for link in self.links if link.status == self.state.value)
            return f"{self.state.capitalize()} link: {listed(map(self.layout.link_label, troubled))}"
        if self.state is State.NEEDS_NO_LINK:
            return f"Retired: {self.requirement.retired}" if self.requirement.retired else "Needs no link"
        if self.state is State.LINKED:
            return f"✓ Linked: {listed(map(self.layout.link_label, self.links))}"
        if self.best:
            return f"Suggested ({percent(self.best.confidence)}): {self.names_in(self.best)}"
        if not self.layout.graph.linkable:
            return "Not linked: the workspace has no model"
        return "Not linked: no likely element" if self.suggestion else "Not linked"

    def names_in(self, fragment: Fragment) -> str:
        """What sets an alternative apart from the best fragment comes first."""
        shared = self.best.elements if self.best else frozenset()
        elements = sorted((member.element for member in fragment.members), key=shared.__contains__)
        return listed(self.layout.label(element_ref(element)) for element in elements)

    def _state(self) -> State:
        statuses = {link.status for link in self.links}
        if Status.BROKEN in statuses:
            return State.BROKEN
        if Status.SUSPECT in statuses:
            return State.SUSPECT
        if self.requirement.retired:
            return State.NEEDS_NO_LINK
        if any(not link.is_mark and (link.covers or not link.traces) for link in self.links):
            return State.LINKED
        if any(link.is_mark for link in self.links):
            return State.NEEDS_NO_LINK
        return State.SUGGESTED if self.suggestion and self.suggestion.best else State.UNTRACED


def traces(folder: Folder, layout: Layout, indexes: Iterable[int]) -> Iterable[TraceView]:
    return (TraceView(folder, layout, index) for index in indexes)


def link_note(link: Link) -> str:
    """Why a link is in trouble, or else who made it."""
    if link.detail:
        return f"{link.status}: {link.detail}"
    if link.standing is None or link.stated_in:
        return f"a {link.type} relation in the model"
    record = link.standing.confirmed or link.standing.decided
    verb = "confirmed" if link.standing.confirmed else "marked" if link.exempts else "accepted"
    verb += "" if link.covers or link.is_mark else f' as "{link.type}"'
    note = f"{verb}{'' if link.reviewed else ' in bulk'} by {record.who} on {record.when[:10]}"
    why = record.why or link.standing.decided.why
    return f"{note}: {why}" if why else note
