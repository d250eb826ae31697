"""A small editor around pytest-lsp's client. Places are named by text that stands there."""

import asyncio
import inspect
import json
import sys

from lsprotocol import types
from pytest_lsp import client_capabilities, make_test_lsp_client

FULL = client_capabilities("visual-studio-code")
BARE = types.ClientCapabilities()


async def eventually(probe, seconds=60):
    """The first true result."""
    async with asyncio.timeout(seconds):
        while True:
            result = probe()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            await asyncio.sleep(0.1)


def records(root):
    path = root / "trace-links.jsonl"
    lines = path.read_text().splitlines() if path.exists() else []
    return sorted(map(json.loads, lines), key=lambda record: record["clock"])


class Editor:
    def __init__(self, folders):
        self.folders = folders
        self.texts = {}
        self.version = 0
        self.errors = b""
        self.choose = lambda titles: None
        self.lens_refreshes = 0
        self.client = make_test_lsp_client()
        # lsprotocol takes every code action that has a command for a command.
        converter = self.client.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction,
            lambda fix, _: converter.structure(fix, types.CodeAction if "kind" in fix else types.Command),
        )
        self.client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
        self.client.feature(types.WORKSPACE_CODE_LENS_REFRESH)(lambda params: self._refreshed())
        self.client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(lambda params: self._answer(params))

    async def start(self, capabilities, settings, process_id):
        await self.client.start_io(sys.executable, "-m", "eltor", "serve")
        self.client._stderr_forwarder.cancel()
        self.process = self.client._server
        self._stderr = asyncio.create_task(self.process.stderr.read())
        folders = [types.WorkspaceFolder(folder.as_uri(), folder.name) for folder in self.folders]
        await self.client.initialize_session(
            types.InitializeParams(
                capabilities, process_id, workspace_folders=folders, initialization_options=settings
            )
        )

    async def quit(self):
        if self.process.returncode is None:
            await self.client.shutdown_session()
        await self.client.stop()
        self.errors = await self._stderr

    def open(self, path):
        self.texts[path] = path.read_bytes().decode()
        item = types.TextDocumentItem(path.as_uri(), "any", self.version, self.texts[path])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return path

    def close(self, path):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(_document(path)))

    def replace(self, path, old, new):
        """An unsaved edit within a line."""
        start = self.position(path, old)
        end = types.Position(start.line, start.character + len(old.encode("utf-16-le")) // 2)
        change = types.TextDocumentContentChangePartial(types.Range(start, end), new)
        self.texts[path] = self.texts[path].replace(old, new, 1)
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, path.as_uri())
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def position(self, path, text):
        source = self.texts.get(path) or path.read_text()
        *above, before = source[: source.index(text)].split("\n")
        return types.Position(len(above), len(before.encode("utf-16-le")) // 2)

    def diagnostics(self, path, code=None, at=None):
        return [
            diagnostic
            for diagnostic in self.client.diagnostics.get(path.as_uri(), ())
            if code in (None, diagnostic.code)
            and (at is None or diagnostic.range.start.line == self.position(path, at).line)
        ]

    async def diagnostic(self, path, code, at=None):
        return (await eventually(lambda: self.diagnostics(path, code, at)))[0]

    async def lenses(self, path):
        return await self.client.text_document_code_lens_async(types.CodeLensParams(_document(path)))

    async def lens(self, path, at):
        line = self.position(path, at).line
        return next(lens.command for lens in await self.lenses(path) if lens.range.start.line == line)

    async def lens_becomes(self, path, at, start):
        async def probe():
            return (await self.lens(path, at)).title.startswith(start)

        await eventually(probe)

    async def hover(self, path, at):
        params = types.HoverParams(_document(path), self.position(path, at))
        hover = await self.client.text_document_hover_async(params)
        return hover and hover.contents.value

    async def fixes(self, path, at):
        place = self.position(path, at)
        context = types.CodeActionContext(self.diagnostics(path, at=at))
        params = types.CodeActionParams(_document(path), types.Range(place, place), context)
        return await self.client.text_document_code_action_async(params)

    async def fix(self, path, at, start):
        """The command of the first quick-fix whose title starts so."""
        offered = await self.fixes(path, at)
        found = [fix for fix in offered if fix.title.startswith(start)]
        assert found, [fix.title for fix in offered]
        return found[0] if isinstance(found[0], types.Command) else found[0].command

    async def run(self, command):
        params = types.ExecuteCommandParams(command.command, command.arguments)
        return await self.client.workspace_execute_command_async(params)

    async def apply(self, path, at, start):
        assert await self.run(await self.fix(path, at, start)), self.messages

    async def ask(self, method, **params):
        return await self.client.protocol.send_request_async(f"eltor/{method}", params)

    @property
    def messages(self):
        return "\n".join(message.message for message in self.client.messages)

    def _refreshed(self):
        self.lens_refreshes += 1

    def _answer(self, params):
        answer = self.choose([action.title for action in params.actions])
        return types.MessageActionItem(answer) if isinstance(answer, str) else answer


def _document(path):
    return types.TextDocumentIdentifier(path.as_uri())
