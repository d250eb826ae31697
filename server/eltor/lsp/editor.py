"""The connection to the editor: what it can do, its settings and its open files."""

import asyncio
import logging
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp._capabilities import get_capability
from pygls.lsp.server import LanguageServer

from eltor.core.source import EltorError
from eltor.lsp.files import Files
from eltor.lsp.markup import Markdown, PlainText, one_line
from eltor.lsp.options import Options
from eltor.lsp.replies import Protocol


class Editor(LanguageServer):
    def __init__(self) -> None:
        super().__init__("eltor", version("eltor"), protocol_cls=Protocol)
        self.options = Options()
        self.files = Files()
        self.folder_uris: list[str] = []
        self.watches_files = False
        self._last_failure = ""
        # `Files` keeps the text instead of pygls, which misplaces edits after a form feed or U+2028.
        for method in (
            types.TEXT_DOCUMENT_DID_OPEN,
            types.TEXT_DOCUMENT_DID_CHANGE,
            types.TEXT_DOCUMENT_DID_CLOSE,
        ):
            del self.protocol.fm.builtin_features[method]

    def can(self, capability: str) -> Any:
        return get_capability(self.client_capabilities, capability)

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
            from eltor.cache import Cache, cache_key

            shown, key = Cache("notices", 1, 1 << 20), cache_key((root.as_uri(), ascii(notice)))
            if shown.get(key) is None:
                shown.put(key, b"")
                loop.call_soon_threadsafe(self.say, notice)
            else:
                logged = types.LogMessageParams(types.MessageType.Info, one_line(notice))
                loop.call_soon_threadsafe(self.window_log_message, logged)

        return notify
