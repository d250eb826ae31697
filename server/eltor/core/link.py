"""Links as they stand today."""

from enum import StrEnum
from typing import NamedTuple

from eltor.core.end import Ref, Side
from eltor.core.record import DEFAULT_TYPE, Origin, Record, Standing

DERIVES, REFINES, VERIFIES = "derives", "refines", "verifies"
TYPES = (DEFAULT_TYPE, DERIVES, REFINES, VERIFIES)
MODELLERS_TYPES = ("satisfies", "satisfy", "allocate", "trace")
"""What SysML and Capella call a link that realises."""
_NOT_REALISING = frozenset(TYPES[1:])


class Status(StrEnum):
    """Of a link."""

    ACCEPTED = "accepted"
    OWNED = "model-owned"
    NEEDS_NO_LINK = "needs-no-link"
    SUSPECT = "suspect"
    BROKEN = "broken"
    UNCHECKED = "unchecked"
    """An end is in a file that cannot be read, or has a repeated id."""
    REJECTED = "rejected"


CLEAN = frozenset({Status.ACCEPTED, Status.OWNED, Status.NEEDS_NO_LINK})
_HOLDING = frozenset({Status.ACCEPTED, Status.OWNED, Status.SUSPECT, Status.UNCHECKED})


def realises(type: str) -> bool:
    return type not in _NOT_REALISING


class Link(NamedTuple):
    """A standing decision, or a link that a file states, placed among today's artifacts."""

    upper_name: str
    lower_name: str
    """One name is empty in a mark of needing no link. An end that is not found has its stored name."""
    status: Status
    upper: Ref | None
    lower: Ref | None
    type: str = DEFAULT_TYPE
    standing: Standing | None = None
    """None for a stated link that nobody adopted."""
    stated_in: str = ""
    """The file that states it, and so owns it."""
    changed: tuple[Side, ...] = ()
    """The ends that are suspect or missing."""
    detail: str = ""
    """What is wrong with it. Plain text that quotes the user's files."""
    outvoted: tuple[Standing, ...] = ()
    """Earlier decisions on the same pair that another branch made under another key."""
    counts: bool = True
    """Whether its type is one that a need for the level of its lower end asks for."""
    baseline: Record | None = None
    """For a tag that nobody adopted, the record that watches its requirement."""

    @property
    def compared_with(self) -> Record | None:
        """The record with the ends as they were."""
        return self.standing.latest if self.standing else self.baseline

    @property
    def key(self) -> str:
        """Unique in a snapshot, and the same in the next."""
        return self.standing.decided.link if self.standing else f"{self.upper_name} {self.lower_name}"

    @property
    def title(self) -> str:
        """For the middle of a sentence."""
        if self.is_mark:
            what = (
                f"{self.upper_name} needs no link" if self.upper_name else f"{self.lower_name} is justified"
            )
            return f"the mark that {what}"
        return f"the link from {self.upper_name} to {self.lower_name}"

    @property
    def is_mark(self) -> bool:
        return not (self.upper_name and self.lower_name)

    @property
    def is_placed(self) -> bool:
        """Whether each end that it has was found."""
        return (self.upper is not None or not self.upper_name) and (
            self.lower is not None or not self.lower_name
        )

    @property
    def traces(self) -> bool:
        """Whether it joins two artifacts today, suspect or not."""
        return self.upper is not None and self.lower is not None and self.status in _HOLDING

    @property
    def covers(self) -> bool:
        """Whether it counts for coverage."""
        return self.counts and self.traces

    @property
    def exempts(self) -> bool:
        """Whether it says that an artifact of today needs no link below it, suspect or not."""
        return self.upper is not None and not self.lower_name

    @property
    def excused(self) -> tuple[str, ...]:
        """The levels that such a mark is about. Empty for all."""
        return self.standing.decided.levels if self.standing else ()

    @property
    def reviewed(self) -> bool:
        """False for a link that was accepted in bulk and that nobody has looked at since."""
        if self.standing is None:
            return True
        records = (self.standing.decided, self.standing.confirmed)
        return any(record and record.origin != Origin.BULK for record in records)


class Successor(NamedTuple):
    """Where the ends of a broken link may be now."""

    upper: Ref | None
    lower: Ref | None
    likeness: float
    """From 0 to 1."""
    certain: bool
    """Whether it is so alike, and so far ahead of the next, that the link may move without a look."""
    proven: bool
    """Whether it is also shown to be the same artifact, so that the link needs no review there."""


class Difference(NamedTuple):
    """One part of an end, as it was accepted and as it is now, in full. They are equal where a digest differs."""

    part: str
    before: str
    after: str
