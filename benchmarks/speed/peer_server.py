"""A pygls server that does no work. Given a JSON file, it answers each method there with the reply there."""

import json
import sys
from pathlib import Path

from pygls.lsp.server import LanguageServer


class ReadyMade(list):
    """Sent as it is. pygls would otherwise walk through it first, which takes ten times as long."""


def answer(method: str, reply: object) -> None:
    ready = ReadyMade(reply) if isinstance(reply, list) else reply
    server.feature(method)(lambda params: ready)


server = LanguageServer("peer", "1")
server.protocol._converter.register_unstructure_hook(ReadyMade, lambda reply: reply)
for path in sys.argv[1:]:
    for method, reply in json.loads(Path(path).read_bytes()).items():
        answer(method, reply)
server.start_io()
