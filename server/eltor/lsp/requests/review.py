"""The review panel's requests. The review runs in a thread, and each of its screens is a notification."""

import asyncio
from typing import TYPE_CHECKING, Any

from eltor.core.end import Ref
from eltor.core.source import EltorError
from eltor.core.state import State
from eltor.lsp.connection.files import page_path, path_of
from eltor.lsp.connection.tasks import in_thread
from eltor.lsp.features.pictures import picture_of
from eltor.lsp.server import Server
from eltor.lsp.state.folder import Folder

if TYPE_CHECKING:
    from eltor.workspace import Screen, Snapshot


def register(server: Server) -> None:
    server.feature("eltor/startReview")(start_review)
    server.feature("eltor/reviewInput")(review_input)
    server.feature("eltor/endReview")(end_review)


async def start_review(server: Server, params: Any) -> bool:
    from eltor.workspace import DUE, Review, ReviewLoop, Scope

    folder = server.folders.named(params.root)
    if folder is None or await folder.view.current() is None:
        server.warn("That workspace is not open, or could not be read.")
        return False
    uri, state = getattr(params, "uri", ""), getattr(params, "state", "")
    path = (page_path(uri) or path_of(uri)) if uri else None
    scope = Scope((State(state),) if state else DUE, sections=((folder.name_of(path),),) if path else ())
    start, history, loop = getattr(params, "requirement", ""), server.history, asyncio.get_running_loop()
    try:
        review = await in_thread(lambda: Review(folder.workspace, scope, history, start))
    except EltorError as error:
        server.warn(f"The review cannot start: {error}.")
        return False

    def show(screen: "Screen", snapshot: "Snapshot") -> None:
        plain = _plain(server, folder, snapshot, screen._replace(linked=(), proposed=()))
        plain["picture"] = picture_of(snapshot, screen.linked, screen.proposed)
        loop.call_soon_threadsafe(send, plain)

    def send(plain: dict[str, object]) -> None:
        if server.review is running:
            server.protocol.notify("eltor/reviewScreen", plain)
        folder.catch_up()

    await end_review(server, None)
    running = server.review = ReviewLoop(review, folder.searcher.advisor, show)
    running.start()
    return True


def review_input(server: Server, params: Any) -> None:
    if (review := server.review) is None:
        return
    if hasattr(params, "text"):
        review.type(params.text)
    elif hasattr(params, "row"):
        review.click(params.serial, params.row, params.key)
    else:
        review.press(params.serial, params.key)


async def end_review(server: Server, params: Any) -> None:
    """The keys that were pressed before are still carried out."""
    review, server.review = server.review, None
    if review:
        review.close()
        ended = asyncio.wrap_future(review.ended)
        server.writes.add(ended)
        ended.add_done_callback(server.writes.discard)
        await asyncio.shield(ended)
        for folder in server.folders:
            folder.catch_up()


def _plain(server: Server, folder: Folder, snapshot: "Snapshot", value: Any) -> Any:
    """As JSON has it, with a place for each ref."""
    if isinstance(value, Ref):
        artifact, layout = snapshot.artifacts[value], folder.layout
        # The card may be older than the layout, whose numbers are its own.
        now = layout and layout.artifacts.index(value.group).names.in_file(artifact.file, artifact.id)
        return server.place(folder, layout, Ref(value.group, now[0])) if layout and now else None
    if hasattr(value, "_asdict"):
        return {name: _plain(server, folder, snapshot, inner) for name, inner in value._asdict().items()}
    return [_plain(server, folder, snapshot, inner) for inner in value] if isinstance(value, tuple) else value
