"""What a quick-fix or a button decides, and how it reaches the link file."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from eltor.core.end import Side
from eltor.core.link import Link
from eltor.core.record import Origin, Record
from eltor.core.source import EltorError
from eltor.lsp.connection.markup import listed
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.layout import Layout
from eltor.lsp.state.trace import Target, target_of

if TYPE_CHECKING:
    from eltor.workspace import Transaction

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

    def _plan(self, write: "Transaction") -> None:
        state = write.state

        def link(key: str) -> Link:
            if key not in state.by_key:
                raise EltorError("the link was removed after this was offered")
            return state.by_key[key]

        for key in self.remove:
            write.remove(link(key))
        for key in self.confirm:
            write.confirm(link(key))
        if not self.target.requirement:
            return
        requirement = write.artifacts.find(self.target.requirement, Side.UPPER)
        for uri in self.accept:
            write.accept(requirement, write.artifacts.find(uri, Side.LOWER))
        for uri in self.reject:
            write.reject(requirement, write.artifacts.find(uri, Side.LOWER))
        for key, uri in self.repair.items():
            write.repair(link(key), requirement, write.artifacts.find(uri, Side.LOWER) if uri else None)
        if self.exempt:
            write.needs_no_link(requirement)


class Change(NamedTuple):
    """One write, as the user can take it back."""

    folder: Folder
    records: Sequence[Record]

    @property
    def id(self) -> str:
        return self.records[0].id

    @property
    def title(self) -> str:
        verbs = " and ".join(dict.fromkeys(record.decision.replace("-", " ") for record in self.records))
        requirements = dict.fromkeys(record.upper.id for record in self.records if record.upper)
        elements = [record.lower.name or record.lower.kind for record in self.records if record.lower]
        what = listed(elements, 2) if len(requirements) == 1 else f"{len(elements)} links"
        return " ".join(filter(None, [verbs, what, "for", listed(requirements, 2)]))

    def concerns(self, id: str) -> bool:
        return any(record.upper and record.upper.id == id for record in self.records)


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
