"""An editor that takes no time of its own: plain JSON, one request after the other, timed on arrival."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, NamedTuple

import psutil

from benchmarks.speed.measuring import megabytes_in_use
from benchmarks.speed.stage import Site

Json = dict[str, Any]

ON_REQUEST = {"suggest": "onRequest"}
_PATIENCE_SECONDS = 300
_CAPABILITIES = {
    "textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}},
    "window": {"workDoneProgress": True},
}


class Reply(NamedTuple):
    seconds: float
    result: Any


class Client:
    def __init__(self, site: Site, settings: Json, command: Sequence[object] = ()) -> None:
        self.root = site.root
        self.started = time.perf_counter()
        self.process = psutil.Popen(
            list(map(str, command or (*site.eltor, "serve"))),
            env=os.environ | site.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.lines: dict[str, list[str]] = {}
        self.diagnostics: dict[str, Json] = {}
        """The latest notification for each file."""
        self.review_screen: Json = {}
        self._sent = 0
        self._arrivals: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
        Thread(target=self._receive, daemon=True).start()
        opening = {"rootUri": self.root.as_uri(), "initializationOptions": settings}
        self.request("initialize", {"processId": None, "capabilities": _CAPABILITIES, **opening})
        self.seconds_to_initialize = time.perf_counter() - self.started
        self._send(method="initialized", params={})

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    @property
    def megabytes(self) -> float:
        return megabytes_in_use(self.process)

    def request(self, method: str, params: Json) -> Reply:
        id, sent = self._count(), time.perf_counter()
        self._send(id=id, method=method, params=params)
        while True:
            arrived, message = self._next()
            if message.get("id") == id and "method" not in message:
                if "error" in message:
                    sys.exit(f"{method} failed: {message['error']}")
                return Reply(arrived - sent, message["result"])

    def ask(self, feature: str, file: str, line: int = 0) -> Reply:
        """Each request takes what it needs from these."""
        at = {"line": line, "character": 5}
        place = {"position": at, "range": {"start": at, "end": at}, "context": {"diagnostics": []}}
        return self.request(f"textDocument/{feature}", {"textDocument": self._document(file), **place})

    def wait_for(self, condition: Callable[[], object]) -> float:
        """The moment at which it came true."""
        arrived = time.perf_counter()
        while not condition():
            arrived, _ = self._next()
        return arrived

    def found(self, file: str, code: str | None = None) -> list[Json]:
        published = self.diagnostics.get(file, {}).get("diagnostics", [])
        return [diagnostic for diagnostic in published if code in (None, diagnostic["code"])]

    def open(self, file: str, text: str | None = None) -> None:
        text = text or (self.root / file).read_text("utf-8")
        self.lines[file] = text.split("\n")
        item = {**self._document(file), "languageId": "any", "version": self._count(), "text": text}
        self._send(method="textDocument/didOpen", params={"textDocument": item})

    def change(self, file: str, line: int, text: str, replaced: int = 1) -> int:
        """Puts text in place of some lines, and gives the new version."""
        last = line + replaced - 1
        end = len(self.lines[file][last].encode("utf-16-le")) // 2
        place = {"start": {"line": line, "character": 0}, "end": {"line": last, "character": end}}
        self.lines[file][line : last + 1] = text.split("\n")
        version = self._count()
        document, changes = {**self._document(file), "version": version}, [{"range": place, "text": text}]
        self._send(
            method="textDocument/didChange", params={"textDocument": document, "contentChanges": changes}
        )
        return version

    def edit(self, file: str, line: int, text: str, replaced: int = 1) -> float:
        """The seconds from a change until the diagnostics of that version arrive."""
        sent, version = time.perf_counter(), self.change(file, line, text, replaced)
        return self.wait_for(lambda: self.diagnostics.get(file, {}).get("version") == version) - sent

    def press(self, key: str) -> float:
        """The seconds from a key of the review until the next finished screen."""
        sent, screen = time.perf_counter(), self.review_screen
        self._send(method="eltor/reviewInput", params={"serial": screen["serial"], "key": key})
        return self.wait_for_screen(screen["inputs"] + 1) - sent

    def wait_for_screen(self, inputs: int) -> float:
        return self.wait_for(
            lambda: self.review_screen.get("inputs") == inputs and not self.review_screen["is_searching"]
        )

    def _document(self, file: str) -> Json:
        return {"uri": (self.root / file).as_uri()}

    def _count(self) -> int:
        self._sent += 1
        return self._sent

    def _send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self) -> None:
        output = self.process.stdout
        while header := output.readline():
            while output.readline().strip():
                pass
            body = output.read(int(header.partition(b":")[2]))
            self._arrivals.put((time.perf_counter(), body))

    def _next(self) -> tuple[float, Json]:
        try:
            arrived, body = self._arrivals.get(timeout=_PATIENCE_SECONDS)
        except Empty:
            sys.exit(f"The server in {self.root} said nothing for {_PATIENCE_SECONDS} s.")
        message = json.loads(body)
        method, params = message.get("method"), message.get("params")
        if method and "id" in message:
            self._send(id=message["id"], result=None)
        elif method == "textDocument/publishDiagnostics":
            file = params["uri"].removeprefix(f"{self.root.as_uri()}/")
            self.diagnostics[file] = params
        elif method == "eltor/reviewScreen":
            self.review_screen = params
        return arrived, message


def peer_server(*arguments: Path) -> tuple[object, ...]:
    return (sys.executable, "-P", Path(__file__).with_name("peer_server.py"), *arguments)


def requirement_lines(client: Client, file: str, state: str = "") -> list[int]:
    """Of those whose lens starts so."""
    lenses = client.ask("codeLens", file).result
    return [lens["range"]["start"]["line"] for lens in lenses if lens["command"]["title"].startswith(state)]
