"""Issues, whatever tracker they came from."""

from dataclasses import dataclass
from datetime import datetime

from eltor.core.source import Problem

Person = tuple[str, ...]
"""What one person is called: full name, login, address. Empty for nobody."""


@dataclass(frozen=True, slots=True)
class Issue:
    """As its export has it."""

    id: str
    """A key such as `DOOR-12`, or a bare number."""
    title: str
    description: str = ""
    kind: str = ""
    """The tracker's issue type, or else its labels."""
    status: str = ""
    reporter: Person = ()
    assignee: Person = ()
    created: datetime | None = None
    """Without a zone where the export gives none."""
    resolved: datetime | None = None
    url: str = ""

    @property
    def key(self) -> str:
        """As a commit message writes it."""
        return f"#{self.id}" if self.id.isdecimal() else self.id


@dataclass(frozen=True, slots=True)
class Export:
    """What one file from a tracker gave."""

    issues: tuple[Issue, ...] = ()
    problems: tuple[Problem, ...] = ()
