"""Files that are opened, edited, saved, closed, or changed on disk, and the text of read-only documents."""

from pathlib import Path

from lsprotocol import types

from eltor.lsp.connection.files import OpenFile, page_path, path_of
from eltor.lsp.connection.text import Text
from eltor.lsp.server import Server


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(edited)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(saved)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(closed)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(changed_on_disk)
    server.feature(types.WORKSPACE_TEXT_DOCUMENT_CONTENT)(page_content)


def opened(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    path, holder = _holder(server, document.uri)
    if not server.messages.opened(document) and path:
        holder[path] = OpenFile(document.uri, document.version, Text.of(document.text, server.files.encoding))
        server.folders.opened(path)
        if holder is server.files.pages:
            server.announce()


def edited(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    path, holder = _holder(server, params.text_document.uri)
    if server.messages.edited(params) or path is None or path not in holder:
        return
    uri, _, text = holder[path]
    for change in params.content_changes:
        text = text.edited(change)
    holder[path] = OpenFile(uri, params.text_document.version, text)
    if holder is server.files.pages:
        server.announce()
        return
    server.folders.edited(path)
    last = params.content_changes[-1] if params.content_changes else None
    if isinstance(last, types.TextDocumentContentChangePartial) and (folder := server.folders.reading(path)):
        folder.look_at(folder.name_of(path), last.range.start.line)


def saved(server: Server, params: types.DidSaveTextDocumentParams) -> None:
    _read_disk(server, [params.text_document.uri])


def closed(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.messages.closed(params.text_document.uri)
    path, holder = _holder(server, params.text_document.uri)
    if path and holder.pop(path, None):
        server.folders.edited(path)


def changed_on_disk(server: Server, params: types.DidChangeWatchedFilesParams) -> None:
    _read_disk(server, [change.uri for change in params.changes if "/.git/" not in change.uri])


async def page_content(
    server: Server, params: types.TextDocumentContentParams
) -> types.TextDocumentContentResult:
    return types.TextDocumentContentResult(await server.page_text(params.uri))


def _holder(server: Server, uri: str) -> tuple[Path | None, dict[Path, OpenFile]]:
    page = page_path(uri)
    return (page, server.files.pages) if page else (path_of(uri), server.files.open)


def _read_disk(server: Server, uris: list[str]) -> None:
    if any(uri.endswith("/eltor.toml") for uri in uris):
        server.folders.rediscover()
    for folder in server.folders if uris else ():
        folder.read_disk_soon()
