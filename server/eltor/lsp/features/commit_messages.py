"""Commit messages being written: their likely issues, and the quick-fix that inserts a key."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from lsprotocol import types

from eltor.core.source import Code, Span
from eltor.core.strings.phrases import percent
from eltor.lsp.connection.editor import Editor
from eltor.lsp.connection.files import path_of
from eltor.lsp.connection.markup import one_line
from eltor.lsp.connection.tasks import spawn
from eltor.lsp.connection.text import Text
from eltor.lsp.state.folders import Folders

if TYPE_CHECKING:
    from eltor.workspace import Hint

_PAUSE_SECONDS = 0.3


@dataclass
class _Message:
    git_folder: Path
    text: Text
    hints: "list[Hint]" = field(default_factory=list)
    searching: asyncio.Task[None] | None = None

    @property
    def subject(self) -> str:
        return self.text.lines[0].rstrip() if self.text.lines else ""


class CommitMessages:
    """`opened` and `edited` say whether the document is a commit message."""

    def __init__(self, editor: Editor, folders: Folders) -> None:
        self._editor, self._folders = editor, folders
        self._open: dict[str, _Message] = {}

    def opened(self, document: types.TextDocumentItem) -> bool:
        if git_folder := _git_folder(document.uri):
            self._open[document.uri] = _Message(
                git_folder, Text.of(document.text, self._editor.files.encoding)
            )
            self._search_soon(document.uri)
        return git_folder is not None

    def edited(self, params: types.DidChangeTextDocumentParams) -> bool:
        if message := self._open.get(params.text_document.uri):
            for change in params.content_changes:
                message.text = message.text.edited(change)
            self._search_soon(params.text_document.uri)
        return message is not None

    def closed(self, uri: str) -> None:
        if self._open.pop(uri, None):
            self._editor.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def fixes(self, uri: str) -> list[types.CodeAction]:
        if (message := self._open.get(uri)) is None:
            return []
        return [
            types.CodeAction(
                one_line(f"Insert {hint.issue.key}: {hint.issue.title}", 100),
                types.CodeActionKind.QuickFix,
                [self._diagnostic(message, hint)],
                is_preferred=hint is message.hints[0],
                edit=types.WorkspaceEdit({uri: [_insertion(message, hint)]}),
            )
            for hint in message.hints
            if hint.issue.key not in message.subject
        ]

    def _search_soon(self, uri: str) -> None:
        message = self._open[uri]
        if message.searching is None or message.searching.done():
            message.searching = spawn(self._catch_up(uri, message))

    async def _catch_up(self, uri: str, message: _Message) -> None:
        answered = None
        while answered is not message.text and self._open.get(uri) is message:
            await asyncio.sleep(_PAUSE_SECONDS)
            answered, found = message.text, []
            for folder in self._folders:
                found += await folder.commits.hints(message.git_folder, answered.source)
            if answered is message.text and self._open.get(uri) is message:
                message.hints = found
                shown = self._editor.options.severity(Code.SUGGESTION)
                diagnostics = [self._diagnostic(message, hint) for hint in found if shown]
                self._editor.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(uri, diagnostics)
                )

    def _diagnostic(self, message: _Message, hint: "Hint") -> types.Diagnostic:
        return types.Diagnostic(
            message.text.range(Span(0, 0, 0, len(message.subject))),
            one_line(f"Likely issue: {hint.issue.key} {hint.issue.title} ({percent(hint.confidence)})"),
            self._editor.options.severity(Code.SUGGESTION),
            Code.SUGGESTION,
            source="eltor",
        )


def _insertion(message: _Message, hint: "Hint") -> types.TextEdit:
    column = 0 if hint.leads else len(message.subject)
    text = f"{hint.issue.key} " if hint.leads else f" ({hint.issue.key})"
    return types.TextEdit(message.text.range(Span(0, column, 0, column)), text)


def _git_folder(uri: str) -> Path | None:
    """Git's own file lies in it. VS Code's message box names the working tree instead."""
    parts = urlsplit(uri)
    if parts.scheme == "vscode-scm":
        return path_of(unquote(unquote(parts.query).removeprefix("rootUri=")))
    path = path_of(uri)
    return path.parent if path and path.name == "COMMIT_EDITMSG" else None
