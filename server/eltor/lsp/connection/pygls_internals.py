"""Every use of what pygls does not document. tests/lsp/test_pygls_internals.py checks each."""

import json
from typing import Any

from cattrs.gen import make_dict_unstructure_fn
from lsprotocol import types
from pygls.lsp._capabilities import get_capability
from pygls.protocol import LanguageServerProtocol

from eltor.lsp.connection.replies import PlainJson


class EditorProtocol(LanguageServerProtocol):
    """pygls's protocol, which also sends `PlainJson` and forgets finished handlers."""

    @property
    def is_shut_down(self) -> bool:
        return self._shutdown

    def capability(self, name: str) -> Any:
        """One of the editor's, by its dotted name. None where it has none."""
        return get_capability(self.client_capabilities, name)

    def stop_keeping_documents(self) -> None:
        """pygls misplaces edits after a form feed or U+2028, so `Files` keeps the text instead."""
        for method in (
            types.TEXT_DOCUMENT_DID_OPEN,
            types.TEXT_DOCUMENT_DID_CHANGE,
            types.TEXT_DOCUMENT_DID_CLOSE,
        ):
            del self.fm.builtin_features[method]

    def take_any_answer(self) -> None:
        """Eclipse answers a dismissed dialog with `{}`. pygls drops what it cannot read, and would wait for ever."""
        self._converter.register_structure_hook(
            types.ShowMessageResponse,
            lambda reply, _: types.ShowMessageResponse(
                reply["id"],
                types.MessageActionItem(str(answer.get("title", "")))
                if isinstance(answer := reply.get("result"), dict)
                else None,
            ),
        )

    def omit_defaults(self, sent: type) -> None:
        """Leave out the fields of a dataclass that have their default values."""
        hook = make_dict_unstructure_fn(sent, self._converter, _cattrs_omit_if_default=True)  # type: ignore[var-annotated]
        self._converter.register_unstructure_hook(sent, hook)

    def _execute_handler(self, msg_id: int | str, *args: Any, **keywords: Any) -> None:
        """pygls never frees the future of a notification or a command."""
        super()._execute_handler(msg_id, *args, **keywords)
        if future := self._request_futures.get(msg_id):
            future.add_done_callback(lambda _: self._request_futures.pop(msg_id, None))

    def _send_response(
        self, msg_id: int | str, result: Any = None, error: types.ResponseError | None = None
    ) -> None:
        if isinstance(result, PlainJson) and self.writer:
            body = f'{{"jsonrpc":"2.0","id":{json.dumps(msg_id)},"result":{result.text}}}'.encode()
            self.writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        else:
            super()._send_response(msg_id, result, error)
