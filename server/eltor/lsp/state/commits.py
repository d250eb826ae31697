"""A workspace's git history in the editor. All reading happens in threads."""

import asyncio
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from eltor.lsp.connection.editor import Editor
from eltor.lsp.connection.tasks import Throttled, in_thread, spawn

if TYPE_CHECKING:
    from eltor.workspace import CommitSuggester, Hint, Tracker, Trail, Workspace


class Commits:
    """Of one folder."""

    def __init__(self, editor: Editor, workspace: "Workspace") -> None:
        self._editor, self._workspace = editor, workspace
        self._hinting, self._reading = asyncio.Lock(), asyncio.Lock()
        self._notify = editor.notices(workspace.root)
        self._inputs: object = None
        self.trail: Trail | None = None
        """As last read. A hover never waits for a newer one."""
        self.refresh_soon = Throttled(lambda: spawn(self._refresh()), 1)

    async def hints(self, git_folder: Path, text: str) -> "list[Hint]":
        """For a message being written in the repository of that folder, which may not be this workspace's."""
        async with self._hinting:
            try:
                return await in_thread(lambda: self._hints(git_folder, text))
            except Exception as error:
                self._editor.report_failure("no issues can be suggested", error)
                return []

    def _hints(self, git_folder: Path, text: str) -> "list[Hint]":
        from eltor.workspace import belongs_to, comment_mark, written_part

        root = self._workspace.root
        if not self._workspace.snapshot.settings.issues or not belongs_to(git_folder, root):
            return []
        return self._suggester.for_draft(written_part(text, comment_mark(root) or "#"))

    async def _refresh(self) -> None:
        async with self._reading:
            await in_thread(self._read_trail)

    def _read_trail(self) -> None:
        from eltor.workspace import read_trail, trail_inputs

        snapshot = self._workspace.snapshot
        if (inputs := trail_inputs(snapshot, self._tracker)) != self._inputs:
            self.trail, self._inputs = read_trail(snapshot, self._tracker), inputs

    @cached_property
    def _tracker(self) -> "Tracker":
        from eltor.workspace import Tracker

        return Tracker(self._workspace.root)

    @cached_property
    def _suggester(self) -> "CommitSuggester":
        from eltor.workspace import CommitSuggester

        return CommitSuggester(self._workspace, self._notify)
