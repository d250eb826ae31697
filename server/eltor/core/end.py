"""The ends of a link: an artifact of today, and one as the link file remembers it."""

from enum import StrEnum
from typing import NamedTuple

from eltor.core.artifact import Part

# The groups of artifacts. Each reader of `formats.registry` adds one.
REQUIREMENTS = "requirements"
ELEMENTS = "elements"
CODE = "code"
ISSUES = "issues"
COMMITS = "commits"

STATEMENT = "statement"
"""The part that holds a requirement's text."""


class Side(StrEnum):
    """Listings call the upper end `requirement` and the lower `element`, whatever they are."""

    UPPER = "requirement"
    LOWER = "element"


class Ref(NamedTuple):
    """An artifact of one snapshot. Each group counts its own, so an edit in one renumbers no other."""

    group: str
    number: int


class Place(NamedTuple):
    """What tells an artifact from its namesakes, where its name or its position does not."""

    namesakes: int = 1
    """How many artifacts of its file, itself included, had the same role, name and path."""
    twins: int = 1
    """How many of those had the same fingerprint too."""
    rank: int = 0
    """Which of the twins it was."""
    container: str = ""
    """The fingerprint of the outermost of the unnamed containers directly around it."""
    cohabiting: int = 0
    """How many other twins had such a container too."""
    together: str = ""
    """Of all the namesakes' fingerprints, in any order."""
    before: str = ""
    after: str = ""
    """The fingerprints of the namesakes next to it."""
    ordinal: int = 0
    """Which of the namesakes it was, from 1, where its id is a position."""


class End(NamedTuple):
    """An artifact as a record stores it."""

    group: str
    file: str
    """In Unicode form NFC. Empty for an issue or a commit."""
    id: str
    name: str = ""
    kind: str = ""
    fingerprint: str = ""
    """Of its parts. Its own name is left out, so that a renamed artifact can be recognised."""
    parts: tuple[Part, ...] = ()
    equivalents: tuple[str, ...] = ()
    """Fingerprints that also prove it unchanged: without unwatched parts, with ids for names, and of its files."""
    role: str = ""
    path: tuple[str, ...] = ()
    """The names of its containers, outermost first."""
    neighbours: tuple[str, ...] = ()
    """The names before and after it, and before and after its container: a rename leaves them alone."""
    container: str = ""
    """The fingerprint of its container's content, where its id is a path through that."""
    place: Place | None = None
    shared: bool = False
    """Whether another file used the same id."""
    repeated: bool = False
    """Whether it had a lookalike: a requirement with its wording, or a copy with its id in another file."""
    version: int = 2
    """The format whose rules made `fingerprint` and `parts`."""

    @property
    def uri(self) -> str:
        return f"{self.file}#{self.id}" if self.file and self.id else self.file or self.id

    @property
    def listed_name(self) -> str:
        """What a listing called it."""
        return self.id if self.group == REQUIREMENTS and not self.shared else self.uri

    @property
    def wording(self) -> str:
        return "\n".join([self.name, *(part.text for part in self.parts if part.name == STATEMENT)]).strip()


def issue_end(id: str, title: str = "") -> End:
    return End(ISSUES, "", id, title)


def commit_end(hash: str, subject: str = "") -> End:
    return End(COMMITS, "", hash, subject)
