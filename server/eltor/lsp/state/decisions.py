"""What a quick-fix or a button decides, and how it reaches the link file."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from eltor.core.link import Link, Origin, Record
from eltor.core.source import EltorError
from eltor.lsp.connection.markup import listed
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.layout import Layout
from eltor.lsp.state.trace import Target, target_of

if TYPE_CHECKING:
    from eltor.workspace import Draft

_UNDO_DEPTH = 200


@dataclass(frozen=True)
class DecisionRequest:
    """Elements go by their URIs and links by their keys. It is stored whole or not at all."""

    target: Target
    """Names no requirement where a link has lost its own."""
    accept: list[str] = field(default_factory=list)
    reject: list[str] = field(default_factory=list)
    remove: list[str] = field(default_factory=list)
    confirm: list[str] = field(default_factory=list)
    repair: dict[str, str] = field(default_factory=dict)
    """Each broken link moves to the target and to this element."""
    exempt: bool = False
    origin: Origin = Origin.HAND
    why: str = ""

    def store(self, folder: Folder, layout: Layout) -> Sequence[Record]:
        name = self.target.requirement
        if self.target != target_of(folder, layout, layout.index_of.get(name)):
            raise EltorError(f"{name or 'the link'} or a model changed after this was offered; look again")
        return folder.workspace.decide(self._plan, self.origin, self.why)

    def _plan(self, draft: "Draft") -> None:
        state = draft.state

        def link(key: str) -> Link:
            if key not in state.by_key:
                raise EltorError("the link was removed after this was offered")
            return state.by_key[key]

        for key in self.remove:
            draft.remove(link(key))
        for key in self.confirm:
            draft.confirm(link(key))
        if not self.target.requirement:
            return
        requirement = state.requirements.find(self.target.requirement)
        for uri in self.accept:
            draft.accept(requirement, state.elements.find(uri))
        for uri in self.reject:
            draft.reject(requirement, state.elements.find(uri))
        for key, uri in self.repair.items():
            draft.repair(link(key), requirement, state.elements.find(uri) if uri else None)
        if self.exempt:
            draft.needs_no_link(requirement)


class Change(NamedTuple):
    """One write, as the user can take it back."""

    folder: Folder
    records: Sequence[Record]

    @property
    def id(self) -> str:
        return self.records[0].id

    @property
    def title(self) -> str:
        ends = [record.ends for record in self.records]
        verbs = " and ".join(dict.fromkeys(record.decision.replace("-", " ") for record in self.records))
        requirements = dict.fromkeys(end.requirement.id for end in ends if end.requirement)
        elements = [end.element.name or end.element.kind for end in ends if end.element]
        what = listed(elements, 2) if len(requirements) == 1 else f"{len(elements)} links"
        return " ".join(filter(None, [verbs, what, "for", listed(requirements, 2)]))

    def concerns(self, id: str) -> bool:
        return any(record.ends.requirement and record.ends.requirement.id == id for record in self.records)


class History:
    """This session's changes, the latest last."""

    def __init__(self) -> None:
        self._changes: deque[Change] = deque(maxlen=_UNDO_DEPTH)

    def add(self, change: Change) -> None:
        if change.records:
            self._changes.append(change)

    def latest(self, is_wanted: Callable[[Change], bool]) -> Change | None:
        return next(filter(is_wanted, reversed(self._changes)), None)

    def forget(self, change: Change) -> None:
        if change in self._changes:
            self._changes.remove(change)
