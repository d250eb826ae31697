"""Places in files, and what is wrong there."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Span(NamedTuple):
    """A zero-based, half-open range. Columns count code points; only LF, CRLF and CR end a line."""

    line: int = 0
    column: int = 0
    end_line: int = 0
    end_column: int = 0


FILE_START = Span()


class Code(StrEnum):
    """The kind of a finding."""

    SUGGESTION = "suggestion"
    UNTRACED = "untraced"
    SUSPECT = "suspect"
    BROKEN = "broken"
    DUPLICATE_ID = "duplicate-id"
    UNREADABLE = "unreadable"
    STRAY = "stray"
    """Normative text that belongs to no requirement."""
    SKIPPED = "skipped"
    """A file or folder that may hold requirements, or links, and is not read."""
    UNADOPTED = "unadopted"
    """A link that a file states, with nothing yet to compare its ends with."""
    DANGLING = "dangling"
    """A link that a file states, with an end that is nowhere."""
    OUTDATED = "outdated"
    """A link that a file states, to another revision of a requirement than today's."""
    ORPHAN = "orphan"
    """An artifact with no requirement above it."""
    UNVERIFIED = "unverified"
    """A requirement above a test that failed, was skipped or has no result."""
    UNAPPROVED = "unapproved"
    ALTERED = "altered"
    """A record that was changed or deleted since a baseline."""


@dataclass(frozen=True, slots=True)
class Problem:
    """A finding at a place in a file."""

    code: Code
    file: str
    message: str
    span: Span = FILE_START
    subject: str = ""
    """For a finding that may be dismissed, the text that it is about. It returns when that changes."""

    def __str__(self) -> str:
        return f"{self.file}:{self.span.line + 1}: {self.code}: {self.message}"


class EltorError(Exception):
    """A failure that the user can mend. Its message is shown as it is, without a traceback."""
