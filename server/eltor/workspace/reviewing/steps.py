"""Decisions that were offered on a screen, and taking them back."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from eltor.core.end import Side
from eltor.core.record import Decision, Origin, Record
from eltor.core.source import EltorError
from eltor.core.strings.phrases import listed
from eltor.links.transaction import Transaction
from eltor.workspace.workspace import Workspace, Written

_UNDO_DEPTH = 1000


class Verb(StrEnum):
    """What a step does, in the order in which steps are stored."""

    UNLINK = "unlink"
    CONFIRM = "confirm"
    APPROVE = "approve"
    ADOPT = "adopt"
    LINK = "link"
    REPAIR = "repair"
    REJECT = "reject"
    EXEMPT = "exempt"
    JUSTIFY = "justify"


class Step(NamedTuple):
    """One decision. Ends go by their names and a link by its key, so that it outlasts a snapshot."""

    verb: Verb
    upper: str = ""
    lower: str = ""
    link: str = ""
    origin: Origin = Origin.HAND
    levels: tuple[str, ...] = ()
    """Those that an exemption is limited to."""


def store_steps(workspace: Workspace, steps: Iterable[Step], why: str = "") -> Written:
    def plan(write: Transaction) -> None:
        for step in sorted(steps, key=lambda step: list(Verb).index(step.verb)):
            write.origin = step.origin
            _add(write, step)

    return workspace.decide(plan, why=why)


def _add(write: Transaction, step: Step) -> None:
    upper = write.artifacts.find(step.upper, Side.UPPER) if step.upper else None
    lower = write.artifacts.find(step.lower, Side.LOWER) if step.lower else None
    if step.verb is Verb.EXEMPT and upper:
        write.needs_no_link(upper, step.levels)
    elif step.verb is Verb.JUSTIFY and lower:
        write.justify(lower)
    elif step.verb in (Verb.LINK, Verb.REJECT):
        assert upper and lower
        (write.accept if step.verb is Verb.LINK else write.reject)(upper, lower)
    elif (link := write.state.by_key.get(step.link)) is None:
        raise EltorError("the link was removed after this was offered")
    elif step.verb is Verb.REPAIR:
        write.repair(link, upper, lower)
    else:
        on_link = {Verb.UNLINK: write.remove, Verb.CONFIRM: write.confirm, Verb.APPROVE: write.approve}
        on_link.get(step.verb, write.adopt)(link)


class Change(NamedTuple):
    """One write, as the user can take it back."""

    workspace: Workspace
    records: Sequence[Record]

    @property
    def id(self) -> str:
        return self.records[0].id

    @property
    def title(self) -> str:
        if self.records[0].decision is Decision.DISMISS:
            return "dismiss a finding"
        verbs = " and ".join(
            dict.fromkeys(
                record.decision.replace("-", " ")
                for record in self.records
                if record.decision is not Decision.WATCH
            )
        )
        uppers = dict.fromkeys(
            record.upper.id or record.upper.name for record in self.records if record.upper
        )
        lowers = [record.lower.name or record.lower.id for record in self.records if record.lower]
        what = listed(lowers, 2) if len(uppers) <= 1 else f"{len(lowers)} links"
        return " ".join(filter(None, [verbs, what, "for" if uppers else "", listed(uppers, 2)]))

    @property
    def standing(self) -> list[str]:
        """The ids of its records that the link file still holds, and that nobody has undone."""
        log = self.workspace.snapshot.log
        return [
            record.id
            for record in self.records
            if record.id in log.line_of
            and all(other.undoes != record.id for other in log.history[record.link])
        ]

    def concerns(self, id: str) -> bool:
        return any(record.upper and record.upper.id == id for record in self.records)


class History:
    """The changes of one sitting, the latest last. Any thread may use it."""

    def __init__(self) -> None:
        self._changes: deque[Change] = deque(maxlen=_UNDO_DEPTH)

    def add(self, workspace: Workspace, records: Sequence[Record]) -> None:
        if records:
            self._changes.append(Change(workspace, records))

    def latest(self, is_wanted: Callable[[Change], bool]) -> Change | None:
        return next(filter(is_wanted, reversed(self._changes.copy())), None)

    def undo(self, change: Change) -> Written:
        """One that no longer stands is refused once, and forgotten with all like it.

        Going on to an earlier change at once would take back a decision that the user did not mean.
        """
        workspace = change.workspace
        log = workspace.refresh().log
        if log.problems:
            raise EltorError(str(log.problems[0]))
        written = workspace.undo(change.standing)
        for other in self._changes.copy():
            if other.workspace is workspace and not other.standing:
                self._changes.remove(other)
        if not written:
            gone = "is not in the link file any more, perhaps after a switch of branches"
            raise EltorError(f"“{change.title}” {'was undone already' if change.id in log.line_of else gone}")
        return written
