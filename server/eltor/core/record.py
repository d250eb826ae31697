"""Decisions as the link file stores them."""

from enum import StrEnum
from typing import NamedTuple

from eltor.core.artifact import Part
from eltor.core.end import End

LINK_FILE = "trace-links.jsonl"
DEFAULT_TYPE = "realises"


class Decision(StrEnum):
    """What a record says."""

    ACCEPT = "accept"
    REJECT = "reject"
    NEEDS_NO_LINK = "needs-no-link"
    """Of an upper end alone, that nothing need be below it; of a lower end alone, nothing above."""
    REMOVE = "remove"
    CONFIRM = "confirm"
    REPAIR = "repair"
    AMEND = "amend"
    """Accepts a standing link again, with another type, reason or origin."""
    UNDO = "undo"
    UPGRADE = "upgrade"
    """Describes the ends of a clean link of format 1 anew. Nobody has reviewed anything."""
    APPROVE = "approve"
    DISMISS = "dismiss"
    WATCH = "watch"
    """Describes a requirement, so that a tag that names it later has something to be compared with."""


class Origin(StrEnum):
    """How a decision came about."""

    HAND = "hand"
    SUGGESTION = "suggestion"
    """A suggestion that someone reviewed."""
    BULK = "bulk"
    IMPORT = "import"
    MODEL = "model"
    """Adopted from a link that a file states."""


class Finding(NamedTuple):
    """What a dismissal is about."""

    code: str
    file: str
    text: str


class Record(NamedTuple):
    """One line of the link file."""

    id: str
    link: str
    """The same in every decision on one link or finding, however its ends are renamed."""
    decision: Decision
    upper: End | None
    lower: End | None
    who: str
    when: str
    """ISO 8601, in UTC, by the writer's clock."""
    clock: int
    """Orders the decisions on a link: microseconds since 1970, raised above all that the writer had seen."""
    origin: Origin = Origin.HAND
    type: str = DEFAULT_TYPE
    why: str = ""
    undoes: str = ""
    """The id of the record that an undo takes back."""
    seen: tuple[str, ...] = ()
    """The ids of the records that had made, moved or ended this link as far as the writer knew, oldest first."""
    doubt: str = ""
    """Why the link is suspect until someone confirms it, whatever its ends."""
    finding: Finding | None = None
    version: int = 2
    levels: tuple[str, ...] = ()
    """The needs that a mark of needing no link is about. Empty for all."""
    relation: tuple[Part, ...] = ()
    """The values of the relation by which a file states the link."""

    @property
    def change(self) -> str:
        """The same for the records that were written together."""
        return self.id.partition("-")[0]

    @property
    def ends(self) -> tuple[End, ...]:
        return tuple(filter(None, (self.upper, self.lower)))

    @property
    def uris(self) -> tuple[str, str]:
        return self.upper.uri if self.upper else "", self.lower.uri if self.lower else ""


class Standing(NamedTuple):
    """What the records of one link amount to."""

    decided: Record
    """The accept, reject, needs-no-link or dismiss that holds."""
    latest: Record
    """That record, or a later confirmation, repair or upgrade. Its ends are the ones to compare with."""
    confirmed: Record | None = None
    repaired: tuple[Record, Record] | None = None
    """The record with the ends before the last repair, and that repair."""
    approvals: tuple[Record, ...] = ()
    """Each counts only while its own ends are unchanged."""
    disputed_by: Record | None = None
    """A decision to the contrary that another branch made, until someone who has seen both decides again."""
    accepted: Record | None = None
    """The acceptance as it was first written, once it has been amended."""

    @property
    def author(self) -> Record:
        return self.accepted or self.decided

    @property
    def makers(self) -> dict[str, str]:
        """The people who may not approve it, as `person` spells them, each with what they did."""
        deeds = {
            "moved": self.repaired and self.repaired[1],
            "confirmed": self.confirmed,
            "amended": self.decided if self.decided.type != self.author.type else None,
            "made": self.author,
        }
        return {person(record.who): deed for deed, record in deeds.items() if record}


def person(who: str) -> str:
    """The same however the name is capitalised and spaced."""
    return " ".join(who.casefold().split())
