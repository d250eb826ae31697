"""What the workspace tells a reader."""

from collections.abc import Callable
from dataclasses import dataclass

ReadSibling = Callable[[str], bytes | None]
"""Gives the content of another file, named like `file` from the workspace root, or None if it is absent."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """The settings that bear on reading a document."""

    id_pattern: str | None = None
    """A regular expression for a whole id, in place of the built-in shapes."""
    id_column: str | None = None
    text_column: str | None = None
    title_column: str | None = None
    """Columns of a table, or attributes of a ReqIF file, in place of the usual names."""
    sheets: tuple[str, ...] = ()
    """The sheets to read, hidden or not, in place of those that look like requirements."""
    named: bool = False
    """Whether a setting or an argument names the file. One that is only discovered must show more
    evidence of being a specification."""
