"""What a folder's writer has read, and where the user is. `Folder` changes it, and `Searcher` only looks."""

import asyncio
from dataclasses import dataclass, field

from eltor.lsp.state.layout import Layout


@dataclass
class FolderView:
    """Changed on the event loop only."""

    layout: Layout | None = None
    """The latest. None until the workspace has been read."""
    reading: asyncio.Task[None] | None = None
    """Ends when the edits so far are in `layout`."""
    cursors: dict[str, int] = field(default_factory=dict)
    """The line last visited in each open file; the latest file comes last."""
    edited_at: float = 0.0
    """By the monotonic clock."""

    @property
    def is_behind(self) -> bool:
        return self.reading is not None and not self.reading.done()

    async def current(self) -> Layout | None:
        """Waits until the edits so far are read."""
        if self.reading and not self.reading.done():
            await asyncio.wait([self.reading])
        return self.layout
