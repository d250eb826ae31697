"""What a review shows. All of it is plain text from the user's files, which a front end must not take for markup."""

from enum import StrEnum
from typing import NamedTuple

from eltor.core.end import Ref

Marked = tuple[str, ...]
"""A text in pieces. The second, the fourth and so on are marked."""

INPUT_KEYS = ("/", "w", "f")
"""After one of these, a front end takes what is typed as text, without waiting for the next screen."""
DECIDING_KEYS = ("a", "enter", "r", "n", "u")
"""A front end drops the repeats of one that is held down."""


class Mode(StrEnum):
    """What the list holds and the keys do."""

    CARD = "card"
    SEARCH = "search"
    TREE = "tree"
    SCOPE = "scope"
    REASON = "reason"
    HELP = "help"


class Key(NamedTuple):
    """A key, and what it would do now."""

    name: str
    """A character, or `enter`, `escape`, `space`, `up` and the like."""
    label: str


class Row(NamedTuple):
    """One entry of the list."""

    label: Marked
    heading: str = ""
    """Of the rows from here on."""
    shortcut: str = ""
    ticked: bool | None = None
    """None where it cannot be ticked."""
    tag: str = ""
    """A confidence, a status or a count."""
    kind: str = ""
    owners: Marked = ()
    documentation: Marked = ()
    note: str = ""
    """Why it is offered, or who linked it."""
    details: tuple[tuple[str, Marked], ...] = ()
    """Its attributes and contents, for the row at the cursor."""
    depth: int = 0
    is_open: bool | None = None
    """None for what has nothing inside it."""
    ref: Ref | None = None


class ComparedPart(NamedTuple):
    """One part of an end of a suspect link, in full, with the differences marked."""

    title: str
    accepted: Marked
    present: Marked


class Subject(NamedTuple):
    """The artifact under review."""

    name: str
    title: Marked
    text: Marked
    state: str
    place: str
    """Its file and the sections around it."""
    wants: str = ""
    """What follows `state` where the settings declare levels, such as "to code"."""
    attributes: tuple[tuple[str, str], ...] = ()
    parts: tuple[tuple[str, Marked], ...] = ()
    """The rest of it: further text, tables, figures."""
    around: tuple[tuple[str, str], ...] = ()
    """Its parent, its neighbours and its links to other levels, each after what it is to this one."""
    ref: Ref | None = None


class Screen(NamedTuple):
    """All that is shown at one moment."""

    serial: int
    """Comes back with each key. It changes with the rows, so that no key decides on what was not seen."""
    mode: Mode
    scope: str
    position: int
    """In the queue, from 1. It is 0 past the end."""
    total: int
    decided: int
    subject: Subject | None
    comparisons: tuple[ComparedPart, ...]
    rows: tuple[Row, ...]
    cursor: int
    notice: str
    """Why the list is empty."""
    prompt: str
    """Of the text input, while it is open."""
    reason: str
    keys: tuple[Key, ...]
    message: str
    """What the last key did."""
    is_refusal: bool
    is_searching: bool = False
    linked: tuple[Ref, ...] = ()
    proposed: tuple[Ref, ...] = ()
    """With `linked`, what a picture shows."""
    inputs: int = 0
    """How many keys, clicks and texts it is the result of. Where a front end has sent more, it is out of date."""
