"""What the server uses of pygls beyond its documentation. A release of pygls that changes it fails here."""

import asyncio
import io
import json
from dataclasses import dataclass, field

import pytest
from lsprotocol import types

from eltor.lsp.connection.editor import Editor
from eltor.lsp.connection.replies import PlainJson


@dataclass
class Sent:
    name: str
    items: list[str] = field(default_factory=list)


@pytest.fixture
async def editor():
    editor, output = Editor(), io.BytesIO()
    editor.protocol.set_writer(output)

    async def ask(method, params=None, **id):
        output.seek(0)
        output.truncate()
        message = {"jsonrpc": "2.0", "method": method, "params": params, **id}
        editor.protocol.handle_message(editor.protocol.structure_message(message))
        await asyncio.sleep(0.01)
        head, _, body = output.getvalue().partition(b"\r\n\r\n")
        assert not body or f"Content-Length: {len(body)}" in head.decode()
        return body and json.loads(body)

    editor.ask = ask
    await ask("initialize", {"capabilities": {"window": {"workDoneProgress": True}}}, id=0)
    return editor


async def test_capabilities_and_shutdown(editor):
    assert (editor.can("window.work_done_progress"), editor.can("workspace.configuration")) == (True, None)
    assert not editor.protocol.is_shut_down
    await editor.ask("shutdown", id=1)
    assert editor.protocol.is_shut_down


async def test_replies_that_are_json_already_or_lack_their_defaults(editor):
    editor.protocol.omit_defaults(Sent)
    editor.feature("plain")(lambda params: PlainJson.of(["Tür"]))
    editor.feature("sparse")(lambda params: Sent("a"))
    assert await editor.ask("plain", {}, id="x") == {"jsonrpc": "2.0", "id": "x", "result": ["Tür"]}
    assert (await editor.ask("sparse", {}, id=2))["result"] == {"name": "a"}


async def test_pygls_keeps_no_document_and_no_finished_handler(editor):
    opened = []

    @editor.feature(types.TEXT_DOCUMENT_DID_OPEN)
    async def note(params):
        opened.append(len(editor.protocol._request_futures))

    document = {"uri": "file:///a.md", "languageId": "markdown", "version": 1, "text": "a"}
    await editor.ask(types.TEXT_DOCUMENT_DID_OPEN, {"textDocument": document})
    assert opened == [1]
    assert not editor.workspace.text_documents
    assert not editor.protocol._request_futures
