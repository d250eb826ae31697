"""What a folder's writer has read, and where the user is. `Folder` changes it, and `Searcher` only looks."""

import asyncio
from dataclasses import dataclass, field
from typing import NamedTuple

from eltor.lsp.connection.text import Text
from eltor.lsp.state.layout import Layout

_QUICK_TO_READ = 10_000
"""With more elements than this, reading a model again takes longer than a hover may."""


class ServedLens(NamedTuple):
    """A lens as the editor last got it."""

    shown: object
    """All that it follows from."""
    json: str
    proposed: tuple[str, ...]


@dataclass
class FolderView:
    """Changed on the event loop only."""

    layout: Layout | None = None
    """The latest. None until the workspace has been read."""
    reading: asyncio.Task[None] | None = None
    """Ends when the edits so far are in `layout`."""
    behind: dict[str, Text | None] = field(default_factory=dict)
    """The latest text of each file with edits that are not in `layout`."""
    read: dict[str, Text | None] = field(default_factory=dict)
    """The text of each open file as `layout` has it."""
    cursors: dict[str, int] = field(default_factory=dict)
    """The line last visited in each open file; the latest file comes last."""
    edited_at: float = 0.0
    """By the monotonic clock."""
    lenses: dict[str, dict[str, ServedLens]] = field(default_factory=dict)
    """For each open file, by the name of what they stand above."""

    @property
    def is_behind(self) -> bool:
        return self.reading is not None and not self.reading.done()

    async def current(self, in_a_hurry: bool = False) -> Layout | None:
        """Waits until the edits so far are read. In a hurry, not while those of a large model are among them."""
        if self.reading and not self.reading.done() and not (in_a_hurry and self._is_slow):
            await asyncio.wait([self.reading])
        return self.layout

    def has_moved(self, file: str, line: int, now: Text) -> bool:
        """Whether a line may no longer be the one that `layout` knows by that number."""
        read = self.read.get(file) if file in self.behind else None
        return read is not None and (len(read.lines), read.line(line)) != (len(now.lines), now.line(line))

    @property
    def _is_slow(self) -> bool:
        layout = self.layout
        holding = (layout.artifacts_in(file) for file in self.behind) if layout else ()
        return any(
            layout and numbers and len(layout.artifacts.index(group).artifacts) > _QUICK_TO_READ
            for group, numbers in holding
        )
