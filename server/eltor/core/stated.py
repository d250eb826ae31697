"""Links that a file states itself. The file stays their owner: eltor only reads them."""

from pathlib import PurePosixPath
from typing import NamedTuple

from eltor.core.artifact import Part
from eltor.core.source import FILE_START, Span


class Mention(NamedTuple):
    """An end of a stated link, as far as the stating file knows it."""

    id: str
    file: str = ""
    """Empty where the artifact may be in any file of the workspace."""

    def paths(self, stating: str) -> list[str]:
        """StrictDoc and Doorstop count a path from their project's folder, which may be below the root."""
        return [str(folder / self.file) for folder in PurePosixPath(stating).parents]


class StatedLink(NamedTuple):
    """A link as a reader finds it, before its ends are looked up."""

    upper: Mention
    """What is realised, refined or verified, or derived from."""
    lower: Mention
    type: str
    file: str
    """The file that states it."""
    span: Span = FILE_START
    is_tentative: bool = False
    """Whether it may be no link at all, as an id in a comment. It counts only if both ends exist."""
    role: str = ""
    """What an OpenFastTrace tag calls its lower end, such as `utest`; several with spaces between."""
    values: tuple[Part, ...] = ()
    """What the relation says besides its ends, such as a rationale or a stereotype's values."""
