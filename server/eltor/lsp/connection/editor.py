"""The connection to the editor: what it can do, its settings and its open files."""

import asyncio
import logging
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from eltor.core.source import EltorError
from eltor.lsp.connection.files import Files
from eltor.lsp.connection.markup import Markdown, PlainText, one_line
from eltor.lsp.connection.options import Options
from eltor.lsp.connection.pygls_internals import EditorProtocol


class Editor(LanguageServer):
    """The server as the editor sees it. `Server` adds the workspaces."""

    protocol: EditorProtocol

    def __init__(self) -> None:
        super().__init__("eltor", version("eltor"), protocol_cls=EditorProtocol)
        self.options = Options()
        self.files = Files()
        self.folder_uris: list[str] = []
        self.watches_files = False
        self._last_failure = ""
        self.protocol.stop_keeping_documents()
        self.protocol.take_any_answer()

    def can(self, capability: str) -> Any:
        return self.protocol.capability(capability)

    @property
    def shows_pages(self) -> bool:
        """Whether it opens documents whose text the server gives."""
        return bool(self.can("workspace.text_document_content.dynamic_registration"))

    @property
    def markup(self) -> PlainText:
        formats = self.can("text_document.hover.content_format") or [types.MarkupKind.Markdown]
        return Markdown() if types.MarkupKind.Markdown in formats else PlainText()

    def say(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Info, one_line(message)))

    def warn(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, one_line(message)))

    def report_failure(self, what: str, error: Exception) -> None:
        """Background work fails anew after each edit, and the user needs to hear of it only once."""
        message = f"{what}: {error}" if isinstance(error, EltorError) else f"{what}: {error!r}"
        if message != self._last_failure:
            self._last_failure = message
            logging.getLogger(__name__).error(what, exc_info=error)
            self.warn(message)

    def notices(self, root: Path) -> Callable[[str], None]:
        """For any thread. A notice pops up once for a workspace; in later sessions it is only logged."""
        loop = asyncio.get_running_loop()

        def notify(notice: str) -> None:
            from eltor.workspace import is_new_notice

            if is_new_notice(root, notice):
                loop.call_soon_threadsafe(self.say, notice)
            else:
                logged = types.LogMessageParams(types.MessageType.Info, one_line(notice))
                loop.call_soon_threadsafe(self.window_log_message, logged)

        return notify
