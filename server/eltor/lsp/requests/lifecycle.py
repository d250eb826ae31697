"""Starting, settings, folders and ending."""

import asyncio
import os
from contextlib import suppress
from typing import Any, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from eltor.lsp.connection.files import PAGE_SCHEME
from eltor.lsp.connection.options import read_options
from eltor.lsp.connection.tasks import spawn
from eltor.lsp.requests.review import end_review
from eltor.lsp.server import Server

_EDITOR_POLL_SECONDS = 2


def register(server: Server) -> None:
    server.feature(types.INITIALIZE)(initialize)
    server.feature(types.INITIALIZED)(initialized)
    server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(settings_changed)
    server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(folders_changed)
    server.feature(types.SHUTDOWN)(shutdown)
    server.feature(types.EXIT)(exited)


def initialize(server: Server, params: types.InitializeParams) -> None:
    server.files.encoding = server.workspace.position_encoding or server.files.encoding
    uris = [folder.uri for folder in params.workspace_folders or ()]
    server.folder_uris = uris or [*filter(None, [server.workspace.root_uri])]
    settings = params.initialization_options
    server.sends_status = isinstance(settings, dict) and bool(settings.get("sendStatus"))
    _apply(server, settings)
    spawn(_end_with_editor(server))


def initialized(server: Server, params: types.InitializedParams) -> None:
    server.folders.rediscover()
    spawn(_fetch_settings(server))
    spawn(_ask_to_watch_files(server))
    spawn(_offer_pages(server))


async def settings_changed(server: Server, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and "eltor" in params.settings:
        _apply(server, params.settings["eltor"])
    else:
        await _fetch_settings(server)


def folders_changed(server: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    removed = {folder.uri for folder in params.event.removed}
    kept = [uri for uri in server.folder_uris if uri not in removed]
    server.folder_uris = [*kept, *(folder.uri for folder in params.event.added)]
    server.folders.rediscover()


async def shutdown(server: Server, params: None) -> None:
    """A link accepted just before quitting is still stored."""
    await end_review(server, None)
    if server.writes:
        await asyncio.wait(server.writes)
    for folder in server.folders:
        folder.close()


def exited(server: Server, params: None) -> None:
    """Left to itself, pygls closes the output and then lets pending work write to it."""
    end_process(server)


def end_process(server: Server) -> NoReturn:
    """At once, without waiting for a search or a download. A write to the link file is whole or absent."""
    os._exit(0 if server.protocol.is_shut_down else 1)


def _apply(server: Server, settings: Any) -> None:
    if isinstance(settings, dict) and settings != server.settings:
        server.settings = settings
        server.options = read_options(settings, server.warn)
        for folder in server.folders:
            folder.searcher.wake()
            folder.announce()


async def _fetch_settings(server: Server) -> None:
    if server.can("workspace.configuration"):
        with suppress(JsonRpcException):
            params = types.ConfigurationParams([types.ConfigurationItem(section="eltor")])
            for settings in filter(None, await server.workspace_configuration_async(params)):
                _apply(server, settings)


async def _ask_to_watch_files(server: Server) -> None:
    if server.can("workspace.did_change_watched_files.dynamic_registration"):
        everything = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, everything)
        with suppress(JsonRpcException):
            await server.client_register_capability_async(types.RegistrationParams([registration]))
            server.watches_files = True


async def _offer_pages(server: Server) -> None:
    if server.shows_pages:
        registration = types.Registration(
            "pages", types.WORKSPACE_TEXT_DOCUMENT_CONTENT, {"schemes": [PAGE_SCHEME]}
        )
        with suppress(JsonRpcException):
            await server.client_register_capability_async(types.RegistrationParams([registration]))


async def _end_with_editor(server: Server) -> None:
    """Input ends with the editor, unless another of its children holds the pipe open."""
    editor = server.process_id
    # On Windows the probe would be a Ctrl+C. In a container, the editor's process cannot be seen at all.
    if editor and os.name == "posix" and _is_running(editor):
        while _is_running(editor):
            await asyncio.sleep(_EDITOR_POLL_SECONDS)
        end_process(server)


def _is_running(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError:
        return False
    return True
