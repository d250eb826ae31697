"""Shows slow work in the editor, where the user can cancel it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from eltor.core.progress import CancelledError
from eltor.lsp.connection.editor import Editor
from eltor.lsp.connection.markup import one_line
from eltor.lsp.connection.tasks import spawn

_SHOWN_AFTER_SECONDS = 0.5
_TICK_SECONDS = 0.2


class Work:
    """A `Progress` that any thread may call. The event loop looks at it now and then."""

    def __init__(self) -> None:
        self.is_cancelled = False
        self.report = types.WorkDoneProgressReport(message="Preparing the search")

    def __call__(self, title: str, done: int, total: int) -> None:
        self.check()
        share = min(100 * done // total, 100) if total else None
        self.report = types.WorkDoneProgressReport(message=one_line(title), percentage=share)

    def check(self) -> None:
        if self.is_cancelled:
            raise CancelledError


@contextmanager
def shown_work(editor: Editor) -> Iterator[Work]:
    """A cancellation ends the block quietly."""
    work = Work()
    showing = spawn(_show(editor, work))
    try:
        with suppress(CancelledError):
            yield work
    finally:
        showing.cancel()


async def _show(editor: Editor, work: Work) -> None:
    if not editor.can("window.work_done_progress"):
        return
    await asyncio.sleep(_SHOWN_AFTER_SECONDS)
    bars, token = editor.work_done_progress, uuid4().hex
    try:
        await bars.create_async(token)
    except JsonRpcException:
        return
    shown = work.report
    bars.begin(
        token, types.WorkDoneProgressBegin("eltor", cancellable=True, message=shown.message, percentage=0)
    )
    bars.tokens[token].add_done_callback(lambda _: setattr(work, "is_cancelled", True))
    try:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            if work.report != shown:
                bars.report(token, shown := work.report)
    finally:
        with suppress(BrokenPipeError):
            bars.end(token, types.WorkDoneProgressEnd())
