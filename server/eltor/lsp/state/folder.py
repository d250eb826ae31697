"""One workspace in the editor, and its only writer: edits, changes on disk and decisions take turns."""

import asyncio
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from eltor.lsp.connection.editor import Editor
from eltor.lsp.connection.tasks import in_thread, is_set_within, spawn
from eltor.lsp.connection.text import Text
from eltor.lsp.state.commits import Commits
from eltor.lsp.state.layout import Layout
from eltor.lsp.state.searcher import Searcher
from eltor.lsp.state.suggestions import Suggestions
from eltor.lsp.state.view import FolderView

if TYPE_CHECKING:
    from eltor.workspace import Workspace

T = TypeVar("T")

_POLL_SECONDS = 1.0
_POLL_SECONDS_IF_WATCHED = 10.0
"""An editor's watcher misses files outside its folders, and those on some network drives."""
_IDLE_PER_POLL = 50
"""Keeps polling a large tree to a fiftieth of a core."""
_SETTLE_SECONDS = 0.1


class Folder:
    """Reads the workspace in threads, one at a time, and publishes each result in `view`."""

    def __init__(
        self, editor: Editor, workspace: "Workspace", base: Path, announce: Callable[[], None]
    ) -> None:
        self.editor = editor
        self.workspace = workspace
        self.base = base
        """The root as the editor spells it, perhaps through a symbolic link."""
        self.uri = base.as_uri()
        self.announce = announce
        self.user = ""
        """Asked of git with the first reading, off the event loop."""
        self.view = FolderView()
        self.suggestions = Suggestions()
        self.searcher = Searcher(editor, base, self.view, self.suggestions, announce)
        self.commits = Commits(editor, workspace)
        self._turn = asyncio.Lock()
        self._unread: dict[str, Text | None] = {}
        self._disk_changed = asyncio.Event()
        self._poll_cost = 0.0
        self.view.reading = spawn(self._update(from_disk=True))
        self._watching = spawn(self._watch_disk())

    def close(self) -> None:
        self._watching.cancel()
        self.searcher.close()

    def path(self, file: str) -> Path:
        return Path(os.path.normpath(self.base / file))

    def name_of(self, path: Path) -> str:
        """The workspace's root is resolved. On a mapped drive, no path of the editor's starts with it."""
        inside = self.workspace.root / path.relative_to(self.base) if path.is_relative_to(self.base) else path
        return self.workspace.name_of(inside)

    def holds(self, path: Path) -> bool:
        name = self.name_of(path)
        return not name.startswith("../") and not Path(name).is_absolute()

    @property
    def layout(self) -> Layout | None:
        return self.view.layout

    def edit(self, file: str, text: Text | None) -> None:
        """Edits that arrive while earlier ones are being read are read together."""
        if not self._unread or not self.view.is_behind:
            self.view.reading = spawn(self._update(from_disk=False))
        self._unread[file] = self.view.behind[file] = text
        self.view.edited_at = time.monotonic()
        if text is None:
            self.view.cursors.pop(file, None)

    def look_at(self, file: str, line: int) -> None:
        if self.view.cursors.pop(file, None) != line:
            self.searcher.wake()
        self.view.cursors[file] = line

    def catch_up(self) -> None:
        """After the review has written to the workspace, or has read it again."""
        if self.layout and self.layout.snapshot is not self.workspace.snapshot:
            self.view.reading = spawn(self._update(from_disk=False))

    def read_disk_now(self) -> None:
        self.view.reading = spawn(self._update(from_disk=True))

    def read_disk_soon(self) -> None:
        self._disk_changed.set()

    async def write(self, decide: Callable[[Layout], T]) -> T:
        """`decide` runs in a thread, on the newest edits and the disk as it is now."""
        async with self._turn:
            layout = await self._read(from_disk=True)
            try:
                return await in_thread(lambda: decide(layout))
            finally:
                await self._read(from_disk=False)

    async def _update(self, from_disk: bool) -> None:
        async with self._turn:
            try:
                await self._read(from_disk)
            except Exception as error:
                self.editor.report_failure(f"{self.base} could not be read", error)

    async def _read(self, from_disk: bool) -> Layout:
        edits, self._unread = self._unread, {}
        layout = await in_thread(lambda: self._lay_out(edits, from_disk))
        self.view.read.update(edits)
        self.view.behind = dict(self._unread)
        changed = layout is not self.layout
        if changed:
            self.view.layout = layout
            self.suggestions.move_to(layout)
            self.searcher.wake()
            self.commits.refresh_soon()
        if changed or any(map(layout.knows, edits)):
            self.announce()
        return layout

    def _lay_out(self, edits: dict[str, Text | None], from_disk: bool) -> Layout:
        for file, text in edits.items():
            self.workspace.set_buffer(file, text.source if text else None)
        self.user = self.workspace.user
        started = time.thread_time()
        snapshot = self.workspace.refresh() if from_disk else self.workspace.snapshot
        if self.layout is None or self.layout.snapshot is not snapshot:
            return Layout(snapshot, self.layout)
        if from_disk and not edits:
            self._poll_cost = time.thread_time() - started
        return self.layout

    async def _watch_disk(self) -> None:
        while True:
            pause = _POLL_SECONDS_IF_WATCHED if self.editor.watches_files else _POLL_SECONDS
            if await is_set_within(self._disk_changed, max(pause, _IDLE_PER_POLL * self._poll_cost)):
                # A branch switch changes many files, one after the other.
                await asyncio.sleep(_SETTLE_SECONDS)
                self._disk_changed.clear()
            await self._update(from_disk=True)
