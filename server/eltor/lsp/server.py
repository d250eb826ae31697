"""The state that requests share, and the news that goes to the editor unasked."""

import asyncio
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from eltor.core.artifact import Artifact
from eltor.core.end import REQUIREMENTS, Ref
from eltor.core.link import Link
from eltor.lsp.connection.editor import Editor
from eltor.lsp.connection.files import path_of
from eltor.lsp.connection.tasks import Throttled, in_thread, spawn
from eltor.lsp.connection.text import Text
from eltor.lsp.features.commit_messages import CommitMessages
from eltor.lsp.features.diagnostics import WINDOW_STEP, Diagnostics
from eltor.lsp.state.decisions import History
from eltor.lsp.state.folder import Folder
from eltor.lsp.state.folders import Folders
from eltor.lsp.state.layout import Layout
from eltor.lsp.state.trace import Target, TraceView, traces


class File(NamedTuple):
    """A file that a workspace reads."""

    folder: Folder
    layout: Layout
    name: str
    text: Text


class Spot(NamedTuple):
    """What stands at a position. In a model that holds requirements, it may be both."""

    file: File
    trace: TraceView | None
    artifact: Ref | None
    """What is no requirement."""

    @property
    def links_above(self) -> list[Link]:
        refs = [self.trace and Ref(REQUIREMENTS, self.trace.index), self.artifact]
        above = self.file.layout.snapshot.link_state.above
        return [link for ref in refs if ref for link in above(ref) if link.traces]


class Server(Editor):
    """What each request handler is given."""

    def __init__(self) -> None:
        super().__init__()
        self.folders = Folders(self, self.announce)
        self.messages = CommitMessages(self, self.folders)
        self.history = History()
        self.writes: set[asyncio.Task[object]] = set()
        self.settings: dict[str, object] = {}
        """As the editor last sent them."""
        self.sends_status = False
        self.last_visited: Target | None = None
        self._counting = asyncio.Lock()
        self._diagnostics = Diagnostics(self, self.folders)
        self._refresh_views = Throttled(lambda: spawn(self._send_views()), 0.3)

    def announce(self) -> None:
        """Something that the editor shows may have changed."""
        self._diagnostics.publish_soon()
        self._refresh_views()

    async def file(self, uri: str) -> File | None:
        """Waits for edits to be read, never for a search."""
        path = path_of(uri)
        if path is None:
            return None
        if around := self.folders.around(path):
            await around.view.current()
        folder = self.folders.reading(path)
        layout = await folder.view.current() if folder else None
        if folder is None or layout is None:
            return None
        return File(folder, layout, folder.workspace.name_of(path), self.files.text(path))

    async def spot(self, uri: str, position: types.Position) -> Spot | None:
        """Also takes the position for where the user is."""
        file = await self.file(uri)
        if file is None:
            return None
        folder, layout, name, text = file
        column = text.column(position)
        requirement = layout.requirement_at(name, position.line, column)
        trace = None if requirement is None else TraceView(folder, layout, requirement)
        if trace:
            self.last_visited = Target(folder.uri, trace.name)
        self.look_at(folder, name, position.line)
        return Spot(file, trace, layout.artifact_at(name, position.line, column))

    def look_at(self, folder: Folder, file: str, line: int) -> None:
        if file in folder.view.cursors:
            if folder.view.cursors[file] // WINDOW_STEP != line // WINDOW_STEP:
                self._diagnostics.publish_soon()
            folder.look_at(file, line)

    async def trace(self, target: Target) -> TraceView | None:
        """As it is now, whatever the stamp."""
        folder = self.folders.named(target.root)
        layout = await folder.view.current() if folder else None
        if folder is None or layout is None or target.requirement not in layout.index_of:
            return None
        return TraceView(folder, layout, layout.index_of[target.requirement])

    def location(self, folder: Folder, end: Artifact) -> types.Location:
        path, span = folder.path(end.file), end.id_span
        return types.Location(self.files.uri(path), self.files.text(path).range(span))

    async def _send_views(self) -> None:
        if self._counting.locked():
            # One count at a time: the newest must arrive last, and typing must not pile them up.
            self._refresh_views()
            return
        if self.sends_status:
            folders = list(self.folders)
            async with self._counting:
                read = await in_thread(
                    lambda: [_status(folder, folder.layout) for folder in folders if folder.layout]
                )
                if read or not folders:
                    self.protocol.notify("eltor/status", {"folders": read})
        if self.can("workspace.code_lens.refresh_support"):
            with suppress(JsonRpcException, TimeoutError):
                await asyncio.wait_for(self.workspace_code_lens_refresh_async(None), 30)


def _status(folder: Folder, layout: Layout) -> dict[str, object]:
    return {
        "root": folder.uri,
        "name": folder.base.name,
        "counts": Counter(trace.state.value for trace in traces(folder, layout, range(len(layout.names)))),
        "traced": layout.coverage.traced,
        "needed": layout.coverage.traced + layout.coverage.untraced,
    }
