"""pygls's protocol, with a quick way for long replies."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.protocol import LanguageServerProtocol


class PlainJson(NamedTuple):
    """A reply that is JSON already. The protocol's classes take many times as long to send."""

    text: str

    @classmethod
    def of(cls, items: Iterable[object]) -> "PlainJson":
        return cls(json.dumps(list(items)))

    @classmethod
    def joined(cls, texts: Iterable[str]) -> "PlainJson":
        return cls(f"[{','.join(texts)}]")


class Protocol(LanguageServerProtocol):
    def _execute_handler(self, msg_id: int | str, *args: Any, **keywords: Any) -> None:
        """pygls keeps the future of every notification and command for good."""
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
